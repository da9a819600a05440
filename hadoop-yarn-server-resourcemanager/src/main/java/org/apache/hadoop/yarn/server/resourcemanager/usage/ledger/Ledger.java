/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * The root of the books of one queue tree. An event is written to its queue and each ancestor, or
 * to a {@link Tally} on its way there. Reading changes no figure.
 */
public final class Ledger {
  /** So that a reader holds the lock for some microseconds at a time. */
  private static final int SETTLED_AT_ONCE = 32;

  private final Map<String, QueueNode> queues = new HashMap<>();
  /** The queues that have a pair with each beneficiary. */
  private final Map<String, Set<QueueNode>> victimsOf = new HashMap<>();
  private final Journal journal = new Journal(this);
  private final Deque<Tally> unsettled = new ArrayDeque<>();
  private volatile int unsettledCount;
  private volatile LongSupplier clock;
  private long windowMs;
  private int maxPairs;
  private int pairs;

  /** Opens empty books; see {@link #configure}. */
  public Ledger(LongSupplier clock, long windowMs, int maxPairs) {
    configure(clock, windowMs, maxPairs);
  }

  /**
   * For books that a scheduler opened before the settings were known. Call it before any event.
   *
   * @param newClock monotonic milliseconds
   * @param newWindowMs how far back averages, maxima and percentiles look
   * @param newMaxPairs how many pairs of victim and beneficiary to tell apart
   */
  public synchronized void configure(LongSupplier newClock, long newWindowMs, int newMaxPairs) {
    clock = newClock;
    windowMs = newWindowMs;
    maxPairs = newMaxPairs;
  }

  /** That queue, which is added below the parent if it is new. The root has a null parent. */
  public synchronized QueueNode queue(String path, QueueNode parent) {
    return queues.computeIfAbsent(path, unused -> new QueueNode(this, path, parent));
  }

  /**
   * Forgets a deleted queue, and every pair that it is in. Its ancestors keep its figures.
   *
   * @return false if it cannot go yet, because it has children or rows for history
   */
  public synchronized boolean remove(QueueNode queue) {
    if (!queue.detach()) {
      return false;
    }
    pairs -= queue.beneficiaries().size();
    queue.beneficiaries().forEach(beneficiary -> victimsOf.get(beneficiary).remove(queue));
    for (QueueNode victim : victimsOf.getOrDefault(queue.path(), Collections.emptySet())) {
      pairs--;
      victim.beneficiaries().remove(queue.path());
      victim.breakdown().forgetBeneficiary(queue.path());
    }
    victimsOf.remove(queue.path());
    queues.remove(queue.path(), queue);
    return true;
  }

  /** Starts following an attempt. The caller keeps the entry; the ledger only while it waits. */
  public synchronized AttemptEntry openAttempt(AttemptInfo info, String queuePath) {
    return new AttemptEntry(this, info, queue(queuePath));
  }

  /** Records a first-container delay that was measured elsewhere. */
  public synchronized void addFirstContainerDelay(Scope scope, long delayMs) {
    queue(scope.queue()).markUsed();
    for (Account account : queue(scope.queue()).accountsFor(scope.user(), scope.partition())) {
      account.addFirstContainerDelay(now(), delayMs, windowMs);
    }
  }

  /**
   * Brings the counts of every account up to the time of this call. Without news it takes no lock.
   */
  public void settle() {
    for (int left = unsettledCount; left > 0; left -= SETTLED_AT_ONCE) {
      synchronized (this) {
        for (int i = 0; i < SETTLED_AT_ONCE && !unsettled.isEmpty(); i++) {
          unsettled.remove().settle();
        }
        unsettledCount = unsettled.size();
      }
    }
  }

  /** The figures of one of that queue's accounts as of now; {@link Totals#EMPTY} if it has none. */
  public synchronized Totals read(QueueNode queue, Account account) {
    return queue.totals(account, Delays::summary);
  }

  /** As {@link #read}, but faster: the window is left empty. */
  public synchronized Totals readCumulative(QueueNode queue, Account account) {
    return queue.totals(account, (delays, now) -> delays.cumulative());
  }

  /** A copy of what is kept for a leaf alone. */
  public synchronized Breakdown readBreakdown(QueueNode queue) {
    return queue.breakdown().copy();
  }

  /** Every attempt that waits for a container, longest wait first. */
  public List<Waiter> waiters() {
    List<Waiter> waiters = new ArrayList<>();
    synchronized (this) {
      long now = now();
      queues.values().forEach(queue ->
          queue.waiting().forEach(attempt -> waiters.add(new Waiter(attempt, now))));
    }
    waiters.sort(Comparator.comparingLong(Waiter::ageMs).reversed());
    return waiters;
  }

  public Journal journal() {
    return journal;
  }

  public long now() {
    return clock.getAsLong();
  }

  long windowMs() {
    return windowMs;
  }

  void awaitSettling(Tally tally) {
    unsettled.add(tally);
    unsettledCount = unsettled.size();
  }

  QueueNode queue(String path) {
    QueueNode queue = queues.get(path);
    if (queue != null) {
      return queue;
    }
    String parent = QueuePaths.parent(path);
    return queue(path, parent == null ? null : queue(parent));
  }

  /** The reason as it is booked for that victim: a new pair past the cap goes under "other". */
  Reason booked(QueueNode victim, Reason reason) {
    if (reason.beneficiary() == null || victim.beneficiaries().contains(reason.beneficiary())) {
      return reason;
    }
    // Nothing would free the pair of a beneficiary that has gone since the warning.
    if (pairs >= maxPairs || !queues.containsKey(reason.beneficiary())) {
      return reason.withOtherBeneficiary();
    }
    pairs++;
    victimsOf.computeIfAbsent(reason.beneficiary(), unused -> new HashSet<>(2)).add(victim);
    victim.beneficiaries().add(reason.beneficiary());
    return reason;
  }

  synchronized List<QueueNode> queues() {
    return new ArrayList<>(queues.values());
  }
}
