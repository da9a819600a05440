/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.function.BiConsumer;
import java.util.function.Predicate;

import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerFinishedEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerRecoverEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.Payer;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Cause;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ContainerEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ContainerEntry.End;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ContainerEntry.Role;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Loss;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Reason;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.StatusAttribute;
import org.apache.hadoop.yarn.state.StateTransitionListener;
import org.apache.hadoop.yarn.util.resource.Resources;

/**
 * Follows one container through its state machine, the same way under every scheduler. Only a real
 * allocation opens an entry, so reservations, rejected proposals and the stand-ins of a resize
 * never reach the ledger. Transitions hold the container's lock; the other calls may not.
 */
public final class ContainerHooks
    implements StateTransitionListener<RMContainerImpl, RMContainerEvent, RMContainerState> {
  static final ContainerHooks OFF = new ContainerHooks(UsageHooks.OFF);

  private final UsageHooks hooks;
  /** Null before the allocation and after the end. Writing it publishes the next two. */
  private volatile ContainerEntry entry;
  private ApplicationId application;
  private AttemptEntry allocatedTo;
  private volatile SchedulerNode node;
  /** Set if it was recovered. What its node has reported is charged once its partition is known. */
  private ContainerId recoveredId;
  private Consumption lastFigures;
  /** Starts at the allocation, since NEW takes no time and would only add series. */
  private StateTimer<RMContainerImpl, RMContainerEvent, RMContainerState> timer;

  ContainerHooks(UsageHooks hooks) {
    this.hooks = hooks;
  }

  /** An opportunistic container is on its node before it is allocated, and any other after. */
  public void placedOn(SchedulerNode host) {
    if (this == OFF) {
      // All mocks share it.
      return;
    }
    node = host;
    relocated();
    if (recoveredId != null) {
      hooks.guard().run(() ->
          hooks.state().consumption().recovered(host.getNodeID(), recoveredId, payer()));
    }
  }

  /** An increase, decrease, promotion or demotion has taken effect; none is a transition. */
  public void resized(Container container) {
    ifOpen((open, owner) -> {
      open.resize(Values.size(container.getResource()));
      open.executeAs(container.getExecutionType());
    });
  }

  /** Its master is told that it will be preempted, for the reason last given. */
  public void warned() {
    ifOpen(ContainerEntry::warn);
  }

  /** Capacity's policy has forgotten a container that it warned but never killed. */
  public void reprieved() {
    withdrawWarningIf(cause -> cause != Cause.NODE_OVERCOMMIT);
  }

  /** Fair has chosen it for a starved application, and warns its master. */
  public void chosenFor(SchedulerApplicationAttempt starved, Resource fairShareStarvation) {
    ifOpen((open, owner) -> {
      Cause cause = Resources.isNone(fairShareStarvation) ? Cause.MIN_SHARE : Cause.FAIR_SHARE;
      open.explain(owner, Reason.exact(cause, UsageHooks.of(starved).entry().queuePath()));
      open.warn(owner);
    });
  }

  /** Lazy preemption kills it now, for an allocation in that queue. */
  public void takenBy(Queue queue) {
    ifOpen((open, owner) ->
        open.explain(owner, Reason.exact(open.cause(), QueueDirectory.pathOf(queue))));
  }

  public void overMaximumCapacity() {
    explain(Reason.of(Cause.OVER_MAX_CAPACITY));
  }

  /** The status for its master. One that the scheduler made gets the latest figures. */
  public ContainerStatus withConsumption(RMContainerFinishedEvent end) {
    ContainerStatus status = end.getRemoteContainerStatus();
    if (lastFigures == null) {
      return status;
    }
    ContainerStatus[] result = {status};
    hooks.guard().run(() -> result[0] = StatusAttribute.USAGE.addTo(status, lastFigures));
    return result[0];
  }

  /** Its application has moved to another queue, or its node to another partition. */
  void relocated() {
    SchedulerNode host = node;
    if (host != null) {
      ifOpen((open, owner) -> open.charge(owner, host.getPartition(), host.getNodeID()));
    }
  }

  /** Its application has left the scheduler, which will never report its end. */
  void abandoned() {
    ifOpen((open, owner) -> open.end(owner, Role.WORKER, End.OTHERWISE));
  }

  /** Null before its allocation and after its end. */
  Payer payer() {
    ContainerEntry open = entry;
    return open == null ? null : new ContainerPayer(hooks, open, allocatedTo);
  }

  void explain(Reason reason) {
    ifOpen((open, owner) -> open.explain(owner, reason));
  }

  void withdrawWarningIf(Predicate<Cause> test) {
    ifOpen((open, owner) -> {
      if (test.test(open.cause())) {
        open.withdrawWarning(owner);
      }
    });
  }

  /** Null before it is on a node, and after its end. */
  SchedulerNode node() {
    return node;
  }

  /** Ends here, because the scheduler frees a container even if the transition is invalid. */
  @Override
  public void preTransition(RMContainerImpl container, RMContainerState before,
      RMContainerEvent event) {
    ContainerEntry open = entry;
    if (open != null && event instanceof RMContainerFinishedEvent) {
      hooks.guard().run(() -> {
        if (event.getType() != RMContainerEventType.FINISHED
            && before != RMContainerState.ALLOCATED) {
          lastFigures = hooks.state().consumption()
              .awaitLast(container.getNodeId(), event.getContainerId(), payer());
        }
        close(open, container, (RMContainerFinishedEvent) event);
      });
      entry = null;
      node = null;
    } else if (event instanceof RMContainerRecoverEvent && ((RMContainerRecoverEvent) event)
        .getContainerReport().getContainerState() == ContainerState.COMPLETE) {
      hooks.guard().run(() -> lastFigures =
          hooks.state().consumption().lastOf(container.getNodeId(), event.getContainerId()));
    }
  }

  @Override
  public void postTransition(RMContainerImpl container, RMContainerState before,
      RMContainerState after, RMContainerEvent event) {
    if (timer != null) {
      timer.postTransition(container, before, after, event);
    } else if ((before == RMContainerState.NEW || before == RMContainerState.RESERVED)
        && (after == RMContainerState.ALLOCATED || after == RMContainerState.ACQUIRED
            || after == RMContainerState.RUNNING)) {
      hooks.guard().run(() -> open(container, event.getType()));
    } else if (event.getType() == RMContainerEventType.RECOVER) {
      hooks.guard().run(() -> recoverEnded(container));
    }
  }

  private void ifOpen(BiConsumer<ContainerEntry, AttemptEntry> action) {
    ContainerEntry open = entry;
    if (open != null) {
      hooks.guard().run(() -> action.accept(open, hooks.currentAttempt(application, allocatedTo)));
    }
  }

  private void open(RMContainerImpl container, RMContainerEventType event) {
    application = container.getApplicationAttemptId().getApplicationId();
    allocatedTo = hooks.currentAttempt(application, null);
    SchedulerRequestKey key = container.getAllocatedSchedulerKey();
    if (allocatedTo == null || key.getContainerToUpdate() != null) {
      return;
    }
    long[] size = Values.size(container.getContainer().getResource());
    if (event == RMContainerEventType.RECOVER) {
      timer = StateTimer.recovered(hooks, application);
      entry = recover(container, size);
      recoveredId = container.getContainerId();
    } else {
      ContainerEntry opened =
          allocatedTo.allocate(Values.key(Values.route(container, event), key), size);
      timer = new StateTimer<>(hooks, application, allocatedTo, opened.allocatedAt());
      entry = opened;
    }
    if (container.getContainer().getExecutionType() == ExecutionType.OPPORTUNISTIC) {
      entry.executeAs(ExecutionType.OPPORTUNISTIC);
    }
    relocated();
  }

  /** Hadoop also recovers the containers of a lost node that it has forgotten, when it is back. */
  private ContainerEntry recover(RMContainerImpl container, long[] size) {
    ContainerId id = container.getContainerId();
    Payer earlier = hooks.state().consumption().payerOf(container.getNodeId(), id);
    if (earlier instanceof ContainerPayer) {
      return allocatedTo.resume(size, ((ContainerPayer) earlier).entry());
    }
    return allocatedTo.info().sawAllocationOf(id) ? allocatedTo.resume(size, null)
        : allocatedTo.recover(size, Values.ageMs(container));
  }

  /** It ended while there was no ResourceManager. */
  private void recoverEnded(RMContainerImpl container) {
    AttemptEntry owner =
        hooks.currentAttempt(container.getApplicationAttemptId().getApplicationId(), null);
    if (owner != null) {
      ContainerEntry ended = owner.recover(Values.size(container.getContainer().getResource()), 0);
      ended.endedBefore(Values.partition(container.getNodeLabelExpression()));
      hooks.state().consumption().recovered(container.getNodeId(), container.getContainerId(),
          new ContainerPayer(hooks, ended, owner));
    }
  }

  private void close(ContainerEntry open, RMContainerImpl container,
      RMContainerFinishedEvent event) {
    End end = Values.end(event.getType(), event.getRemoteContainerStatus());
    Role role = end != End.OTHERWISE && container.isAMContainer() ? Role.MASTER : Role.WORKER;
    Loss loss = open.end(hooks.currentAttempt(application, allocatedTo), role, end);
    if (loss != null && (end == End.PREEMPTED || end == End.BY_NODE_MANAGER)) {
      hooks.state().preemptions().add(container.getContainerId(), container.getNodeId(), loss);
    }
  }
}
