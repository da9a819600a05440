/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The root of the books. An event is written to its queue and each ancestor, so it costs the depth
 * of the queue tree, whatever the number of containers. Reading changes nothing.
 */
public final class Ledger {
  private final LongSupplier clock;
  private final long windowMs;
  private final Map<String, QueueNode> queues = new HashMap<>();
  private final Journal journal = new Journal(this);
  private int pairsLeft;

  /**
   * Opens empty books.
   *
   * @param clock monotonic milliseconds
   * @param windowMs how far back averages, maxima and percentiles look
   * @param maxPairs how many pairs of victim and beneficiary to tell apart
   */
  public Ledger(LongSupplier clock, long windowMs, int maxPairs) {
    this.clock = clock;
    this.windowMs = windowMs;
    pairsLeft = maxPairs;
  }

  /** Starts following an attempt. The caller keeps the entry; the ledger only while it waits. */
  public synchronized AttemptEntry openAttempt(AttemptInfo info, String queuePath) {
    return new AttemptEntry(this, info, queue(queuePath));
  }

  /** Records a first-container delay that was measured elsewhere. */
  public synchronized void addFirstContainerDelay(Scope scope, long delayMs) {
    queue(scope.queue()).markUsed();
    for (Account account : queue(scope.queue()).accountsFor(scope.user(), scope.partition())) {
      account.firstContainerDelay().add(now(), delayMs);
    }
  }

  /** The scope's figures as of now, or null if it has had no application. */
  public synchronized Totals read(Scope scope) {
    return totals(scope, Delays::summary);
  }

  /** As {@link #read}, but faster: the window is left empty. */
  public synchronized Totals readCumulative(Scope scope) {
    return totals(scope, (delays, now) -> delays.cumulative());
  }

  /** A copy of what is kept for a leaf alone, or null if it has had no application. */
  public synchronized Breakdown readBreakdown(String queuePath) {
    QueueNode queue = queues.get(queuePath);
    return queue == null ? null : queue.breakdown().copy();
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

  QueueNode queue(String path) {
    QueueNode queue = queues.get(path);
    if (queue == null) {
      int dot = path.lastIndexOf('.');
      queue = new QueueNode(path, dot < 0 ? null : queue(path.substring(0, dot)), windowMs);
      queues.put(path, queue);
    }
    return queue;
  }

  /** The reason as it is booked for that victim: a new pair past the cap goes under "other". */
  Reason booked(QueueNode victim, Reason reason) {
    if (reason.beneficiary() == null || victim.beneficiaries().contains(reason.beneficiary())) {
      return reason;
    }
    if (pairsLeft == 0) {
      return reason.withOtherBeneficiary();
    }
    pairsLeft--;
    victim.beneficiaries().add(reason.beneficiary());
    return reason;
  }

  synchronized List<QueueNode> queues() {
    return new ArrayList<>(queues.values());
  }

  private Totals totals(Scope scope, Totals.Summariser summariser) {
    QueueNode queue = queues.get(scope.queue());
    Account account = queue == null ? null : queue.find(scope.user(), scope.partition());
    if (account == null) {
      return null;
    }
    long now = now();
    return new Totals(account, summariser, now, scope.isWholeQueue() ? queue : null);
  }
}
