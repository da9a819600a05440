/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.util.Collection;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsTag;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.metrics2.lib.MetricsRegistry;
import org.apache.hadoop.metrics2.lib.MutableCounterLong;
import org.apache.hadoop.metrics2.lib.MutableGaugeLong;
import org.apache.hadoop.metrics2.lib.MutableMetric;
import org.apache.hadoop.yarn.metrics.CustomResourceMetricValue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.QueueMetric.Home;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Scope;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/**
 * Our part of one {@code QueueMetrics} bean: a queue's, a user's or a partition's. Figures are
 * fetched from the ledger when the bean is read, so a hook never touches a bean. Thread-safe.
 */
public final class BeanUsage {
  /**
   * Stock keeps a deleted queue's beans; this marks them, so that a sink can let them expire. It is
   * a tag, which no metric filter removes.
   */
  static final MetricsInfo DELETED =
      Interns.info("Deleted", "\"true\"; absent while its queue exists");

  private final QueueMetrics metrics;
  private final MetricsRegistry registry;
  private final String queue;
  private final Supplier<CustomResourceMetricValue> preemptedSeconds;
  private final long createdAtNanos = System.nanoTime();
  private final Collection<BeanUsage> dependents = new ConcurrentLinkedQueue<>();
  private volatile boolean userBeans;
  /** Shared by all the beans of one queue tree. Empty until a ResourceManager is active. */
  private volatile AtomicReference<UsageState> source = new AtomicReference<>();
  private volatile Scope scope;

  // Guarded by this.
  private Ledger copiedFrom;
  private Totals copied = Totals.EMPTY;

  /**
   * Joins a bean that is still being built.
   *
   * @param metrics the bean
   * @param registry its tags and stock counters
   * @param queue its queue's path
   * @param preemptedSeconds where it keeps the lost seconds of custom resources
   */
  public BeanUsage(QueueMetrics metrics, MetricsRegistry registry, String queue,
      Supplier<CustomResourceMetricValue> preemptedSeconds) {
    this.metrics = metrics;
    this.registry = registry;
    this.queue = queue;
    this.preemptedSeconds = preemptedSeconds;
  }

  /** Shows the same ledger as that bean, if there is one. */
  public void follow(QueueMetrics other) {
    BeanUsage usage = other == null ? null : other.getUsage();
    if (usage != null) {
      source = usage.source;
      userBeans = usage.userBeans;
    }
  }

  /** Takes in a user's or a partition's bean, once that is tagged and registered. */
  public void adopt(QueueMetrics dependent) {
    dependent.getUsage().follow(metrics);
    dependents.add(dependent.getUsage());
  }

  public void enableUserBeans() {
    userBeans = true;
  }

  /** Whether this queue or an ancestor has a bean for each user. */
  public boolean hasUserBeans() {
    return userBeans;
  }

  /** Makes every bean of this queue tree show that ledger. */
  public void show(UsageState state) {
    source.set(state);
  }

  /** Writes the whole bean: stock's attributes, brought up to date, and then ours. */
  public void snapshot(MetricsRecordBuilder record, boolean all) {
    UsageState state = source.get();
    if (state == null) {
      registry.snapshot(record, all);
      addOurs(record, Totals.EMPTY);
      return;
    }
    AtomicReference<Totals> totals = new AtomicReference<>();
    state.guard().run(() -> totals.set(copyToStockCounters(state.ledger())));
    registry.snapshot(record, all);
    if (totals.get() != null) {
      state.guard().run(() -> {
        addOurs(record, totals.get());
        if (state.queues().isDeleted(scope().queue(), createdAtNanos)) {
          record.tag(DELETED, "true");
        }
      });
    }
  }

  /** Brings stock's counters up to date, for their getters. */
  public void catchUp() {
    UsageState state = source.get();
    if (state != null) {
      state.guard().run(() -> copyToStockCounters(state.ledger()));
    }
  }

  /** For callers of the public method of {@code QueueMetrics}; the ResourceManager is not one. */
  public void addFirstContainerDelay(long delayMs) {
    source.updateAndGet(state -> state == null ? UsageState.detached() : state)
        .ledger().addFirstContainerDelay(scope(), Math.max(0, delayMs));
  }

  public Scope scope() {
    if (scope == null) {
      // A whole partition's bean has no Queue tag, and the name of whichever queue created it.
      String path = tag("Queue") == null ? StringUtils.substringBefore(queue, ".") : queue;
      scope = new Scope(path, tag("User"), tag("Partition"));
    }
    return scope;
  }

  QueueMetrics metrics() {
    return metrics;
  }

  long createdAtNanos() {
    return createdAtNanos;
  }

  Collection<BeanUsage> dependents() {
    return dependents;
  }

  /** One of stock's attributes, or null if this bean has no such gauge. */
  MutableGaugeLong gauge(String attribute) {
    MutableMetric metric = registry.get(attribute);
    return metric instanceof MutableGaugeLong ? (MutableGaugeLong) metric : null;
  }

  private void addOurs(MetricsRecordBuilder record, Totals totals) {
    boolean showsAll = totals != Totals.EMPTY && scope().isWholeQueue();
    for (QueueMetric metric : QueueMetricList.ALL) {
      if (metric.home() == Home.EVERY_BEAN || (metric.home() == Home.QUEUE_BEAN && showsAll)) {
        metric.addTo(record, totals);
      }
    }
    if (showsAll) {
      int resource = Work.FIRST_CUSTOM;
      for (String name : CustomResources.names()) {
        record.addCounter(Interns.info(QueueMetricList.ALLOCATED_SECONDS_PREFIX + name,
            QueueMetricList.ALLOCATED_CUSTOM), totals.allocated(resource++).longValue());
      }
    }
  }

  /** Adds what is new since the last call, so that the bean's public mutators still count. */
  private synchronized Totals copyToStockCounters(Ledger ledger) {
    Totals totals = ledger.read(scope());
    if (totals == null) {
      return Totals.EMPTY;
    }
    if (ledger != copiedFrom) {
      copiedFrom = ledger;
      copied = Totals.EMPTY;
    }
    Work now = totals.lost(Outcome.PREEMPTED);
    Work before = copied.lost(Outcome.PREEMPTED);
    if (now.containers() != before.containers()) {
      for (QueueMetric metric : QueueMetricList.ALL) {
        if (metric.home() == Home.STOCK_COUNTER) {
          ((MutableCounterLong) registry.get(metric.name()))
              .incr(metric.valueIn(totals).longValue() - metric.valueIn(copied).longValue());
        }
      }
      copyCustomResources(now, before);
      copied = totals;
    }
    return totals;
  }

  private void copyCustomResources(Work now, Work before) {
    int resource = Work.FIRST_CUSTOM;
    for (String name : CustomResources.names()) {
      MutableGaugeLong gauge = gauge(QueueMetricList.PREEMPTED_SECONDS_PREFIX + name);
      if (gauge != null) {
        gauge.set(preemptedSeconds.get().getValues().merge(name,
            now.seconds(resource).longValue() - before.seconds(resource).longValue(), Long::sum));
      }
      resource++;
    }
  }

  private String tag(String name) {
    MetricsTag tag = registry.getTag(name);
    return tag == null ? null : tag.value();
  }
}
