/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.FifoCandidatesSelector;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.IntraQueueCandidatesSelector;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.PreemptionCandidatesSelector;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.QueuePriorityContainerCandidateSelector;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ReservedContainerCandidatesSelector;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.TempQueuePerPartition;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Cause;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Reason;
import org.apache.hadoop.yarn.util.resource.Resources;

/**
 * Works out why one selector of the Capacity policy chose its containers. It lives for that one
 * call, on the policy's thread, while the policy's picture of the queues is still that selector's.
 */
final class CapacityReasons {
  private final UsageHooks hooks;
  private final ProportionalCapacityPreemptionPolicy policy;
  private final Map<String, PriorityQueue<Claim>> claimsByPartition = new HashMap<>();
  /** By path. A name may have dots, so a path does not tell its parent. */
  private final Map<String, String> parents = new HashMap<>();

  CapacityReasons(UsageHooks hooks, ProportionalCapacityPreemptionPolicy policy) {
    this.hooks = hooks;
    this.policy = policy;
    noteChildren(policy.getQueueByPartition(
        CapacitySchedulerConfiguration.ROOT, RMNodeLabelsManager.NO_LABEL));
  }

  void explain(PreemptionCandidatesSelector selector, Collection<Set<RMContainer>> chosen) {
    for (Set<RMContainer> containers : chosen) {
      for (RMContainer container : containers) {
        ContainerHooks victim = UsageHooks.of(container);
        SchedulerNode node = victim.node();
        String queue = queueOf(container);
        if (node != null && queue != null) {
          victim.explain(reason(selector, container, queue, node));
        }
      }
    }
  }

  private void noteChildren(TempQueuePerPartition queue) {
    for (TempQueuePerPartition child : queue.getChildren()) {
      parents.put(child.getQueueName(), queue.getQueueName());
      noteChildren(child);
    }
  }

  private Reason reason(PreemptionCandidatesSelector selector, RMContainer container, String queue,
      SchedulerNode node) {
    if (selector instanceof IntraQueueCandidatesSelector) {
      return Reason.exact(Cause.WITHIN_QUEUE, queue);
    } else if (selector instanceof QueuePriorityContainerCandidateSelector) {
      return Reason.exact(Cause.QUEUE_PRIORITY, queueOf(node.getReservedContainer()));
    } else if (selector instanceof ReservedContainerCandidatesSelector) {
      return Reason.exact(Cause.RESERVATION, queueOf(node.getReservedContainer()));
    } else if (!(selector instanceof FifoCandidatesSelector)) {
      return Reason.of(Cause.UNKNOWN);
    }
    String partition = node.getPartition();
    PriorityQueue<Claim> claims = claimsByPartition.computeIfAbsent(partition, this::claims);
    Claim next = claims.poll();
    if (next == null) {
      return Reason.of(
          isOverMaximum(queue, partition) ? Cause.OVER_MAX_CAPACITY : Cause.BETWEEN_QUEUES);
    }
    next.given += share(container.getContainer().getResource(), partition);
    claims.add(next);
    return Reason.inferred(Cause.BETWEEN_QUEUES, next.queue);
  }

  /**
   * The leaves that the policy thinks should have more than they run. Each container goes whole to
   * the one that has been given the least of what it lacks, so the loss is shared in proportion.
   */
  private PriorityQueue<Claim> claims(String partition) {
    PriorityQueue<Claim> claims = new PriorityQueue<>(
        Comparator.comparingDouble((Claim claim) -> claim.given / claim.lack)
            .thenComparingDouble(claim -> -claim.lack).thenComparing(claim -> claim.queue));
    Map<String, Double> lackOfLeavesBelow = new HashMap<>();
    for (String leaf : policy.getLeafQueueNames()) {
      double lack = lack(leaf, partition);
      ancestors(leaf).forEach(parent -> lackOfLeavesBelow.merge(parent, lack, Double::sum));
    }
    for (String leaf : policy.getLeafQueueNames()) {
      double demand = demand(leaf, partition);
      if (demand > 0) {
        // The policy gives a leaf no more than its guarantee, but takes containers for what an
        // ancestor lacks beyond that. Those go to the leaves below it that ask.
        double lack = lack(leaf, partition) + ancestors(leaf).stream().mapToDouble(parent ->
            Math.max(0, lack(parent, partition) - lackOfLeavesBelow.get(parent))
                * demand / Math.max(demand, demand(parent, partition))).max().orElse(0);
        if (lack > 0) {
          claims.add(new Claim(leaf, lack));
        }
      }
    }
    return claims;
  }

  private double lack(String path, String partition) {
    TempQueuePerPartition queue = policy.getQueueByPartition(path, partition);
    Resource running = Resources.subtract(queue.getUsed(), queue.getReserved());
    return Math.max(0, share(Resources.subtract(queue.getIdealAssigned(), running), partition));
  }

  private double demand(String path, String partition) {
    TempQueuePerPartition queue = policy.getQueueByPartition(path, partition);
    return share(Resources.add(queue.getPending(), queue.getReserved()), partition);
  }

  /** Without the root, for which nothing is ever preempted. */
  private List<String> ancestors(String path) {
    List<String> found = new ArrayList<>();
    for (String above = parents.get(path); above != null; above = parents.get(above)) {
      found.add(above);
    }
    found.remove(CapacitySchedulerConfiguration.ROOT);
    return found;
  }

  private boolean isOverMaximum(String path, String partition) {
    TempQueuePerPartition queue = policy.getQueueByPartition(path, partition);
    String parent = parents.get(path);
    return share(Resources.subtract(queue.getUsed(), queue.getMax()), partition) > 0
        || (parent != null && isOverMaximum(parent, partition));
  }

  private double share(Resource amount, String partition) {
    Resource all = policy.getQueueByPartition(CapacitySchedulerConfiguration.ROOT, partition)
        .getMax();
    return policy.getResourceCalculator().divide(all, amount, all);
  }

  private String queueOf(RMContainer container) {
    AttemptEntry attempt = container == null ? null
        : hooks.currentAttempt(container.getApplicationAttemptId().getApplicationId(), null);
    return attempt == null ? null : attempt.queuePath();
  }

  private static final class Claim {
    private final String queue;
    private final double lack;
    private double given;

    Claim(String queue, double lack) {
      this.queue = queue;
      this.lack = lack;
    }
  }
}
