/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerImpl;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.state.StateTransitionListener;

/**
 * The way in for every patch, one for each spell as the active ResourceManager. Hooks run under
 * scheduler, queue, attempt and container locks, so they take only the ledger's lock, call no
 * getter that locks another object, and do no I/O.
 */
public final class UsageHooks {
  /** For contexts that no ResourceManager set up, as in upstream's tests and tools. */
  static final UsageHooks OFF = new UsageHooks(null, null, new HookGuard() {
    @Override
    void run(Runnable hook) {
    }
  });

  private final RMContext context;
  private final Ledger ledger;
  private final HookGuard guard;
  private final RecoveryListener recovery = new RecoveryListener();

  UsageHooks(RMContext context, Ledger ledger, HookGuard guard) {
    this.context = context;
    this.ledger = ledger;
    this.guard = guard;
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

  public AttemptHooks newAttempt(ApplicationAttemptId id, String user, Queue queue) {
    AttemptHooks attempt = new AttemptHooks(guard);
    guard.run(() -> {
      String accountedUser = queue.getMetrics().getUsage().hasUserBeans() ? user : null;
      attempt.open(ledger.openAttempt(
          new AttemptInfo(accountedUser, recovery.originOf(id)), QueueDirectory.pathOf(queue)));
    });
    return attempt;
  }

  public ContainerHooks newContainer() {
    return new ContainerHooks(this);
  }

  public StateTransitionListener<RMAppAttemptImpl, RMAppAttemptEvent, RMAppAttemptState>
      attemptListener() {
    return recovery;
  }

  HookGuard guard() {
    return guard;
  }

  /**
   * The latest attempt of the application, which knows its present queue even for a container that
   * an earlier attempt left behind; null once the application is gone. Takes no lock.
   */
  AttemptEntry currentAttempt(ApplicationAttemptId id) {
    return of(((AbstractYarnScheduler<?, ?>) context.getScheduler()).getApplicationAttempt(id))
        .entry();
  }
}
