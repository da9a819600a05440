/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.state.StateTransitionListener;

/**
 * Tells recovered attempts from new ones. A recovering attempt adds itself to the scheduler inside
 * its RECOVER transition, so it is enough to know which transitions are under way.
 */
final class RecoveryListener
    implements StateTransitionListener<RMAppAttemptImpl, RMAppAttemptEvent, RMAppAttemptState> {
  private final Set<ApplicationAttemptId> recovering = ConcurrentHashMap.newKeySet();

  @Override
  public void preTransition(RMAppAttemptImpl attempt, RMAppAttemptState before,
      RMAppAttemptEvent event) {
    if (event.getType() == RMAppAttemptEventType.RECOVER) {
      recovering.add(attempt.getAppAttemptId());
    }
  }

  @Override
  public void postTransition(RMAppAttemptImpl attempt, RMAppAttemptState before,
      RMAppAttemptState after, RMAppAttemptEvent event) {
    if (event.getType() == RMAppAttemptEventType.RECOVER) {
      recovering.remove(attempt.getAppAttemptId());
    }
  }

  AttemptInfo.Origin originOf(ApplicationAttemptId id) {
    return recovering.contains(id) ? AttemptInfo.Origin.RECOVERED : AttemptInfo.Origin.NEW;
  }
}
