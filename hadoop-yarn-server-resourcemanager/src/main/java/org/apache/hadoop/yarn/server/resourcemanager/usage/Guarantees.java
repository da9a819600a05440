/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

import org.apache.hadoop.thirdparty.com.google.common.collect.Sets;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.DominantResourceFairnessPolicy;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;
import org.apache.hadoop.yarn.util.resource.Resources;

/**
 * What a leaf queue is promised, by partition: Capacity's configured share, or Fair's steady share.
 * Where a scheduler shares out memory alone, its figure for vcores means nothing, and the queue
 * gets the same fraction of the vcores as of the memory.
 */
final class Guarantees {
  private Guarantees() {
  }

  static Map<String, Resource> of(CSQueue queue, RMContext context) {
    ResourceScheduler scheduler = context.getScheduler();
    RMNodeLabelsManager labels = context.getNodeLabelManager();
    Map<String, Resource> shares = new HashMap<>(2);
    for (String partition : Sets.union(Collections.singleton(RMNodeLabelsManager.NO_LABEL),
        queue.getQueueCapacities().getExistingNodeLabels())) {
      Resource share = queue.getEffectiveCapacity(partition);
      if (!(scheduler.getResourceCalculator() instanceof DominantResourceCalculator)) {
        share = byMemory(
            share, labels.getResourceByLabel(partition, scheduler.getClusterResource()));
      }
      if (partition.isEmpty() || share.getMemorySize() > 0) {
        shares.put(partition, share);
      }
    }
    return shares;
  }

  static Map<String, Resource> of(FSQueue queue, RMContext context) {
    Resource share = Resources.clone(queue.getSteadyFairShare());
    for (FSQueue above = queue.getParent(); above != null; above = above.getParent()) {
      if (!(above.getPolicy() instanceof DominantResourceFairnessPolicy)) {
        share = byMemory(share, context.getScheduler().getClusterResource());
        break;
      }
    }
    return Collections.singletonMap(RMNodeLabelsManager.NO_LABEL, share);
  }

  /** For a scheduler with one queue. */
  static Map<String, Resource> ofAll(RMContext context) {
    return Collections.singletonMap(
        RMNodeLabelsManager.NO_LABEL, Resources.clone(context.getScheduler().getClusterResource()));
  }

  private static Resource byMemory(Resource share, Resource all) {
    double fraction =
        all.getMemorySize() == 0 ? 0 : (double) share.getMemorySize() / all.getMemorySize();
    return Resource.newInstance(
        share.getMemorySize(), (int) Math.round(fraction * all.getVirtualCores()));
  }
}
