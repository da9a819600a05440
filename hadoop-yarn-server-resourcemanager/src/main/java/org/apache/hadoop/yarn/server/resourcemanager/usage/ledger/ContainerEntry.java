/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** A live container's size over time. Its holder ends it at most once, or just drops it. */
public final class ContainerEntry {
  /** What a container does for its application. */
  public enum Role { MASTER, WORKER }

  private final Ledger ledger;
  private long[] size;
  private long sizedAt;
  /** The work done up to {@code sizedAt}; most containers never need it. */
  private ResourceTime work;

  ContainerEntry(Ledger ledger, long[] size, long allocatedAt) {
    this.ledger = ledger;
    this.size = size;
    sizedAt = allocatedAt;
  }

  public void resize(long[] newSize) {
    synchronized (ledger) {
      countWorkUntilNow();
      size = newSize;
    }
  }

  /** Charges the container's whole life to where its application and its node are now. */
  public void preempt(AttemptEntry owner, String partition, Role role) {
    synchronized (ledger) {
      countWorkUntilNow();
      for (Account account : owner.accounts(partition)) {
        account.preempted().addContainer(size, work);
        if (role == Role.MASTER) {
          account.addMasterPreempted();
        }
      }
    }
  }

  private void countWorkUntilNow() {
    long now = ledger.now();
    if (work == null) {
      work = new ResourceTime();
    }
    work.add(size, now - sizedAt);
    sizedAt = now;
  }
}
