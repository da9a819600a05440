/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

/** A counter's recent past, as the rounds in which it changed. An idle counter keeps one step. */
final class CounterSteps {
  private Step oldest;
  private Step newest;

  /** Takes this round's value, and forgets all that came before the round {@code from}. */
  void add(long round, long value, long from) {
    if (newest == null || value < newest.value) {
      // A counter that fell has started again, and its past says nothing of its rate.
      oldest = new Step(round, value);
      newest = oldest;
    } else if (value != newest.value) {
      newest.next = new Step(round, value);
      newest = newest.next;
    }
    while (oldest.next != null && oldest.next.round <= from) {
      oldest = oldest.next;
    }
    oldest.round = Math.max(oldest.round, from);
  }

  long firstRound() {
    return oldest.round;
  }

  long riseSinceFirstRound() {
    return newest.value - oldest.value;
  }

  private static final class Step {
    private final long value;
    private long round;
    private Step next;

    Step(long round, long value) {
      this.round = round;
      this.value = value;
    }
  }
}
