/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.PreemptionCandidatesSelector;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerImpl;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.BeanGuard;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.ConsumptionBook;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.LatestConsumption;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo.Origin;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo.UserTotals;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.state.StateTransitionListener;

/**
 * The way in for every patch, one for each spell as the active ResourceManager. Hooks run under
 * scheduler, queue, attempt and container locks, so they take only our own leaf locks, call no
 * getter that locks another object, and do no I/O.
 */
public final class UsageHooks {
  /** For contexts that no ResourceManager set up, as in upstream's tests and tools. */
  static final UsageHooks OFF = new UsageHooks(null, null, new HookGuard() {
    @Override
    public void run(Runnable hook) {
    }
  });

  private final RMContext context;
  private final UsageState state;
  private final HookGuard guard;
  private final Set<ApplicationAttemptId> recovering = ConcurrentHashMap.newKeySet();
  private final OvercommitHooks overcommit;
  private final NodeHooks nodes = new NodeHooks(this);

  UsageHooks(RMContext context, UsageState state, HookGuard guard) {
    this.context = context;
    this.state = state;
    this.guard = guard;
    overcommit = new OvercommitHooks(context, guard);
  }

  public static UsageHooks of(RMContext context) {
    UsageHooks hooks =
        context instanceof RMContextImpl ? ((RMContextImpl) context).getUsageHooks() : null;
    return hooks == null ? OFF : hooks;
  }

  /** The attempt's hooks; idle ones if it is null or a mock. */
  public static AttemptHooks of(SchedulerApplicationAttempt attempt) {
    AppSchedulingInfo info = attempt == null ? null : attempt.getAppSchedulingInfo();
    AttemptHooks hooks = info == null ? null : info.getUsage();
    return hooks == null ? AttemptHooks.OFF : hooks;
  }

  /** The container's hooks; idle ones if it is null or a mock. */
  public static ContainerHooks of(RMContainer container) {
    ContainerHooks hooks =
        container instanceof RMContainerImpl ? ((RMContainerImpl) container).getUsage() : null;
    return hooks == null ? ContainerHooks.OFF : hooks;
  }

  public static void relabelled(SchedulerNode node) {
    BeanGuard.run(() ->
        node.getCopiedListOfRunningContainers().forEach(container -> of(container).relocated()));
  }

  /** Containers that were kept for a next attempt which never came get no event of their own. */
  public static void applicationRemoved(SchedulerApplicationAttempt lastAttempt) {
    if (lastAttempt != null) {
      BeanGuard.run(() ->
          lastAttempt.getLiveContainers().forEach(container -> of(container).abandoned()));
    }
  }

  public AttemptHooks newAttempt(ApplicationAttemptId id, String user, Queue queue) {
    AttemptHooks attempt = new AttemptHooks(this);
    guard.run(() -> {
      boolean countsUsers = queue.getMetrics().getUsage().queue().countsUsers();
      AttemptInfo info = new AttemptInfo(id, user,
          recovering.contains(id) ? Origin.RECOVERED : Origin.NEW,
          countsUsers ? UserTotals.KEPT : UserTotals.NOT_KEPT);
      attempt.open(state.ledger().openAttempt(info, QueueDirectory.pathOf(queue)));
    });
    return attempt;
  }

  public ContainerHooks newContainer() {
    return new ContainerHooks(this);
  }

  /** A listener for one state machine of the application: its states are timed in its queue. */
  public <O, E extends Event<?>, S extends Enum<S>> StateTransitionListener<O, E, S> stateTimer(
      ApplicationId application) {
    return StateTimer.startingNow(this, application);
  }

  public StateTransitionListener<RMAppAttemptImpl, RMAppAttemptEvent, RMAppAttemptState>
      attemptListener(ApplicationAttemptId id) {
    ApplicationId[] application = {null};
    guard.run(() -> application[0] = id.getApplicationId());
    return new AttemptListener(guard, recovering, StateTimer.startingNow(this, application[0]));
  }

  /** One of the Capacity policy's selectors has chosen these containers. */
  public void selected(ProportionalCapacityPreemptionPolicy policy,
      PreemptionCandidatesSelector selector, Map<ApplicationAttemptId, Set<RMContainer>> chosen) {
    guard.run(() -> {
      if (!chosen.isEmpty()) {
        new CapacityReasons(this, policy).explain(selector, chosen.values());
      }
    });
  }

  public OvercommitHooks overcommit() {
    return overcommit;
  }

  public NodeHooks nodes() {
    return nodes;
  }

  /** What containers and nodes really use. */
  public LatestConsumption consumption() {
    return state == null ? new ConsumptionBook(Time::monotonicNow) : state.consumption();
  }

  /** Null where no ResourceManager set the context up. */
  public UsageState state() {
    return state;
  }

  HookGuard guard() {
    return guard;
  }

  /**
   * The attempt that knows the application's present queue: the one given, unless it has stopped
   * and the scheduler has a later one. Null if there is neither. Takes no lock.
   */
  AttemptEntry currentAttempt(ApplicationId id, AttemptEntry lastKnown) {
    if (lastKnown != null && !lastKnown.isStopped()) {
      return lastKnown;
    }
    AttemptEntry current = of(inScheduler(id)).entry();
    return current == null ? lastKnown : current;
  }

  /** Null if the scheduler does not have it. Takes no lock. */
  RMContainer liveContainer(ContainerId id) {
    SchedulerApplicationAttempt attempt =
        inScheduler(id.getApplicationAttemptId().getApplicationId());
    return attempt == null ? null : attempt.getRMContainer(id);
  }

  /** Takes the label manager's lock, so it is only for hooks that run under no scheduler's. */
  boolean hasPartition(String label) {
    return context.getNodeLabelManager().containsNodeLabel(label);
  }

  private SchedulerApplicationAttempt inScheduler(ApplicationId id) {
    Object scheduler = context.getScheduler();
    SchedulerApplication<?> application = scheduler instanceof AbstractYarnScheduler
        ? ((AbstractYarnScheduler<?, ?>) scheduler).getSchedulerApplications().get(id) : null;
    return application == null ? null : application.getCurrentAppAttempt();
  }
}
