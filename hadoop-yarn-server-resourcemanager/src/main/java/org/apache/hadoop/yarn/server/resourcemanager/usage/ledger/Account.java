/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The running totals of one {@link Scope}. The ledger's lock guards all but the reading of counts.
 */
public final class Account {
  private static final AtomicLongArray NO_COUNTS = new AtomicLongArray(0);

  /** What {@code QueueMetrics} counts, by slots that its bean defines. */
  private volatile AtomicLongArray counts = NO_COUNTS;
  private Losses lost = Losses.NONE;
  // Most accounts never need these.
  private Delays firstContainerDelay;
  private Delays containerDelay;
  private StartTimes running;
  private long mastersPreempted;

  /** It lacks what tallies have not {@linkplain Ledger#settle settled}. Takes no lock. */
  public long count(int slot) {
    AtomicLongArray now = counts;
    return slot < now.length() ? now.get(slot) : 0;
  }

  /** How many of the applications that run here or below began then or before. */
  public int runningSince(long time) {
    return running == null ? 0 : running.countUpTo(time);
  }

  public void addRunning(long since) {
    if (running == null) {
      running = new StartTimes();
    }
    running.add(since);
  }

  /** It must have been added. */
  public void removeRunning(long since) {
    running.remove(since);
    if (running.size() == 0) {
      running = null;
    }
  }

  public long[] counts() {
    AtomicLongArray now = counts;
    long[] copy = new long[now.length()];
    for (int slot = 0; slot < copy.length; slot++) {
      copy[slot] = now.get(slot);
    }
    return copy;
  }

  /** Only the lock's holder writes, so this needs no atomic update. */
  void add(int slot, long amount) {
    AtomicLongArray now = counts;
    if (slot >= now.length()) {
      now = new AtomicLongArray(Arrays.copyOf(counts(), Tally.lengthFor(slot)));
      counts = now;
    }
    now.lazySet(slot, now.get(slot) + amount);
  }

  boolean hasEvents() {
    return lost != Losses.NONE || firstContainerDelay != null || containerDelay != null;
  }

  Losses lost() {
    return lost;
  }

  void addLost(Outcome outcome, Work work) {
    lost = lost.plus(outcome, work);
  }

  Delays firstContainerDelay() {
    return firstContainerDelay == null ? Delays.NONE : firstContainerDelay;
  }

  void addFirstContainerDelay(long now, long delayMs, long windowMs) {
    if (firstContainerDelay == null) {
      firstContainerDelay = new Delays(windowMs);
    }
    firstContainerDelay.add(now, delayMs);
  }

  Delays containerDelay() {
    return containerDelay == null ? Delays.NONE : containerDelay;
  }

  void addContainerDelay(long now, long delayMs, long windowMs) {
    if (containerDelay == null) {
      containerDelay = new Delays(windowMs);
    }
    containerDelay.add(now, delayMs);
  }

  long mastersPreempted() {
    return mastersPreempted;
  }

  void addMasterPreempted() {
    mastersPreempted++;
  }
}
