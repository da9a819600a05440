/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.SchedulingPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.DominantResourceFairnessPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.FairSharePolicy;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Guarantee;

/**
 * The Fair Scheduler's guarantees in one listing. The scheduler does not update its steady shares
 * when it deletes a queue, so they are worked out here from the root down, by its own algorithm,
 * on copies. A parent is divided again only if something about it or its children has changed.
 */
final class FairGuarantees {
  private final RMContext context;
  private final Map<FSQueue, Division> last;
  private final Map<FSQueue, Division> listed = new HashMap<>();
  /** Null until the first queue. */
  private Resource cluster;

  FairGuarantees(RMContext context, FairGuarantees lastListing) {
    this.context = context;
    last = lastListing == null ? Collections.emptyMap() : lastListing.listed;
  }

  Map<String, Guarantee> of(FSQueue leaf) {
    if (cluster == null) {
      cluster = context.getScheduler().getClusterResource();
    }
    return partOf(leaf).byPartition;
  }

  private Part partOf(FSQueue queue) {
    FSQueue parent = queue.getParent();
    if (parent == null) {
      long[] all = Values.size(cluster);
      long[] limits = lower(all, new FairContender(queue, cluster).maximum());
      GuaranteeDraft draft = new GuaranteeDraft(all.length);
      draft.ofEveryResource(all, limits, all);
      return new Part(draft);
    }
    Division division = listed.get(parent);
    if (division == null) {
      division = divide(parent);
      listed.put(parent, division);
    }
    Part part = division.parts.get(queue);
    return part != null ? part : nothing();
  }

  /** For a queue that has been deleted since the listing began. */
  private Part nothing() {
    return new Part(new GuaranteeDraft(cluster.getResources().length));
  }

  private Division divide(FSQueue parent) {
    List<FairContender> children = new ArrayList<>();
    parent.getChildQueues().forEach(child -> children.add(new FairContender(child, cluster)));
    Division fresh = new Division(partOf(parent), parent.getPolicy(), children);
    Division old = last.get(parent);
    if (old != null && fresh.hasInputsOf(old)) {
      return old;
    }
    fresh.shareOut();
    return fresh;
  }

  private static long[] lower(long[] one, long[] other) {
    long[] lower = new long[one.length];
    Arrays.setAll(lower, resource -> Math.min(one[resource], other[resource]));
    return lower;
  }

  /** What one queue gets. */
  private static final class Part {
    private final GuaranteeDraft draft;
    private final Guarantee guarantee;
    private final Map<String, Guarantee> byPartition;

    Part(GuaranteeDraft draft) {
      this.draft = draft;
      guarantee = draft.finish(null);
      byPartition = Collections.singletonMap(RMNodeLabelsManager.NO_LABEL, guarantee);
    }
  }

  /** How one parent's part is shared among its children. */
  private static final class Division {
    private final Part whole;
    private final SchedulingPolicy policy;
    private final List<FairContender> children;
    private final Map<FSQueue, Part> parts = new HashMap<>();

    Division(Part whole, SchedulingPolicy policy, List<FairContender> children) {
      this.whole = whole;
      this.policy = policy;
      this.children = children;
    }

    boolean hasInputsOf(Division other) {
      boolean same = hasKnownPolicy() && policy == other.policy
          && whole.draft.finish(other.whole.guarantee) == other.whole.guarantee
          && children.size() == other.children.size();
      for (int i = 0; same && i < children.size(); i++) {
        same = children.get(i).hasSettingsOf(other.children.get(i));
      }
      return same;
    }

    void shareOut() {
      long[] total = whole.draft.amounts();
      if (hasKnownPolicy()) {
        policy.computeShares(children, Values.resource(total));
      }
      for (FairContender child : children) {
        // A site's own policy might not expect our copies, so its last answer has to do.
        long[] share = Values.size(
            hasKnownPolicy() ? child.getFairShare() : child.queue().getSteadyFairShare());
        long[] limits = lower(whole.draft.maxima(), child.maximum());
        GuaranteeDraft draft = new GuaranteeDraft(total.length);
        if (policy instanceof DominantResourceFairnessPolicy) {
          draft.ofEveryResource(share, limits, total);
        } else {
          draft.ofParentsMemory(share, limits, whole.draft);
        }
        parts.put(child.queue(), new Part(draft));
      }
    }

    private boolean hasKnownPolicy() {
      return policy.getClass() == DominantResourceFairnessPolicy.class
          || policy.getClass() == FairSharePolicy.class;
    }
  }
}
