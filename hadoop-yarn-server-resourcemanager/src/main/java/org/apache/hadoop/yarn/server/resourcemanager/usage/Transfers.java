/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Keeps the counts of a live container right when it moves or shrinks. */
public final class Transfers {
  private Transfers() {
  }

  /** A move is no allocation, and an opportunistic container was never counted. */
  public static void toQueue(RMContainer container, String user, QueueMetrics from,
      QueueMetrics to) {
    if (container.getExecutionType() != ExecutionType.OPPORTUNISTIC) {
      String partition = partitionOf(container);
      from.transferContainer(partition, user, -1, container.getContainer().getResource());
      to.transferContainer(partition, user, 1, container.getContainer().getResource());
    }
  }

  /** The scheduler's lock is held. It is counted in its node's partition, as a container is. */
  public static void reservationToQueue(RMContainer reservation, RMContext context, String user,
      QueueMetrics from, QueueMetrics to) {
    SchedulerNode node = context.getScheduler() == null ? null
        : context.getScheduler().getSchedulerNode(reservation.getReservedNode());
    String partition = node == null ? reservation.getNodeLabelExpression() : node.getPartition();
    from.unreserveResource(partition, user, reservation.getReservedResource());
    to.reserveResource(partition, user, reservation.getReservedResource());
  }

  /** A node also lists containers that have been released, until it has killed them. */
  public static void toPartition(RMContainer container, FiCaSchedulerApp owner, String from,
      String to) {
    if (container.getExecutionType() == ExecutionType.GUARANTEED && !container.completed()) {
      CSQueueMetrics metrics = (CSQueueMetrics) owner.getQueue().getMetrics();
      Resource size = container.getAllocatedResource();
      metrics.transferContainer(from, owner.getUser(), -1, size);
      metrics.transferContainer(to, owner.getUser(), 1, size);
      if (container.isAMContainer()) {
        metrics.decAMUsed(owner.getAppAMNodePartitionName(), owner.getUser(), size);
        metrics.incAMUsed(to, owner.getUser(), size);
      }
    }
  }

  /** What a decrease frees is released as a container of its own, which nobody allocated. */
  public static void beforeRelease(RMContainer standIn, ContainerUpdateType update,
      SchedulerApplicationAttempt owner) {
    if (update == ContainerUpdateType.DECREASE_RESOURCE
        && standIn.getExecutionType() == ExecutionType.GUARANTEED) {
      owner.getQueue().getMetrics()
          .allocateResources(partitionOf(standIn), owner.getUser(), 1, Resources.none(), false);
    }
  }

  /** That of its node, which may not be the one that was asked for. */
  private static String partitionOf(RMContainer container) {
    SchedulerNode node = UsageHooks.of(container).node();
    return node == null ? container.getNodeLabelExpression() : node.getPartition();
  }
}
