/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** A leaf queue's detail, which is not rolled up. Outside this package it is a read-only copy. */
public final class Breakdown {
  private final Map<Reason, Work> preempted = new HashMap<>(2);
  /** Few, and compared by identity, so a search beats a map. Replaced, never changed. */
  private Enum<?>[] states = {};
  /** For state i, its finished visits at 2i and their milliseconds at 2i + 1. */
  private long[] stays = {};
  private long warningsIssued;
  private long warningsWithdrawn;

  /** Adds up to the queue's preempted work, less what went to queues that are forgotten. */
  public Map<Reason, Work> preemptedByReason() {
    return Collections.unmodifiableMap(preempted);
  }

  /** How many states have been visited; they are numbered from 0. */
  public int states() {
    return states.length;
  }

  public Enum<?> state(int number) {
    return states[number];
  }

  public long visits(int state) {
    return stays[2 * state];
  }

  public long totalMs(int state) {
    return stays[2 * state + 1];
  }

  public long warningsIssued() {
    return warningsIssued;
  }

  public long warningsWithdrawn() {
    return warningsWithdrawn;
  }

  void addPreempted(Reason reason, Work work) {
    preempted.merge(reason, work, Work::plus);
  }

  /** It does not go to "other", where the jump would look like a new preemption. */
  void forgetBeneficiary(String path) {
    preempted.keySet().removeIf(reason -> path.equals(reason.beneficiary()));
  }

  void addWarningIssued() {
    warningsIssued++;
  }

  void addWarningWithdrawn() {
    warningsWithdrawn++;
  }

  void addStateTime(Enum<?> state, long ms) {
    int number = 0;
    while (number < states.length && states[number] != state) {
      number++;
    }
    if (number == states.length) {
      states = Arrays.copyOf(states, number + 1);
      states[number] = state;
      stays = Arrays.copyOf(stays, 2 * states.length);
    }
    stays[2 * number]++;
    stays[2 * number + 1] += ms;
  }

  Breakdown copy() {
    Breakdown copy = new Breakdown();
    copy.preempted.putAll(preempted);
    copy.states = states;
    copy.stays = stays.clone();
    copy.warningsIssued = warningsIssued;
    copy.warningsWithdrawn = warningsWithdrawn;
    return copy;
  }
}
