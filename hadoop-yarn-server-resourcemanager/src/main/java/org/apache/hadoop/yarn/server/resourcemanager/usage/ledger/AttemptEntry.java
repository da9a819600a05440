/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An application attempt: its queue, what it waits for, and its wait for a first container. */
public final class AttemptEntry {
  private final Ledger ledger;
  private final AttemptInfo info;
  private final Map<RequestKey, Request> requests = new HashMap<>();
  /** By partition, resolved once for each queue that the attempt is in. */
  private final Map<String, List<Account>> accounts = new HashMap<>(2);
  private QueueNode queue;
  private boolean stopped;
  private boolean awaitsFirstContainer;
  /** Time with something asked for. A master that has withdrawn all is idle, not waiting. */
  private long waitedMs;
  private long waitedUntil;

  AttemptEntry(Ledger ledger, AttemptInfo info, QueueNode queue) {
    this.ledger = ledger;
    this.info = info;
    this.queue = queue;
    awaitsFirstContainer = !info.isRecovered();
  }

  public void moveTo(String queuePath) {
    synchronized (ledger) {
      queue = ledger.queue(queuePath);
      accounts.clear();
    }
  }

  /** The attempt now wants this many containers under the key. */
  public void want(RequestKey key, String partition, long count) {
    synchronized (ledger) {
      countWaitUntil(ledger.now());
      if (count <= 0) {
        requests.remove(key);
      } else if (!stopped) {
        requests.computeIfAbsent(key, unused -> new Request()).set(partition, count);
      }
    }
  }

  /** The attempt wants this many more containers under the key, or fewer if it is negative. */
  public void wantMore(RequestKey key, String partition, long change) {
    synchronized (ledger) {
      Request request = requests.get(key);
      want(key, partition, (request == null ? 0 : request.count()) + change);
    }
  }

  /** The scheduler has given a container, which ends one wait under the key. */
  public ContainerEntry allocate(RequestKey key, long[] size) {
    synchronized (ledger) {
      long now = ledger.now();
      countWaitUntil(now);
      Request request = requests.get(key);
      if (request != null) {
        if (awaitsFirstContainer) {
          for (Account account : accounts(request.partition())) {
            account.firstContainerDelay().add(now, waitedMs);
          }
        }
        want(key, request.partition(), request.count() - 1);
      }
      awaitsFirstContainer = false;
      return new ContainerEntry(ledger, size, now);
    }
  }

  /** A node reports a container that an earlier ResourceManager gave this long ago. */
  public ContainerEntry recover(long[] size, long ageMs) {
    synchronized (ledger) {
      return new ContainerEntry(ledger, size, ledger.now() - ageMs);
    }
  }

  /** The attempt wants nothing more. Its containers may live on. */
  public void stop() {
    synchronized (ledger) {
      stopped = true;
      requests.clear();
    }
  }

  List<Account> accounts(String partition) {
    List<Account> found = accounts.get(partition);
    if (found == null) {
      found = queue.accountsFor(info.accountedUser(), partition);
      accounts.put(partition, found);
    }
    return found;
  }

  private void countWaitUntil(long now) {
    if (!requests.isEmpty()) {
      waitedMs += now - waitedUntil;
    }
    waitedUntil = now;
  }
}
