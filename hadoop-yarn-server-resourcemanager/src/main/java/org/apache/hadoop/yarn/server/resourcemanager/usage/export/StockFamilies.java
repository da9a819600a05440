/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.usage.QueueLimits;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.Count;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.Holding;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.Unit;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.Scrape.PartitionRow;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/** Declares the Prometheus metrics whose values are the scheduler's own. */
final class StockFamilies {
  private static final String PREFIX = "yarn_queue_";
  private static final String BY_PARTITION = "queue, partition";

  private final List<Family> all = new ArrayList<>();

  private StockFamilies() {
  }

  static List<Family> declare() {
    StockFamilies families = new StockFamilies();
    families.resources();
    families.applications();
    families.users();
    return families.all;
  }

  private void resources() {
    everyLeaf("guaranteed_memory_bytes",
        "The queue's share when all are busy, within its maxima", Unit.MB,
        row -> row.guarantee().memoryMb());
    everyLeaf("guaranteed_vcores", "The vcores of that share", Unit.VCORES,
        row -> row.guarantee().vcores());
    everyLeaf("allocated_memory_bytes", Count.ALLOCATED_MB.help(), Unit.MB,
        row -> row.metrics().getAllocatedMB());
    partition("allocated_vcores", Count.ALLOCATED_VCORES.help(), Unit.VCORES,
        QueueMetrics::getAllocatedVirtualCores);
    partition("allocated_containers", Count.ALLOCATED_CONTAINERS.help(), Unit.CONTAINERS,
        QueueMetrics::getAllocatedContainers);
    partition("allocations_total", Count.ALLOCATIONS.help(), Unit.CONTAINERS,
        QueueMetrics::getAggregateAllocatedContainers);
    partition("pending_memory_bytes", Count.PENDING_MB.help(), Unit.MB,
        QueueMetrics::getPendingMB);
    partition("pending_vcores", Count.PENDING_VCORES.help(), Unit.VCORES,
        QueueMetrics::getPendingVirtualCores);
    partition("pending_containers", Count.PENDING_CONTAINERS.help(), Unit.CONTAINERS,
        QueueMetrics::getPendingContainers);
    partition("reserved_memory_bytes", Count.RESERVED_MB.help(),
        Unit.MB, QueueMetrics::getReservedMB);
    partition("reserved_vcores", Count.RESERVED_VCORES.help(), Unit.VCORES,
        QueueMetrics::getReservedVirtualCores);
    partition("reserved_containers", Count.RESERVED_CONTAINERS.help(), Unit.CONTAINERS,
        QueueMetrics::getReservedContainers);
    custom("allocated_resource", "Custom resources that containers hold", Holding.ALLOCATED);
    custom("pending_resource", "Custom resources that are asked for", Holding.PENDING);
    limit("max_memory_bytes", "The most that the queue may hold", QueueLimits::maxMb);
    limit("master_memory_bytes", "Memory that counts towards the limit for ApplicationMasters",
        QueueLimits::mastersMb);
    limit("master_limit_memory_bytes", "The most that ApplicationMasters may hold",
        QueueLimits::masterLimitMb);
    limit("fair_share_memory_bytes", "Fair's share of the moment", QueueLimits::fairShareMb);
  }

  private void applications() {
    queue("running_applications", Count.RUNNING.help(),
        QueueMetrics::getAppsRunning);
    queue("pending_applications", Count.PENDING.help(),
        QueueMetrics::getAppsPending);
    queue("submitted_applications_total", Count.SUBMITTED.help(), QueueMetrics::getAppsSubmitted);
    queue("completed_applications_total", Count.COMPLETED.help(),
        QueueMetrics::getAppsCompleted);
    queue("failed_applications_total", Count.FAILED.help(), QueueMetrics::getAppsFailed);
    queue("killed_applications_total", Count.KILLED.help(),
        QueueMetrics::getAppsKilled);
  }

  private void users() {
    user("allocated_memory_bytes", "Memory that a user holds in the default partition", Unit.MB,
        QueueMetrics::getAllocatedMB);
    user("allocated_vcores", "Vcores that a user holds in the default partition", Unit.VCORES,
        QueueMetrics::getAllocatedVirtualCores);
    user("pending_memory_bytes", "Memory that a user asks for in the default partition", Unit.MB,
        QueueMetrics::getPendingMB);
    user("running_applications", "A user's applications that have had a container", Unit.COUNT,
        QueueMetrics::getAppsRunning);
  }

  private void everyLeaf(String name, String help, Unit unit, ToLongFunction<PartitionRow> value) {
    all.add(Family.plain(PREFIX + name, BY_PARTITION, help, (scrape, out) ->
        out.samples(scrape.partitions(), row -> unit.inBaseUnit(value.applyAsLong(row)))));
  }

  private void partition(String name, String help, Unit unit, ToLongFunction<QueueMetrics> value) {
    all.add(Family.plain(PREFIX + name, BY_PARTITION, help, (scrape, out) ->
        out.samples(scrape.partitions(), row ->
            row.isIdle() ? Double.NaN : unit.inBaseUnit(value.applyAsLong(row.metrics())))));
  }

  private void custom(String name, String help, Holding holding) {
    all.add(Family.plain(PREFIX + name, BY_PARTITION + ", resource", help, (scrape, out) -> {
      List<String> names = CustomResources.names();
      for (int i = 0; i < names.size(); i++) {
        byte[] label = TextFormat.labels("resource", names.get(i));
        for (PartitionRow row : scrape.partitions()) {
          if (!row.isIdle()) {
            out.sample(TextFormat.NONE, row.labels(), label,
                (double) row.metrics().getUsage().amount(holding, Work.FIRST_CUSTOM + i));
          }
        }
      }
    }));
  }

  private void limit(String name, String help, ToLongFunction<QueueLimits> value) {
    all.add(Family.plain(PREFIX + name, BY_PARTITION, help, (scrape, out) ->
        out.samples(scrape.partitions(), row -> {
          long mb = value.applyAsLong(row.limits());
          return row.isIdle() || mb == QueueLimits.NONE ? Double.NaN : Unit.MB.inBaseUnit(mb);
        })));
  }

  private void queue(String name, String help, ToLongFunction<QueueMetrics> value) {
    all.add(Family.plain(PREFIX + name, "queue", help, (scrape, out) ->
        out.samples(scrape.queues(), row -> (double) value.applyAsLong(row.metrics()))));
  }

  private void user(String name, String help, Unit unit, ToLongFunction<QueueMetrics> value) {
    all.add(Family.plain(PREFIX + "user_" + name, "queue, user", help, (scrape, out) ->
        out.samples(scrape.users(),
            row -> unit.inBaseUnit(row.beans().stream().mapToLong(value).sum()))));
  }
}
