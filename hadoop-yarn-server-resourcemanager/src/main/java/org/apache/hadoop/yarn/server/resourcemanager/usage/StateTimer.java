/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.EnumMap;
import java.util.Map;

import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.state.StateTransitionListener;

/**
 * Times the states of any one state machine that belongs to an application, in that application's
 * queue. A state counts when it is left. The machine's own lock guards this class.
 */
final class StateTimer<O, E extends Event<?>, S extends Enum<S>>
    implements StateTransitionListener<O, E, S> {
  private static final long UNKNOWN = Long.MIN_VALUE;

  private final UsageHooks hooks;
  private final ApplicationId application;
  private AttemptEntry attempt;
  private long enteredAt;
  /**
   * States that ended before the scheduler had the application. The queue that a user named may be
   * a short name, or none that exists, so they wait for the scheduler's word.
   */
  private Map<S, Long> unbooked;

  StateTimer(UsageHooks hooks, ApplicationId application, AttemptEntry attempt, long enteredAt) {
    this.hooks = hooks;
    this.application = application;
    this.attempt = attempt;
    this.enteredAt = enteredAt;
  }

  static <O, E extends Event<?>, S extends Enum<S>> StateTimer<O, E, S> startingNow(
      UsageHooks hooks, ApplicationId application) {
    StateTimer<O, E, S> timer = new StateTimer<>(hooks, application, null, UNKNOWN);
    hooks.guard().run(() -> timer.enteredAt = hooks.state().ledger().now());
    return timer;
  }

  /** For a machine that entered its present state under an earlier ResourceManager. */
  static <O, E extends Event<?>, S extends Enum<S>> StateTimer<O, E, S> recovered(
      UsageHooks hooks, ApplicationId application) {
    return new StateTimer<>(hooks, application, null, UNKNOWN);
  }

  @Override
  public void preTransition(O machine, S before, E event) {
  }

  @Override
  public void postTransition(O machine, S before, S after, E event) {
    if (before != after) {
      hooks.guard().run(() -> leave(before, event));
    }
  }

  private void leave(S state, E event) {
    long since = enteredAt;
    enteredAt = UNKNOWN;
    // Hadoop's state machines all give this event the same name.
    if (event.getType().name().equals("RECOVER")) {
      return;
    }
    enteredAt = hooks.state().ledger().now();
    if (since == UNKNOWN) {
      return;
    }
    attempt = hooks.currentAttempt(application, attempt);
    if (attempt == null) {
      if (unbooked == null) {
        unbooked = new EnumMap<>(state.getDeclaringClass());
      }
      unbooked.merge(state, enteredAt - since, Long::sum);
      return;
    }
    if (unbooked != null) {
      unbooked.forEach(attempt::addStateTime);
      unbooked = null;
    }
    attempt.addStateTime(state, enteredAt - since);
  }
}
