/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Collections;
import java.util.Map;

import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Guarantee;

/**
 * Reads what each leaf queue is promised, by partition, in one listing of the queues. A guarantee
 * that has not changed since the last listing is the same object, which the ledger then skips.
 */
final class Guarantees {
  private final RMContext context;
  private final CapacityGuarantees capacity;
  private final FairGuarantees fair;

  /** The last listing's are null at first. */
  Guarantees(RMContext context, Guarantees last) {
    this.context = context;
    capacity = new CapacityGuarantees(context, last == null ? null : last.capacity);
    fair = new FairGuarantees(context, last == null ? null : last.fair);
  }

  Map<String, Guarantee> of(CSQueue queue) {
    return capacity.of(queue);
  }

  Map<String, Guarantee> of(FSQueue queue) {
    return fair.of(queue);
  }

  /** For Fifo's one queue, which is limited by memory alone. */
  Map<String, Guarantee> ofAll() {
    long[] all = Values.size(context.getScheduler().getClusterResource());
    GuaranteeDraft draft = new GuaranteeDraft(all.length);
    draft.ofMemoryAlone(all, all, all);
    return Collections.singletonMap(RMNodeLabelsManager.NO_LABEL, draft.finish(null));
  }
}
