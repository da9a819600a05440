/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A leaf queue's detail, which is not rolled up. Outside this package it is a read-only copy. */
public final class Breakdown {
  private final Map<Reason, Work> preempted = new LinkedHashMap<>(2);
  /** Few, and compared by identity, so a search beats a map. */
  private final List<StateTime> states = new ArrayList<>(0);
  private long warningsIssued;
  private long warningsWithdrawn;

  /** Adds up to the queue's preempted work. */
  public Map<Reason, Work> preemptedByReason() {
    return Collections.unmodifiableMap(preempted);
  }

  public List<StateTime> states() {
    return Collections.unmodifiableList(states);
  }

  public long warningsIssued() {
    return warningsIssued;
  }

  public long warningsWithdrawn() {
    return warningsWithdrawn;
  }

  Work preempted(Reason reason) {
    return preempted.computeIfAbsent(reason, unused -> new Work());
  }

  void addWarningIssued() {
    warningsIssued++;
  }

  void addWarningWithdrawn() {
    warningsWithdrawn++;
  }

  void addStateTime(Enum<?> state, long ms) {
    for (int i = 0; i < states.size(); i++) {
      if (states.get(i).state == state) {
        states.get(i).visits++;
        states.get(i).totalMs += ms;
        return;
      }
    }
    states.add(new StateTime(state, 1, ms));
  }

  Breakdown copy() {
    Breakdown copy = new Breakdown();
    preempted.forEach((reason, work) -> copy.preempted.put(reason, work.copy()));
    states.forEach(time -> copy.states.add(new StateTime(time.state, time.visits, time.totalMs)));
    copy.warningsIssued = warningsIssued;
    copy.warningsWithdrawn = warningsWithdrawn;
    return copy;
  }

  /** The finished visits to one state of one kind of state machine. */
  public static final class StateTime {
    private final Enum<?> state;
    private long visits;
    private long totalMs;

    private StateTime(Enum<?> state, long visits, long totalMs) {
      this.state = state;
      this.visits = visits;
      this.totalMs = totalMs;
    }

    public Enum<?> state() {
      return state;
    }

    public long visits() {
      return visits;
    }

    public long totalMs() {
      return totalMs;
    }
  }
}
