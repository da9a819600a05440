/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToLongFunction;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Scope;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Writes the attributes of beans: stock's, and then the ledger's. Thread-safe. */
final class Attributes {
  private static final MetricsInfo AVAILABLE_MB =
      Interns.info("AvailableMB", "Memory that is left of its share");
  private static final MetricsInfo AVAILABLE_VCORES =
      Interns.info("AvailableVCores", "Vcores that are left of its share");
  private static final ImmutableList<Holding> HOLDINGS = ImmutableList.copyOf(Holding.values());

  private final RuntimeBuckets buckets;
  /** By prefix and then resource, so that no name is built twice. */
  private final Map<String, Map<String, MetricsInfo>> custom = new ConcurrentHashMap<>();

  Attributes(Configuration conf) {
    buckets = new RuntimeBuckets(conf);
  }

  /** Unless all are wanted, stock's are left out while none has changed. */
  void addTo(MetricsRecordBuilder record, QueueGetters bean, boolean all) {
    BeanUsage usage = bean.getUsage();
    BeanTree tree = usage.tree();
    long[] counts;
    int[] running;
    tree.ledger().settle();
    synchronized (tree.ledger()) {
      counts = usage.account().counts();
      running = buckets.count(usage.account(), System.currentTimeMillis());
    }
    Totals totals = totalsOf(usage);
    int fingerprint = Objects.hash(Arrays.hashCode(counts), Arrays.hashCode(running),
        bean.getAvailableMB(), bean.getAvailableVirtualCores(),
        totals.lost(Outcome.PREEMPTED).containers());
    if (bean.noteFingerprint(fingerprint) || all) {
      addStock(record, bean, counts, totals);
      buckets.addTo(record, running);
    }
    addOurs(record, usage.scope(), totals);
  }

  /** A fault here must not cost the bean its counts. */
  private static Totals totalsOf(BeanUsage usage) {
    Totals[] totals = {Totals.EMPTY};
    BeanGuard.run(() ->
        totals[0] = usage.tree().ledger().read(usage.queue().node(), usage.account()));
    return totals[0];
  }

  private void addStock(MetricsRecordBuilder record, QueueGetters bean, long[] counts,
      Totals totals) {
    IntToLongFunction count = slot -> slot < counts.length ? counts[slot] : 0;
    for (Count attribute : Count.ALL) {
      if (!attribute.isUnmanaged() || bean.showsUnmanaged()) {
        attribute.addTo(record, count.applyAsLong(attribute.slot()) + attribute.in(totals));
      }
    }
    record.addGauge(AVAILABLE_MB, bean.getAvailableMB());
    record.addGauge(AVAILABLE_VCORES, bean.getAvailableVirtualCores());
    ResourceInformation[] resources = ResourceUtils.getResourceTypesArray();
    for (int i = Work.FIRST_CUSTOM; i < resources.length; i++) {
      String name = resources[i].getName();
      for (Holding holding : HOLDINGS) {
        record.addGauge(info(holding.prefix(), name), count.applyAsLong(holding.slot(i)));
      }
      record.addGauge(info("AvailableResource.", name), bean.available(i));
      record.addGauge(info(QueueMetricList.PREEMPTED_SECONDS_PREFIX, name),
          count.applyAsLong(Holding.preemptedSecondsSlot(i))
              + totals.lost(Outcome.PREEMPTED).seconds(i).longValue());
    }
  }

  private void addOurs(MetricsRecordBuilder record, Scope scope, Totals totals) {
    boolean showsAll = totals != Totals.EMPTY && scope.isWholeQueue();
    for (QueueMetric metric : QueueMetricList.ALL) {
      if (metric.home() == QueueMetric.Home.EVERY_BEAN
          || (metric.home() == QueueMetric.Home.QUEUE_BEAN && showsAll)) {
        metric.addTo(record, totals);
      }
    }
    ResourceInformation[] resources = ResourceUtils.getResourceTypesArray();
    for (int i = Work.FIRST_CUSTOM; showsAll && i < resources.length; i++) {
      record.addCounter(info(QueueMetricList.ALLOCATED_SECONDS_PREFIX, resources[i].getName()),
          totals.allocated(i).longValue());
    }
  }

  private MetricsInfo info(String prefix, String resource) {
    return custom.computeIfAbsent(prefix, unused -> new ConcurrentHashMap<>()).computeIfAbsent(
        resource, unused -> Interns.info(prefix + resource, "That figure for " + resource));
  }
}
