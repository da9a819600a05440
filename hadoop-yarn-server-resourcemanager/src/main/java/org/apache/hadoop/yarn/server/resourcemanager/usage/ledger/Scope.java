/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** A queue with all below it, narrowed to a user and a partition where those are not null. */
public final class Scope {
  private final String queue;
  private final String user;
  private final String partition;

  public Scope(String queue, String user, String partition) {
    this.queue = queue;
    this.user = user;
    this.partition = partition;
  }

  public String queue() {
    return queue;
  }

  public String user() {
    return user;
  }

  public String partition() {
    return partition;
  }

  public boolean isWholeQueue() {
    return user == null && partition == null;
  }
}
