/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceUsage;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSLeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.QueueBeans;

/**
 * A leaf queue's limits in one partition, and what its ApplicationMasters (AMs) use of theirs, in
 * MB. Stock's gauges for these miss labels, moves and nodes that join late. Immutable.
 */
public final class QueueLimits {
  /** For a limit that is not set, or that the scheduler does not have. */
  public static final long NONE = -1;
  static final QueueLimits UNKNOWN = new QueueLimits(NONE, NONE, NONE, NONE);

  private final long maxMb;
  private final long mastersMb;
  private final long masterLimitMb;
  private final long fairShareMb;

  private QueueLimits(long maxMb, long mastersMb, long masterLimitMb, long fairShareMb) {
    this.maxMb = maxMb;
    this.mastersMb = mastersMb;
    this.masterLimitMb = masterLimitMb;
    this.fairShareMb = fairShareMb;
  }

  /** By partition. */
  static Map<String, QueueLimits> of(CSQueue leaf) {
    ResourceUsage usage = leaf.getQueueResourceUsage();
    Map<String, QueueLimits> limits = new HashMap<>(2);
    Set<String> partitions = new HashSet<>(leaf.getQueueCapacities().getExistingNodeLabels());
    // An AM may also run where the queue has no share.
    QueueBeans beans = leaf.getMetrics().getUsage().queue();
    beans.labelledPartitions().forEach(bean -> partitions.add(bean.scope().partition()));
    partitions.add(RMNodeLabelsManager.NO_LABEL);
    for (String partition : partitions) {
      limits.put(partition, new QueueLimits(
          leaf.getEffectiveMaxCapacity(partition).getMemorySize(),
          usage.getAMUsed(partition).getMemorySize(), usage.getAMLimit(partition).getMemorySize(),
          NONE));
    }
    return limits;
  }

  static QueueLimits of(FSLeafQueue leaf, FairScheduler scheduler, long mastersMb) {
    Resource cluster = scheduler.getClusterResource();
    long maxMb = Long.MAX_VALUE;
    for (FSQueue queue = leaf; queue != null; queue = queue.getParent()) {
      maxMb = Math.min(maxMb, ownMaxMb(queue, cluster));
    }
    // Fair works this out only when an AM waits, in a private method.
    long fairShareMb = leaf.getFairShare().getMemorySize();
    long baseMb = fairShareMb > 0 ? fairShareMb : Math.max(0,
        Math.min(scheduler.getRootQueueMetrics().getAvailableMB(), ownMaxMb(leaf, cluster)));
    double share = leaf.getMaxAMShare();
    // Fair says "no limit" with the largest int or more.
    return new QueueLimits(maxMb >= Integer.MAX_VALUE ? NONE : maxMb, mastersMb,
        share < 0 ? NONE : (long) Math.ceil(baseMb * share), fairShareMb);
  }

  /** By queue. Fair's own sum loses an AM that moves, and goes negative when that AM ends. */
  static Map<String, Long> mastersMb(FairScheduler scheduler) {
    Map<String, Long> sums = new HashMap<>();
    for (SchedulerApplication<FSAppAttempt> app : scheduler.getSchedulerApplications().values()) {
      FSAppAttempt attempt = app.getCurrentAppAttempt();
      if (attempt != null && attempt.isAmRunning() && !attempt.isStopped()) {
        sums.merge(attempt.getQueue().getName(), attempt.getAMResource().getMemorySize(),
            Long::sum);
      }
    }
    return sums;
  }

  public long maxMb() {
    return maxMb;
  }

  public long mastersMb() {
    return mastersMb;
  }

  public long masterLimitMb() {
    return masterLimitMb;
  }

  public long fairShareMb() {
    return fairShareMb;
  }

  /** As {@code getMaxShare}, which may log a warning on each call. */
  private static long ownMaxMb(FSQueue queue, Resource cluster) {
    return Math.max(queue.getRawMaxShare().getResource(cluster).getMemorySize(),
        queue.getMinShare().getMemorySize());
  }
}
