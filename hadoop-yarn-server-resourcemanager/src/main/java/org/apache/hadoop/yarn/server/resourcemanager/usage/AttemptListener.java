/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Set;

import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.state.StateTransitionListener;

/**
 * Times an attempt's states, and tells recovered attempts from new ones. A recovering attempt adds
 * itself to the scheduler inside its RECOVER transition, so it is listed for just that long.
 */
final class AttemptListener
    implements StateTransitionListener<RMAppAttemptImpl, RMAppAttemptEvent, RMAppAttemptState> {
  private final HookGuard guard;
  private final Set<ApplicationAttemptId> recovering;
  private final StateTimer<RMAppAttemptImpl, RMAppAttemptEvent, RMAppAttemptState> timer;

  AttemptListener(HookGuard guard, Set<ApplicationAttemptId> recovering,
      StateTimer<RMAppAttemptImpl, RMAppAttemptEvent, RMAppAttemptState> timer) {
    this.guard = guard;
    this.recovering = recovering;
    this.timer = timer;
  }

  @Override
  public void preTransition(RMAppAttemptImpl attempt, RMAppAttemptState before,
      RMAppAttemptEvent event) {
    guard.run(() -> {
      if (event.getType() == RMAppAttemptEventType.RECOVER) {
        recovering.add(attempt.getAppAttemptId());
      }
    });
  }

  @Override
  public void postTransition(RMAppAttemptImpl attempt, RMAppAttemptState before,
      RMAppAttemptState after, RMAppAttemptEvent event) {
    guard.run(() -> {
      if (event.getType() == RMAppAttemptEventType.RECOVER) {
        recovering.remove(attempt.getAppAttemptId());
      }
    });
    timer.postTransition(attempt, before, after, event);
  }
}
