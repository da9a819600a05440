/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** An immutable copy of one {@link Scope}'s figures at one moment. */
public final class Totals {
  private static final Used NO_USE = new Used();

  /** The figures of a scope that has had no application. */
  public static final Totals EMPTY = new Totals(new Account(), Delays::summary, 0, null);

  private final Losses lost;
  private final long mastersPreempted;
  private final DelaySummary firstContainerDelay;
  private final DelaySummary containerDelay;
  private final long oldestRequestAgeMs;
  private final ResourceTime allocated = new ResourceTime();
  private final Used used;

  /** The queue is null unless the account is that of all of it. */
  Totals(Account account, Summariser summariser, long now, QueueNode queue) {
    lost = account.lost();
    mastersPreempted = account.mastersPreempted();
    firstContainerDelay = summariser.summarise(account.firstContainerDelay(), now);
    containerDelay = summariser.summarise(account.containerDelay(), now);
    oldestRequestAgeMs = queue == null ? 0 : now - queue.addUp(allocated, now);
    used = queue == null ? NO_USE : queue.reported();
  }

  public Work lost(Outcome outcome) {
    return lost.of(outcome);
  }

  public long mastersPreempted() {
    return mastersPreempted;
  }

  public DelaySummary firstContainerDelay() {
    return firstContainerDelay;
  }

  /** Kept for whole queues only. */
  public DelaySummary containerDelay() {
    return containerDelay;
  }

  /** Kept for whole queues only; 0 if nothing waits. */
  public long oldestRequestAgeMs() {
    return oldestRequestAgeMs;
  }

  /** Kept for whole queues only, running containers included. */
  public ResourceSeconds allocated(int resource) {
    return allocated.seconds(resource);
  }

  /** Kept for whole queues only. */
  public Used used() {
    return used;
  }

  interface Summariser {
    DelaySummary summarise(Delays delays, long now);
  }
}
