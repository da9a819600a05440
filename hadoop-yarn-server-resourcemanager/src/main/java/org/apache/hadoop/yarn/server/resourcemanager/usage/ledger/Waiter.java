/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.List;

/** An attempt that waited when the list was taken. Its requests are fetched only if asked for. */
public final class Waiter {
  private final AttemptEntry attempt;
  private final String queue;
  private final long ageMs;

  Waiter(AttemptEntry attempt, long now) {
    this.attempt = attempt;
    queue = attempt.queue().path();
    ageMs = now - attempt.requests().since();
  }

  public AttemptInfo info() {
    return attempt.info();
  }

  public String queue() {
    return queue;
  }

  public long ageMs() {
    return ageMs;
  }

  public long containers() {
    synchronized (attempt.ledger()) {
      return attempt.requests().count();
    }
  }

  public List<Ask> oldestAsks(int limit) {
    synchronized (attempt.ledger()) {
      return attempt.requests().oldest(limit, attempt.ledger().now());
    }
  }
}
