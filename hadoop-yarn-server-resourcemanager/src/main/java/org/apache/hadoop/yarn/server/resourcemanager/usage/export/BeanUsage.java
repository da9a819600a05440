/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.util.concurrent.Executor;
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
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.metrics.CustomResourceMetricValue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.usage.QueueDirectory;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageSettings;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.QueueAttribute.Home;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Scope;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/**
 * Our part of one {@code QueueMetrics} bean: a queue's, a user's or a partition's. Figures are
 * fetched from the ledger when the bean is read, so a hook never touches a bean. Thread-safe.
 */
public final class BeanUsage {
  /** Stock keeps a deleted queue's beans; this marks them, so that a sink can let them expire. */
  static final MetricsInfo DELETED = Interns.info("QueueDeleted", "1; absent while a queue exists");

  private final MetricsRegistry registry;
  private final String queue;
  private final Supplier<CustomResourceMetricValue> preemptedSeconds;
  private final long createdAtNanos = System.nanoTime();
  private volatile boolean userBeans;
  /** Shared by all the beans of one queue tree. */
  private volatile AtomicReference<Source> source = new AtomicReference<>(Source.NONE);

  // Guarded by this.
  private Scope scope;
  private Ledger copiedFrom;
  private Totals copied = Totals.EMPTY;

  /**
   * Joins a bean, whose tags need not be set yet.
   *
   * @param registry the bean's tags and stock counters
   * @param queue its queue's path
   * @param preemptedSeconds where the bean keeps the lost seconds of custom resources
   */
  public BeanUsage(MetricsRegistry registry, String queue,
      Supplier<CustomResourceMetricValue> preemptedSeconds) {
    this.registry = registry;
    this.queue = queue;
    this.preemptedSeconds = preemptedSeconds;
  }

  /** Shows the same ledger as that bean, if there is one. */
  public void follow(QueueMetrics owner) {
    BeanUsage other = owner == null ? null : owner.getUsage();
    if (other != null) {
      source = other.source;
      userBeans = other.userBeans;
    }
  }

  public void enableUserBeans() {
    userBeans = true;
  }

  /** Whether this queue or an ancestor has a bean for each user. */
  public boolean hasUserBeans() {
    return userBeans;
  }

  /** Makes every bean of this queue tree show the ledger. Faults in reading go to the guard. */
  public void show(Ledger ledger, QueueDirectory queues, Executor guard) {
    source.set(new Source(ledger, queues, guard));
  }

  /** Writes the whole bean: stock's attributes, brought up to date, and then ours. */
  public void snapshot(MetricsRecordBuilder record, boolean all) {
    Source from = source.get();
    AtomicReference<Totals> totals = new AtomicReference<>();
    from.guard.execute(() -> totals.set(copyToStockCounters(from.ledger)));
    registry.snapshot(record, all);
    if (totals.get() != null) {
      from.guard.execute(() -> addOurs(record, totals.get(), from.queues));
    }
  }

  /** Brings stock's counters up to date, for their getters. */
  public void catchUp() {
    Source from = source.get();
    from.guard.execute(() -> copyToStockCounters(from.ledger));
  }

  /** For callers of the public method of {@code QueueMetrics}; the ResourceManager is not one. */
  public void addFirstContainerDelay(long delayMs) {
    // Beans that no ResourceManager owns get books of their own.
    source.updateAndGet(from -> from.ledger != null ? from : new Source(
        new Ledger(Time::monotonicNow, UsageSettings.DEFAULT_WINDOW.toMillis()),
        from.queues, from.guard)).ledger.addFirstContainerDelay(scope(), Math.max(0, delayMs));
  }

  private void addOurs(MetricsRecordBuilder record, Totals totals, QueueDirectory queues) {
    boolean showsAll = totals != Totals.EMPTY && scope().isWholeQueue();
    for (QueueAttribute attribute : QueueAttribute.ALL) {
      Home home = attribute.home();
      if (home == Home.EVERY_BEAN || (home == Home.QUEUE_BEAN && showsAll)) {
        attribute.addTo(record, totals);
      }
    }
    if (queues.isDeleted(scope().queue(), createdAtNanos)) {
      record.addGauge(DELETED, 1);
    }
  }

  /** Adds what is new since the last call, so that the bean's public mutators still count. */
  private synchronized Totals copyToStockCounters(Ledger ledger) {
    Totals totals = ledger == null ? null : ledger.read(scope());
    if (totals == null) {
      return Totals.EMPTY;
    }
    if (ledger != copiedFrom) {
      copiedFrom = ledger;
      copied = Totals.EMPTY;
    }
    if (totals.preempted().containers() != copied.preempted().containers()) {
      for (QueueAttribute attribute : QueueAttribute.ALL) {
        if (attribute.home() == Home.STOCK_COUNTER) {
          ((MutableCounterLong) registry.get(attribute.name()))
              .incr(attribute.valueIn(totals).longValue() - attribute.valueIn(copied).longValue());
        }
      }
      copyCustomResources(totals.preempted(), copied.preempted());
      copied = totals;
    }
    return totals;
  }

  private void copyCustomResources(Work now, Work before) {
    ResourceInformation[] resources = ResourceUtils.getResourceTypesArray();
    for (int i = Work.FIRST_CUSTOM; i < resources.length; i++) {
      String name = resources[i].getName();
      MutableGaugeLong gauge =
          (MutableGaugeLong) registry.get(QueueAttribute.PREEMPTED_SECONDS_PREFIX + name);
      if (gauge != null) {
        gauge.set(preemptedSeconds.get().getValues()
            .merge(name, now.seconds(i) - before.seconds(i), Long::sum));
      }
    }
  }

  private synchronized Scope scope() {
    if (scope == null) {
      // A whole partition's bean has no Queue tag, and the name of whichever queue created it.
      String path = tag("Queue") == null ? StringUtils.substringBefore(queue, ".") : queue;
      scope = new Scope(path, tag("User"), tag("Partition"));
    }
    return scope;
  }

  private String tag(String name) {
    MetricsTag tag = registry.getTag(name);
    return tag == null ? null : tag.value();
  }

  private static final class Source {
    private static final Source NONE = new Source(null, new QueueDirectory(), Runnable::run);

    private final Ledger ledger;
    private final QueueDirectory queues;
    private final Executor guard;

    Source(Ledger ledger, QueueDirectory queues, Executor guard) {
      this.ledger = ledger;
      this.queues = queues;
      this.guard = guard;
    }
  }
}
