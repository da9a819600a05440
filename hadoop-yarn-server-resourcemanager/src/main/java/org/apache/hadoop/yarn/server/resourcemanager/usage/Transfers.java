/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Map;

import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.BeanGuard;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Keeps the counts of a live container right when it moves or shrinks. It never throws. */
public final class Transfers {
  private Transfers() {
  }

  /** A move is no allocation, and an opportunistic container was never counted. */
  public static void toQueue(Map<ContainerId, RMContainer> live, String user, QueueMetrics from,
      QueueMetrics to) {
    BeanGuard.run(() -> live.forEach((id, container) -> {
      // A decrease lists its container under a second id, which Fair never takes away.
      if (container.getExecutionType() != ExecutionType.OPPORTUNISTIC
          && container.getContainerId().equals(id)) {
        String partition = partitionOf(container);
        from.transferContainer(partition, user, -1, container.getContainer().getResource());
        to.transferContainer(partition, user, 1, container.getContainer().getResource());
      }
    }));
  }

  /** The scheduler's lock is held. It is counted in its node's partition, as a container is. */
  public static void reservationToQueue(RMContainer reservation, RMContext context, String user,
      QueueMetrics from, QueueMetrics to) {
    BeanGuard.run(() -> {
      SchedulerNode node = context.getScheduler() == null ? null
          : context.getScheduler().getSchedulerNode(reservation.getReservedNode());
      String partition = node == null ? reservation.getNodeLabelExpression() : node.getPartition();
      from.unreserveResource(partition, user, reservation.getReservedResource());
      to.reserveResource(partition, user, reservation.getReservedResource());
    });
  }

  /** A node also lists containers that have been released, until it has killed them. */
  public static void toPartition(RMContainer container, FiCaSchedulerApp owner, String from,
      String to) {
    BeanGuard.run(() -> {
      CSQueueMetrics metrics = (CSQueueMetrics) owner.getQueue().getMetrics();
      Resource size = container.getAllocatedResource();
      if (container.getExecutionType() == ExecutionType.GUARANTEED && !container.completed()) {
        metrics.transferContainer(from, owner.getUser(), -1, size);
        metrics.transferContainer(to, owner.getUser(), 1, size);
      }
      // As Capacity does with the figure that it holds against the limit.
      if (container.isAMContainer()) {
        metrics.decAMUsed(from, owner.getUser(), size);
        metrics.incAMUsed(to, owner.getUser(), size);
      }
    });
  }

  /**
   * An update has swapped its stand-in with the container. An increase that is served after a
   * demotion promotes the whole container, though only the increase was allocated.
   */
  public static void swapped(RMContainer standIn, ContainerUpdateType update,
      SchedulerApplicationAttempt owner) {
    BeanGuard.run(() -> {
      if (standIn.getExecutionType() == ExecutionType.OPPORTUNISTIC
          && update == ContainerUpdateType.PROMOTE_EXECUTION_TYPE) {
        QueueMetrics metrics = owner.getQueue().getMetrics();
        String partition = partitionOf(standIn);
        metrics.transferContainer(
            partition, owner.getUser(), -1, standIn.getLastConfirmedResource());
        metrics.transferContainer(partition, owner.getUser(), 1, standIn.getAllocatedResource());
      }
    });
  }

  /** What a decrease frees is released as a container of its own, which nobody allocated. */
  public static void beforeRelease(RMContainer container, SchedulerApplicationAttempt owner) {
    try {
      // Only that stand-in is made without a size.
      if (container.getLastConfirmedResource().getMemorySize() == 0
          && container.getState() == RMContainerState.NEW) {
        owner.getQueue().getMetrics()
            .allocateResources(partitionOf(container), owner.getUser(), 1, Resources.none(), false);
      }
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  /** That of its node, which may not be the one that was asked for. */
  private static String partitionOf(RMContainer container) {
    SchedulerNode node = UsageHooks.of(container).node();
    return node == null ? container.getNodeLabelExpression() : node.getPartition();
  }
}
