/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** One container's lost work, as it was booked. Immutable. */
public final class Loss {
  private final AttemptInfo owner;
  private final String queue;
  private final String partition;
  private final ContainerEntry.Role role;
  private final Reason reason;
  private final Work work;

  Loss(AttemptInfo owner, String queue, String partition, ContainerEntry.Role role, Reason reason,
      Work work) {
    this.owner = owner;
    this.queue = queue;
    this.partition = partition;
    this.role = role;
    this.reason = reason;
    this.work = work;
  }

  public AttemptInfo owner() {
    return owner;
  }

  public String queue() {
    return queue;
  }

  public String partition() {
    return partition;
  }

  public boolean wasMaster() {
    return role == ContainerEntry.Role.MASTER;
  }

  public Reason reason() {
    return reason;
  }

  public Work work() {
    return work;
  }
}
