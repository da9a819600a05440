/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/**
 * A live container: its size over time, and any plan to preempt it. Each method takes the attempt
 * that owns the container now, since that may change. Its holder ends it at most once.
 */
public final class ContainerEntry {
  /** What a container does for its application. */
  public enum Role { MASTER, WORKER }

  /** Who ended a container, as far as that can lose work. */
  public enum End { PREEMPTED, BY_MASTER, WITH_ATTEMPT, BY_NODE_MANAGER }

  private final Ledger ledger;
  private final long allocatedAt;
  private long[] size;
  private long sizedAt;
  /** The work done up to {@code sizedAt}; most containers never need it. */
  private ResourceTime work;
  private Reason reason = Reason.UNKNOWN;
  private boolean warned;

  ContainerEntry(Ledger ledger, long[] size, long allocatedAt) {
    this.ledger = ledger;
    this.allocatedAt = allocatedAt;
    this.size = size;
    sizedAt = allocatedAt;
  }

  public long allocatedAt() {
    return allocatedAt;
  }

  public void resize(long[] newSize) {
    synchronized (ledger) {
      countWorkUntilNow();
      size = newSize;
    }
  }

  public Cause cause() {
    synchronized (ledger) {
      return reason.cause();
    }
  }

  /** If the container is preempted, this will be why. */
  public void explain(AttemptEntry owner, Reason newReason) {
    synchronized (ledger) {
      reason = newReason;
      if (warned) {
        // Opens its total at 0, or Prometheus would never see the first rise.
        preemptedFor(owner.queue());
      }
    }
  }

  /** Its master has been told. A warning that already stands is not counted again. */
  public void warn(AttemptEntry owner) {
    synchronized (ledger) {
      if (!warned) {
        warned = true;
        owner.queue().breakdown().addWarningIssued();
        preemptedFor(owner.queue());
      }
    }
  }

  public void withdrawWarning(AttemptEntry owner) {
    synchronized (ledger) {
      if (warned) {
        warned = false;
        reason = Reason.UNKNOWN;
        owner.queue().breakdown().addWarningWithdrawn();
      }
    }
  }

  /**
   * Charges the container's whole life to where its application and its node are now.
   *
   * @return what was lost, or null if this end loses nothing
   */
  public Loss end(AttemptEntry owner, String partition, Role role, End end) {
    synchronized (ledger) {
      Outcome outcome = outcomeOf(end, owner);
      if (outcome == null) {
        return null;
      }
      countWorkUntilNow();
      boolean masterPreempted = outcome == Outcome.PREEMPTED && role == Role.MASTER;
      for (Account account : owner.accounts(partition)) {
        account.lost().computeIfAbsent(outcome, unused -> new Work()).addContainer(size, work);
        if (masterPreempted) {
          account.addMasterPreempted();
        }
      }
      if (masterPreempted) {
        owner.setMasterPreempted();
      }
      if (outcome == Outcome.PREEMPTED) {
        preemptedFor(owner.queue()).addContainer(size, work);
      }
      Work lost = new Work();
      lost.addContainer(size, work);
      return new Loss(owner.info(), owner.queue().path(), partition, role, outcome,
          end == End.BY_NODE_MANAGER ? Reason.of(Cause.NODE_MANAGER) : reason, lost);
    }
  }

  private Outcome outcomeOf(End end, AttemptEntry owner) {
    switch (end) {
      case BY_MASTER:
        return warned ? Outcome.YIELDED : null;
      case WITH_ATTEMPT:
        return owner.wasMasterPreempted() ? Outcome.LOST_WITH_MASTER : null;
      case BY_NODE_MANAGER:
        return Outcome.PREEMPTED_ON_NODE;
      default:
        return Outcome.PREEMPTED;
    }
  }

  private Work preemptedFor(QueueNode victim) {
    return victim.breakdown().preempted(ledger.booked(victim, reason));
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
