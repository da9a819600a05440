/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The root of the books. An event is written to its queue and each ancestor, so it costs the depth
 * of the queue tree, and a read costs the same however many containers there are.
 */
public final class Ledger {
  private final LongSupplier clock;
  private final long windowMs;
  private final Map<String, QueueNode> queues = new HashMap<>();

  /**
   * Opens empty books.
   *
   * @param clock monotonic milliseconds
   * @param windowMs how far back averages, maxima and percentiles look
   */
  public Ledger(LongSupplier clock, long windowMs) {
    this.clock = clock;
    this.windowMs = windowMs;
  }

  /** Starts following an application attempt. The caller keeps the entry; the ledger does not. */
  public synchronized AttemptEntry openAttempt(AttemptInfo info, String queuePath) {
    return new AttemptEntry(this, info, queue(queuePath));
  }

  /** Records a first-container delay that was measured elsewhere. */
  public synchronized void addFirstContainerDelay(Scope scope, long delayMs) {
    for (Account account : queue(scope.queue()).accountsFor(scope.user(), scope.partition())) {
      account.firstContainerDelay().add(now(), delayMs);
    }
  }

  /** The scope's figures as of now, or null if it has had no application. Changes nothing. */
  public synchronized Totals read(Scope scope) {
    QueueNode queue = queues.get(scope.queue());
    Account account = queue == null ? null : queue.find(scope.user(), scope.partition());
    return account == null ? null : new Totals(account, now());
  }

  long now() {
    return clock.getAsLong();
  }

  QueueNode queue(String path) {
    QueueNode queue = queues.get(path);
    if (queue == null) {
      int dot = path.lastIndexOf('.');
      queue = new QueueNode(dot < 0 ? null : queue(path.substring(0, dot)), windowMs);
      queues.put(path, queue);
    }
    return queue;
  }
}
