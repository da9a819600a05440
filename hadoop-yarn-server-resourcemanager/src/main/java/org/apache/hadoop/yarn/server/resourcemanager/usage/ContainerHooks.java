/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerFinishedEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ContainerEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ContainerEntry.Role;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RequestKey.Route;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.apache.hadoop.yarn.state.StateTransitionListener;

/**
 * Follows one container through its state machine, the same way under every scheduler. Only a real
 * allocation opens an entry, so reservations, rejected proposals and the stand-ins of a resize
 * never reach the ledger. Transitions hold the container's lock; the other calls may not.
 */
public final class ContainerHooks
    implements StateTransitionListener<RMContainerImpl, RMContainerEvent, RMContainerState> {
  static final ContainerHooks OFF = new ContainerHooks(UsageHooks.OFF);

  private final UsageHooks hooks;
  /** Null before the allocation and after the end. */
  private volatile ContainerEntry entry;
  private volatile SchedulerNode node;
  private AttemptEntry allocatedTo;

  ContainerHooks(UsageHooks hooks) {
    this.hooks = hooks;
  }

  public void placedOn(SchedulerNode host) {
    if (entry != null) {
      node = host;
    }
  }

  /** An increase, decrease, promotion or demotion has taken effect; none is a transition. */
  public void resized(Container container) {
    ContainerEntry open = entry;
    if (open != null) {
      hooks.guard().run(() -> open.resize(Values.size(container.getResource())));
    }
  }

  /** Ends here, because the scheduler frees a container even if the transition is invalid. */
  @Override
  public void preTransition(RMContainerImpl container, RMContainerState before,
      RMContainerEvent event) {
    ContainerEntry open = entry;
    if (open != null && event instanceof RMContainerFinishedEvent) {
      entry = null;
      hooks.guard().run(() -> close(open, container, (RMContainerFinishedEvent) event));
      node = null;
      allocatedTo = null;
    }
  }

  @Override
  public void postTransition(RMContainerImpl container, RMContainerState before,
      RMContainerState after, RMContainerEvent event) {
    boolean wasUnallocated = before == RMContainerState.NEW || before == RMContainerState.RESERVED;
    boolean isLive = after == RMContainerState.ALLOCATED || after == RMContainerState.ACQUIRED
        || after == RMContainerState.RUNNING;
    if (wasUnallocated && isLive) {
      hooks.guard().run(() -> open(container, event.getType()));
    }
  }

  private void open(RMContainerImpl container, RMContainerEventType event) {
    SchedulerRequestKey key = container.getAllocatedSchedulerKey();
    allocatedTo = hooks.currentAttempt(container.getApplicationAttemptId());
    if (allocatedTo == null || key.getContainerToUpdate() != null) {
      return;
    }
    long[] size = Values.size(container.getContainer().getResource());
    entry = event == RMContainerEventType.RECOVER
        ? allocatedTo.recover(size, ageMs(container))
        : allocatedTo.allocate(Values.key(routeOf(container, event), key), size);
  }

  private static Route routeOf(RMContainerImpl container, RMContainerEventType event) {
    if (event == RMContainerEventType.ACQUIRED) {
      return Route.OPPORTUNISTIC;
    }
    // Schedulers attach the request that they served, to put it back if the master never sees it.
    return container.getContainerRequest() == null ? Route.PLACEMENT : Route.SCHEDULER;
  }

  /** Only the wall clock spans a restart. Zero is a node's way to say that it does not know. */
  private static long ageMs(RMContainerImpl container) {
    long created = container.getCreationTime();
    return created <= 0 ? 0 : Math.max(0, System.currentTimeMillis() - created);
  }

  private void close(ContainerEntry open, RMContainerImpl container, RMContainerFinishedEvent end) {
    // A node can report PREEMPTED too, but in a FINISHED event.
    if (end.getType() == RMContainerEventType.KILL
        && end.getRemoteContainerStatus().getExitStatus() == ContainerExitStatus.PREEMPTED) {
      AttemptEntry current = hooks.currentAttempt(container.getApplicationAttemptId());
      open.preempt(current == null ? allocatedTo : current,
          Values.partition(node == null ? null : node.getPartition()),
          container.isAMContainer() ? Role.MASTER : Role.WORKER);
    }
  }
}
