/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AbstractCSQueue.CapacityConfigType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Guarantee;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/**
 * The Capacity Scheduler's guarantees in one listing. Its effective minima and maxima cover
 * percentages, weights, absolute capacities and dynamic queues, and need no queue's lock.
 */
final class CapacityGuarantees {
  private final RMContext context;
  private final Map<CSQueue, Map<String, Guarantee>> last;
  private final Map<CSQueue, Map<String, Guarantee>> listed;
  private final int resources = ResourceUtils.getResourceTypesArray().length;
  private final GuaranteeDraft draft = new GuaranteeDraft(resources);
  private final long[] share = new long[resources];
  private final long[] limits = new long[resources];
  /** Null until the first queue. */
  private List<Partition> partitions;

  CapacityGuarantees(RMContext context, CapacityGuarantees lastListing) {
    this.context = context;
    last = lastListing == null ? Collections.emptyMap() : lastListing.listed;
    listed = new HashMap<>(2 * last.size());
  }

  Map<String, Guarantee> of(CSQueue queue) {
    Map<String, Guarantee> before = last.getOrDefault(queue, Collections.emptyMap());
    Map<String, Guarantee> now = before;
    int found = 0;
    for (Partition partition : partitions()) {
      Guarantee old = before.get(partition.name);
      Guarantee guarantee = read(queue, partition, old);
      if (guarantee != null) {
        found++;
        if (guarantee != old) {
          now = now == before ? new HashMap<>(before) : now;
          now.put(partition.name, guarantee);
        }
      }
    }
    if (found < now.size()) {
      // It has lost a partition, which is rare enough to start again.
      last.remove(queue);
      return of(queue);
    }
    listed.put(queue, now);
    return now;
  }

  /** Null if it has no share of a labelled partition. */
  private Guarantee read(CSQueue queue, Partition partition, Guarantee old) {
    Resource minimum = queue.getQueueResourceQuotas().getEffectiveMinResource(partition.name);
    if (minimum.getMemorySize() <= 0 && !partition.name.isEmpty()) {
      return null;
    }
    Values.copy(minimum, share);
    partition.readLimits(queue, limits);
    if (context.getScheduler().getResourceCalculator() instanceof DominantResourceCalculator) {
      draft.ofEveryResource(share, limits, partition.total);
      if (queue.getCapacityConfigType() == CapacityConfigType.ABSOLUTE_RESOURCE) {
        draft.takeAsExact();
      }
    } else {
      draft.ofMemoryAlone(share, limits, partition.total);
    }
    return draft.finish(old);
  }

  /** The default one, and each other that has a node. */
  private List<Partition> partitions() {
    if (partitions == null) {
      partitions = new ArrayList<>();
      partitions.add(new Partition(RMNodeLabelsManager.NO_LABEL));
      context.getNodeLabelManager().getClusterNodeLabelNames().stream().map(Partition::new)
          .filter(partition -> partition.total[Work.MEMORY] > 0).forEach(partitions::add);
    }
    return partitions;
  }

  private final class Partition {
    private final String name;
    private final long[] total = new long[resources];
    private final Map<CSQueue, long[]> parentsLimits = new HashMap<>();

    Partition(String name) {
      this.name = name;
      Values.copy(context.getNodeLabelManager()
          .getResourceByLabel(name, context.getScheduler().getClusterResource()), total);
    }

    /** The scheduler checks each ancestor's maximum too, and a child's may be above it. */
    void readLimits(CSQueue queue, long[] into) {
      long[] above = limitsOfParent(queue.getParent());
      Values.copy(queue.getQueueResourceQuotas().getEffectiveMaxResource(name), into);
      for (int resource = 0; resource < resources; resource++) {
        into[resource] = Math.min(into[resource], above[resource]);
      }
    }

    private long[] limitsOfParent(CSQueue parent) {
      long[] known = parent == null ? total : parentsLimits.get(parent);
      if (known == null) {
        known = new long[resources];
        readLimits(parent, known);
        parentsLimits.put(parent, known);
      }
      return known;
    }
  }
}
