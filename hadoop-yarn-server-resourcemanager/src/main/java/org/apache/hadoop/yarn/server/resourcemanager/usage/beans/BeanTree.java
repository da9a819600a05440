/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.server.usage.HookGuard;

/** What the beans of one queue tree share, and their life and death. Thread-safe. */
public final class BeanTree {
  /** From 3.4 on, upstream marks the configuration of a scheduler that is only being validated. */
  public static final String VALIDATION = "yarn.configuration-validation";

  /** Long enough for a sink to send a deleted queue's last values. */
  private static final long DELETED_BEANS_MS = TimeUnit.SECONDS.toMillis(30);

  private final Ledger ledger =
      new Ledger(Time::monotonicNow, TimeUnit.MINUTES.toMillis(5), Integer.MAX_VALUE);
  private final Registrar registrar = new Registrar();
  private final Attributes attributes;
  private final boolean isRehearsal;
  // The ledger's lock guards these.
  private final Set<QueueBeans> queues = new LinkedHashSet<>();
  private final RunningApplications running = new RunningApplications();
  /** Rises when accounts go, so that no tally from before is used again. */
  private int generation;
  private volatile FSQueue fairRoot;
  private volatile boolean missedAnAllocation;

  BeanTree(Configuration conf) {
    attributes = new Attributes(conf);
    isRehearsal = conf.getBoolean(VALIDATION, false);
  }

  /**
   * The bean of that queue: the one that there is, or a new one. A scheduler that is only being
   * validated gets beans of its own, which nobody sees. Callers make one queue at a time.
   */
  public static QueueMetrics beanFor(String path, Configuration conf, Supplier<QueueMetrics> make) {
    QueueMetrics known = shownAgain(path, conf);
    QueueMetrics bean = known == null ? makeAsStockDoes(make) : known;
    BeanUsage usage = bean.getUsage();
    if (known == null) {
      ifBound(usage, () -> usage.name(path));
      usage.annotateAsStockDoes();
      ifBound(usage, () -> usage.queue().open());
    }
    ifBound(usage, () -> usage.tree().registrar.flush());
    return bean;
  }

  /** A tree of its own if the scheduler is a mock, or if a fault left its root without one. */
  public static BeanTree of(QueueMetrics root) {
    BeanUsage usage = root == null ? null : root.getUsage();
    return usage == null || !usage.isBound()
        ? new BeanTree(new Configuration(false)) : usage.tree();
  }

  public Ledger ledger() {
    return ledger;
  }

  /** Of all queues that have a bean. */
  public List<String> paths() {
    return copyOfQueues().stream().map(QueueBeans::path).collect(Collectors.toList());
  }

  /** The beans of the queues that never had a child and have none of those paths, by path. */
  public Map<String, QueueMetrics> childlessBesides(Set<String> paths) {
    return copyOfQueues().stream()
        .filter(queue -> !queue.hasChildren() && !paths.contains(queue.path()))
        .collect(Collectors.toMap(QueueBeans::path, QueueBeans::metrics, (old, newer) -> newer));
  }

  public void countFaultsIn(HookGuard counter) {
    BeanGuard.reportTo(counter);
  }

  /** From now on beans come and go on that executor; with null, on the caller's thread again. */
  public void registerOn(Executor executor) {
    registrar.useThread(executor);
  }

  /**
   * Removes the beans and the figures of deleted queues and idle users. Ancestors keep their
   * totals.
   *
   * @param exists whether the scheduler has a queue of that path
   */
  public void sweep(Predicate<String> exists, Duration keepQueues, Duration keepUsers) {
    List<QueueBeans> all = copyOfQueues();
    ledger.settle();
    // Children were made after their parents, and must go before them.
    Collections.reverse(all);
    long now = ledger.now();
    for (QueueBeans queue : all) {
      boolean isListed = exists.test(queue.path());
      synchronized (ledger) {
        // An application may have come since.
        ledger.settle();
        if (queue.forgetIdleUsers(now, keepUsers.toMillis())) {
          generation++;
        }
        if (isListed) {
          queue.listed();
        } else if (queue.missing(now, DELETED_BEANS_MS, keepQueues.toMillis())) {
          queues.remove(queue);
        }
      }
    }
    registrar.flush();
  }

  Registrar registrar() {
    return registrar;
  }

  Attributes attributes() {
    return attributes;
  }

  void setFairRoot(FSQueue root) {
    fairRoot = root;
  }

  /** A fault has cost the counts an allocation or a release, so they are off for good. */
  void distrustAllocations() {
    missedAnAllocation = true;
  }

  /** Fair's own record of what the cluster holds; null while ours is right, or without Fair. */
  Resource allocatedByFairIfDistrusted() {
    return missedAnAllocation && fairRoot != null ? fairRoot.getResourceUsage() : null;
  }

  boolean isRehearsal() {
    return isRehearsal;
  }

  int generation() {
    return generation;
  }

  RunningApplications running() {
    return running;
  }

  void add(QueueBeans queue) {
    queues.add(queue);
  }

  /** Not guarded: it is Hadoop's constructor, and our superclass's part has its own guard. */
  private static QueueMetrics makeAsStockDoes(Supplier<QueueMetrics> make) {
    return make.get();
  }

  private static void ifBound(BeanUsage usage, Runnable step) {
    if (usage.isBound()) {
      BeanGuard.run(step);
    }
  }

  /** Null unless the queue has a bean that can go on. */
  private static QueueMetrics shownAgain(String path, Configuration conf) {
    try {
      QueueMetrics bean =
          conf.getBoolean(VALIDATION, false) ? null : QueueMetrics.getQueueMetrics().get(path);
      return bean != null && bean.getUsage().queue().show() ? bean : null;
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return null;
    }
  }

  private List<QueueBeans> copyOfQueues() {
    synchronized (ledger) {
      return new ArrayList<>(queues);
    }
  }
}
