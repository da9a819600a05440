/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Collection;
import java.util.Collections;
import java.util.List;

import org.apache.hadoop.thirdparty.com.google.common.collect.HashMultiset;
import org.apache.hadoop.thirdparty.com.google.common.collect.Multiset;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.RejectedSchedulingRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.PendingAsk;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.PendingAskUpdateResult;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ask;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RequestKey.Route;
import org.apache.hadoop.yarn.server.scheduler.OpportunisticContainerAllocator;
import org.apache.hadoop.yarn.server.scheduler.OpportunisticContainerContext;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.apache.hadoop.yarn.server.usage.HookGuard;

/** Follows one attempt's queue and requests, by each route that a request can take. Thread-safe. */
public final class AttemptHooks {
  static final AttemptHooks OFF = new AttemptHooks(UsageHooks.OFF);

  private final UsageHooks hooks;
  private final HookGuard guard;
  private volatile AttemptEntry entry;

  AttemptHooks(UsageHooks hooks) {
    this.hooks = hooks;
    guard = hooks.guard();
  }

  void open(AttemptEntry opened) {
    entry = opened;
  }

  AttemptEntry entry() {
    return entry;
  }

  public void moved(Queue queue, Collection<RMContainer> containers) {
    guard.run(() -> {
      entry.moveTo(QueueDirectory.pathOf(queue));
      containers.forEach(container -> UsageHooks.of(container).relocated());
    });
  }

  public void stopped() {
    guard.run(() -> entry.stop());
  }

  /** The scheduler's count for a key has changed. Node and rack entries never come here. */
  public void asked(SchedulerRequestKey key, PendingAskUpdateResult change) {
    guard.run(() -> {
      // An increase or a promotion asks for no new container.
      if (key.getContainerToUpdate() == null) {
        PendingAsk before = change.getLastPendingAsk();
        PendingAsk now = change.getNewPendingAsk();
        Ask ask = Values.ask(Route.SCHEDULER, key, change.getNewNodePartition(),
            now.getPerAllocationResource(), now.getCount());
        entry.want(ask, before == null ? 0 : before.getCount());
      }
    });
  }

  /** The scheduler has taken in all the requests of one heartbeat. */
  public void heartbeatEnded() {
    guard.run(() -> entry.endHeartbeat());
  }

  /**
   * The opportunistic allocator has taken these asks and at once served some. It keeps a count for
   * each size under a key, so what was wanted is what it still holds plus what it just gave.
   */
  public void askedOpportunistic(List<ResourceRequest> asks, OpportunisticContainerContext state,
      List<Container> given) {
    guard.run(() -> {
      Multiset<SchedulerRequestKey> givenByKey = HashMultiset.create();
      given.forEach(container -> givenByKey.add(SchedulerRequestKey.extractFrom(container)));
      for (ResourceRequest ask : asks) {
        SchedulerRequestKey key = SchedulerRequestKey.create(ask);
        long count = givenByKey.count(key);
        for (OpportunisticContainerAllocator.EnrichedResourceRequest held
            : state.getOutstandingOpReqs().getOrDefault(key, Collections.emptyMap()).values()) {
          count += Math.max(0, held.getRequest().getNumContainers());
        }
        // Nobody has checked this label, and the ledger keeps each partition for ever.
        String label = ask.getNodeLabelExpression();
        String partition = hooks.hasPartition(label) ? label : null;
        entry.want(Values.ask(Route.OPPORTUNISTIC, key, partition, ask.getCapability(), count), 0);
      }
    });
  }

  /** The placement processor takes each request as more containers, not as a new total. */
  public void askedPlacement(List<SchedulingRequest> requests) {
    guard.run(() -> requests.forEach(request -> changePlacement(request, 1)));
  }

  /** The placement processor has given up on these. */
  public void placementRejected(List<RejectedSchedulingRequest> rejections) {
    guard.run(() -> rejections.forEach(rejection -> changePlacement(rejection.getRequest(), -1)));
  }

  private void changePlacement(SchedulingRequest request, long sign) {
    ResourceSizing sizing = request.getResourceSizing();
    entry.wantMore(Values.ask(Route.PLACEMENT, SchedulerRequestKey.create(request), null,
        sizing.getResources(), sign * sizing.getNumAllocations()));
  }
}
