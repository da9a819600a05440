/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;

import org.apache.hadoop.yarn.api.records.ApplicationId;

/**
 * The running totals of one {@link Scope}. The ledger's lock guards all but the reading of counts.
 */
public final class Account {
  private static final AtomicLongArray NO_COUNTS = new AtomicLongArray(0);

  /** What {@code QueueMetrics} counts, by slots that its bean defines. */
  private volatile AtomicLongArray counts = NO_COUNTS;
  // Most accounts never need these.
  private Map<Outcome, Work> lost;
  private Delays firstContainerDelay;
  private Delays containerDelay;
  private Set<ApplicationId> running;
  private long mastersPreempted;

  /** It lacks what tallies have not {@linkplain Ledger#settle settled}. Takes no lock. */
  public long count(int slot) {
    AtomicLongArray now = counts;
    return slot < now.length() ? now.get(slot) : 0;
  }

  /** The applications that run here or below. */
  public Set<ApplicationId> running() {
    return running == null ? Collections.emptySet() : running;
  }

  public void addRunning(ApplicationId application) {
    if (running == null) {
      running = new HashSet<>(2);
    }
    running.add(application);
  }

  public void removeRunning(ApplicationId application) {
    if (running != null && running.remove(application) && running.isEmpty()) {
      running = null;
    }
  }

  public long[] counts() {
    AtomicLongArray now = counts;
    long[] copy = new long[now.length()];
    Arrays.setAll(copy, now::get);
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
    return lost != null || firstContainerDelay != null || containerDelay != null;
  }

  /** Has only the outcomes that have happened. */
  Map<Outcome, Work> lost() {
    return lost == null ? Collections.emptyMap() : lost;
  }

  Work lost(Outcome outcome) {
    if (lost == null) {
      lost = new EnumMap<>(Outcome.class);
    }
    return lost.computeIfAbsent(outcome, unused -> new Work());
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
