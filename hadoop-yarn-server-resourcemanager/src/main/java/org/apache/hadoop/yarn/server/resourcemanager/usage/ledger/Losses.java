/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;

/** Lost work by outcome. Immutable, so that a reader need not copy it. */
@SuppressWarnings("EnumOrdinal") // the numbers live only in memory
final class Losses {
  static final Losses NONE = new Losses(new Work[0]);

  /** Null, or too short, for an outcome that has not happened. */
  private final Work[] byOutcome;

  private Losses(Work[] byOutcome) {
    this.byOutcome = byOutcome;
  }

  Work of(Outcome outcome) {
    Work work = outcome.ordinal() < byOutcome.length ? byOutcome[outcome.ordinal()] : null;
    return work == null ? Work.NONE : work;
  }

  Losses plus(Outcome outcome, Work more) {
    Work[] sum = Arrays.copyOf(byOutcome, Math.max(byOutcome.length, outcome.ordinal() + 1));
    sum[outcome.ordinal()] = of(outcome).plus(more);
    return new Losses(sum);
  }
}
