/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.DominantResourceFairnessPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Guarantee;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Guarantee.Basis;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;

/**
 * What a leaf queue is promised, by partition: Capacity's configured share, or Fair's steady share.
 * Where a scheduler shares out memory alone, its figure for vcores means nothing, and the queue
 * gets the same fraction of the vcores as of the memory.
 */
final class Guarantees {
  private Guarantees() {
  }

  static Map<String, Guarantee> of(CSQueue queue, RMContext context) {
    ResourceScheduler scheduler = context.getScheduler();
    Map<String, Guarantee> shares = new HashMap<>(2);
    Set<String> partitions = new HashSet<>(queue.getQueueCapacities().getExistingNodeLabels());
    partitions.add(RMNodeLabelsManager.NO_LABEL);
    boolean vcoresShared = scheduler.getResourceCalculator() instanceof DominantResourceCalculator;
    for (String partition : partitions) {
      Resource share = queue.getEffectiveCapacity(partition);
      if (partition.isEmpty() || share.getMemorySize() > 0) {
        shares.put(partition,
            vcoresShared ? whole(share) : byMemory(share, allOf(partition, context)));
      }
    }
    return shares;
  }

  static Map<String, Guarantee> of(FSQueue queue, RMContext context) {
    boolean vcoresShared = true;
    for (FSQueue above = queue.getParent(); above != null; above = above.getParent()) {
      vcoresShared &= above.getPolicy() instanceof DominantResourceFairnessPolicy;
    }
    Resource share = queue.getSteadyFairShare();
    return Collections.singletonMap(RMNodeLabelsManager.NO_LABEL,
        vcoresShared ? whole(share) : byMemory(share, context.getScheduler().getClusterResource()));
  }

  /** For a scheduler with one queue. */
  static Map<String, Guarantee> ofAll(RMContext context) {
    Resource all = context.getScheduler().getClusterResource();
    return Collections.singletonMap(RMNodeLabelsManager.NO_LABEL, byMemory(all, all));
  }

  private static Resource allOf(String partition, RMContext context) {
    return context.getNodeLabelManager()
        .getResourceByLabel(partition, context.getScheduler().getClusterResource());
  }

  private static Guarantee whole(Resource share) {
    return new Guarantee(share.getMemorySize(), share.getVirtualCores(), Basis.MEMORY_AND_VCORES);
  }

  private static Guarantee byMemory(Resource share, Resource all) {
    double fraction =
        all.getMemorySize() == 0 ? 0 : (double) share.getMemorySize() / all.getMemorySize();
    return new Guarantee(
        share.getMemorySize(), Math.round(fraction * all.getVirtualCores()), Basis.MEMORY);
  }
}
