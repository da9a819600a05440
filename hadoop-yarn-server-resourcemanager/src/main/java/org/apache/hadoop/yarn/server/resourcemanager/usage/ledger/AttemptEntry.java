/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.List;

/** An application attempt: its queue, what it waits for, and its wait for a first container. */
public final class AttemptEntry {
  private final Ledger ledger;
  private final AttemptInfo info;
  private final Requests requests = new Requests();
  private volatile QueueNode queue;
  private Cell lastCell;
  private volatile boolean stopped;
  /** A recovered master's first heartbeat repeats requests that are older than they look. */
  private volatile boolean repeatsOldRequests;
  private Reason masterPreemptedFor;
  private boolean awaitsFirstContainer;
  /** Time with something asked for. A master that has withdrawn all is idle, not waiting. */
  private long waitedMs;
  private long waitedUntil;

  AttemptEntry(Ledger ledger, AttemptInfo info, QueueNode queue) {
    this.ledger = ledger;
    this.info = info;
    this.queue = queue;
    queue.markUsed();
    awaitsFirstContainer = !info.isRecovered();
    repeatsOldRequests = info.isRecovered();
  }

  public AttemptInfo info() {
    return info;
  }

  public boolean isStopped() {
    return stopped;
  }

  public String queuePath() {
    return queue.path();
  }

  public void moveTo(String queuePath) {
    synchronized (ledger) {
      QueueNode left = queue;
      long now = ledger.now();
      requests.bookAll(left, -1, now);
      queue = ledger.queue(queuePath);
      queue.markUsed();
      requests.bookAll(queue, 1, now);
      lastCell = null;
      left.review(this);
      queue.review(this);
    }
  }

  /**
   * The attempt now wants exactly this under the ask's key.
   *
   * @param ask the new count
   * @param before the count that it replaces, as far as the caller knows
   */
  public void want(Ask ask, long before) {
    synchronized (ledger) {
      if (stopped) {
        return;
      }
      long now = ledger.now();
      countWaitUntil(now);
      requests.book(ask.key(), queue, -1, now);
      if (before > requests.count(ask.key())) {
        // We never saw them asked for, so their age is unknown.
        requests.set(ask.withContainers(before), now, false);
      }
      requests.set(ask, now, !repeatsOldRequests);
      requests.book(ask.key(), queue, 1, now);
      queue.review(this);
    }
  }

  /** The attempt wants this much more under the ask's key, or less if the count is negative. */
  public void wantMore(Ask change) {
    synchronized (ledger) {
      want(change.withContainers(requests.count(change.key()) + change.containers()), 0);
    }
  }

  public void endHeartbeat() {
    if (repeatsOldRequests) {
      repeatsOldRequests = false;
    }
  }

  /** The scheduler has given a container, which ends one wait under the key. */
  public ContainerEntry allocate(RequestKey key, long[] size) {
    synchronized (ledger) {
      long now = ledger.now();
      countWaitUntil(now);
      Request.Run served = requests.take(key);
      if (served != null) {
        endWait(served, now);
      }
      awaitsFirstContainer = false;
      return new ContainerEntry(ledger, size, now, AttemptInfo.Origin.NEW);
    }
  }

  /** A node reports a container that an earlier ResourceManager gave this long ago. */
  public ContainerEntry recover(long[] size, long ageMs) {
    synchronized (ledger) {
      return new ContainerEntry(ledger, size, ledger.now() - ageMs, AttemptInfo.Origin.RECOVERED);
    }
  }

  /**
   * A node has come back with a container that this ResourceManager has charged before.
   *
   * @param earlier its entry at that time; null if that is no longer known
   */
  public ContainerEntry resume(long[] size, ContainerEntry earlier) {
    synchronized (ledger) {
      ContainerEntry entry =
          new ContainerEntry(ledger, size, ledger.now(), AttemptInfo.Origin.RECOVERED);
      entry.continueFrom(earlier);
      return entry;
    }
  }

  /** A state machine of this application has left a state. */
  public void addStateTime(Enum<?> state, long ms) {
    synchronized (ledger) {
      queue.breakdown().addStateTime(state, ms);
    }
  }

  /** The attempt wants nothing more. Its containers may live on. */
  public void stop() {
    synchronized (ledger) {
      stopped = true;
      requests.bookAll(queue, -1, ledger.now());
      requests.clear();
      queue.review(this);
    }
  }

  Ledger ledger() {
    return ledger;
  }

  QueueNode queue() {
    return queue;
  }

  Requests requests() {
    return requests;
  }

  /** Null unless its master was preempted. */
  Reason masterPreemptedFor() {
    return masterPreemptedFor;
  }

  void setMasterPreemptedFor(Reason reason) {
    masterPreemptedFor = reason;
  }

  List<Account> accounts(String partition) {
    return queue.accountsFor(info.accountedUser(), partition);
  }

  Cell cell(String partition) {
    if (lastCell == null || lastCell.isForgotten()
        || !lastCell.share().partition().equals(partition)) {
      lastCell = queue.share(partition).cell(info.user());
    }
    return lastCell;
  }

  private void endWait(Request.Run served, long now) {
    Cell cell = cell(served.request().partition());
    cell.share().want(served.request(), -1, now);
    if (awaitsFirstContainer) {
      cell.firstContainerWaits().add(waitedMs);
      for (Account account : accounts(served.request().partition())) {
        account.addFirstContainerDelay(now, waitedMs, ledger.windowMs());
      }
    }
    if (served.isTimed()) {
      queue.addContainerDelay(now, now - served.since());
      cell.containerWaits().add(now - served.since());
    }
    if (served.containers() == 0) {
      queue.review(this);
    }
  }

  private void countWaitUntil(long now) {
    if (!requests.isEmpty()) {
      waitedMs += now - waitedUntil;
    }
    waitedUntil = now;
  }
}
