/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.model;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.LeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.PendingAsk;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSLeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import yarn.usage.sim.SimCluster;

/**
 * What Prometheus must show, from the scheduler's attempts, nodes and queues. It never reads a
 * {@code QueueMetrics}. Keys are series as the page writes them, and zeros are left out.
 */
final class SchedulerState {
  private static final double MB = 1 << 20;

  private final AbstractYarnScheduler<?, ?> scheduler;
  private final Map<String, Double> series = new TreeMap<>();

  private SchedulerState(AbstractYarnScheduler<?, ?> scheduler) {
    this.scheduler = scheduler;
  }

  static Map<String, Double> of(SimCluster cluster) throws ReflectiveOperationException {
    SchedulerState state =
        new SchedulerState((AbstractYarnScheduler<?, ?>) cluster.context().getScheduler());
    for (SchedulerApplication<?> app : state.scheduler.getSchedulerApplications().values()) {
      if (app.getCurrentAppAttempt() != null) {
        state.addAttempt(app.getCurrentAppAttempt());
      }
    }
    for (String leaf : RandomHistory.LEAVES) {
      if (state.scheduler instanceof CapacityScheduler capacity) {
        state.addLimits(leaf, (LeafQueue) capacity.getQueue(leaf));
      } else if (state.scheduler instanceof FairScheduler fair) {
        state.addLimits(leaf, fair.getQueueManager().getLeafQueue(leaf, false));
      }
    }
    state.series.values().removeIf(value -> value == 0);
    return state.series;
  }

  private void addAttempt(SchedulerApplicationAttempt attempt) {
    String queue = attempt.getQueue() instanceof CSQueue leaf ? leaf.getQueuePath()
        : attempt.getQueue().getQueueName();
    String user = attempt.getUser();
    // Under Fair a decrease lists its container a second time, for good.
    for (RMContainer container : Set.copyOf(attempt.getLiveContainers())) {
      if (container.getExecutionType() == ExecutionType.GUARANTEED && !container.completed()) {
        hold("allocated", queue, partitionOf(container.getNodeId()), user, 1,
            container.getAllocatedResource());
      }
    }
    for (RMContainer reservation : attempt.getReservedContainers()) {
      hold("reserved", queue, partitionOf(reservation.getReservedNode()), user, 1,
          reservation.getReservedResource());
    }
    AppSchedulingInfo info = attempt.getAppSchedulingInfo();
    for (SchedulerRequestKey key : info.getSchedulerKeys()) {
      PendingAsk ask = info.getPendingAsk(key);
      hold("pending", queue, info.getAppPlacementAllocator(key).getPrimaryRequestedNodePartition(),
          user, ask.getCount(), ask.getPerAllocationResource());
    }
    if (!attempt.isStopped()) {
      add(attempt.isPending() ? "pending_applications" : "running_applications", queue, "", 1);
      addForUser("running_applications", queue, user, attempt.isPending() ? 0 : 1);
      if (scheduler instanceof FairScheduler && attempt.isAmRunning()) {
        add("master_memory_bytes", queue, "", attempt.getAMResource().getMemorySize() * MB);
      }
    }
  }

  private void addLimits(String path, LeafQueue queue) {
    for (String partition : List.of("", RandomScheduling.RED)) {
      add("master_memory_bytes", path, partition,
          queue.getQueueResourceUsage().getAMUsed(partition).getMemorySize() * MB);
      add("master_limit_memory_bytes", path, partition,
          queue.getAMResourceLimitPerPartition(partition).getMemorySize() * MB);
      add("max_memory_bytes", path, partition,
          memoryOf(partition) / (path.equals(RandomScheduling.CAPPED) ? 2 : 1));
    }
  }

  private void addLimits(String path, FSLeafQueue queue) throws ReflectiveOperationException {
    add("fair_share_memory_bytes", path, "", queue.getFairShare().getMemorySize() * MB);
    if (path.equals(RandomScheduling.CAPPED)) {
      add("max_memory_bytes", path, "", memoryOf("") / 2);
      add("master_limit_memory_bytes", path, "", MB * Math.max(0,
          ((Resource) MethodUtils.invokeMethod(queue, true, "computeMaxAMResource"))
              .getMemorySize()));
    }
  }

  private void hold(String kind, String queue, String partition, String user, int count,
      Resource size) {
    add(kind + "_containers", queue, partition, count);
    add(kind + "_memory_bytes", queue, partition, count * size.getMemorySize() * MB);
    add(kind + "_vcores", queue, partition, count * size.getVirtualCores());
    if (kind.equals("reserved")) {
      return;
    }
    series.merge(kind + "_resource{" + labels(queue, partition) + ",resource=\"gpu\"}",
        (double) count * size.getResourceValue(RandomScheduling.GPU), Double::sum);
    if (partition.isEmpty()) {
      addForUser(kind + "_memory_bytes", queue, user, count * size.getMemorySize() * MB);
      if (kind.equals("allocated")) {
        addForUser("allocated_vcores", queue, user, size.getVirtualCores());
      }
    }
  }

  private void add(String name, String queue, String partition, double amount) {
    series.merge(name + "{" + labels(queue, partition) + "}", amount, Double::sum);
  }

  private void addForUser(String name, String queue, String user, double amount) {
    if (!(scheduler instanceof FifoScheduler)) {
      series.merge("user_" + name + "{" + labels(queue, "") + ",user=\"" + user + "\"}", amount,
          Double::sum);
    }
  }

  private static String labels(String queue, String partition) {
    return "queue=\"" + queue + (partition.isEmpty() ? "" : "\",partition=\"" + partition) + "\"";
  }

  private String partitionOf(NodeId node) {
    return scheduler.getSchedulerNode(node).getPartition();
  }

  private double memoryOf(String partition) {
    return MB * scheduler.getNodeTracker().getAllNodes().stream()
        .filter(node -> node.getPartition().equals(partition))
        .mapToLong(node -> node.getTotalResource().getMemorySize()).sum();
  }
}
