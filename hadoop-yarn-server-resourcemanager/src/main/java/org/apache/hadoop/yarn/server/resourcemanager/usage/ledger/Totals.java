/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** An immutable copy of one {@link Scope}'s figures at one moment. */
public final class Totals {
  /** The figures of a scope that has had no application. */
  public static final Totals EMPTY = new Totals(new Account(Delays.SLICES), 0);

  private final Work preempted;
  private final long mastersPreempted;
  private final DelaySummary firstContainerDelay;

  Totals(Account account, long now) {
    preempted = account.preempted().copy();
    mastersPreempted = account.mastersPreempted();
    firstContainerDelay = account.firstContainerDelay().summary(now);
  }

  public Work preempted() {
    return preempted;
  }

  public long mastersPreempted() {
    return mastersPreempted;
  }

  public DelaySummary firstContainerDelay() {
    return firstContainerDelay;
  }
}
