/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.concurrent.TimeUnit;

import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.NodeId;

/**
 * A live container: its size over time, and any plan to preempt it. Each method takes the attempt
 * that owns the container now, since that may change. Only its first end counts.
 */
public final class ContainerEntry {
  /** What a container does for its application. */
  public enum Role { MASTER, WORKER }

  /** Who ended a container, as far as that can lose work. */
  public enum End { PREEMPTED, BY_MASTER, WITH_ATTEMPT, BY_NODE_MANAGER, OTHERWISE }

  /** For a container whose age is not known. */
  public static final long LONGEST_LIFE_MS = TimeUnit.DAYS.toMillis(3650);

  private final Ledger ledger;
  private final long allocatedAt;
  private final boolean recovered;
  private volatile long[] size;
  private long sizedAt;
  /** The work done up to {@code sizedAt}; most containers never need it. */
  private ResourceTime work;
  private Reason reason = Reason.UNKNOWN;
  private boolean warned;
  private boolean opportunistic;
  /** Where it is charged; null until it is on a node, and after its end. */
  private Cell cell;
  private boolean hasTimeToCatchUp;
  /** That of its cell, or of its last one. */
  private volatile String partition = "";
  private volatile boolean ended;
  private long endedAt;

  ContainerEntry(Ledger ledger, long[] size, long allocatedAt, AttemptInfo.Origin origin) {
    recovered = origin == AttemptInfo.Origin.RECOVERED;
    hasTimeToCatchUp = recovered;
    this.ledger = ledger;
    this.allocatedAt = allocatedAt;
    this.size = size;
    sizedAt = allocatedAt;
  }

  public long allocatedAt() {
    return allocatedAt;
  }

  /** Do not change it. */
  public long[] size() {
    return size;
  }

  public String partition() {
    return partition;
  }

  public boolean hasEnded() {
    return ended;
  }

  /** A recovered container's age comes from another machine's wall clock, if from any. */
  public long maxAgeMs() {
    return recovered ? LONGEST_LIFE_MS : ledger.now() - allocatedAt;
  }

  /** Its node has reported this much more, which it may do even after the end. */
  public void use(AttemptEntry owner, Used used) {
    synchronized (ledger) {
      owner.cell(partition).use(used);
    }
  }

  /** It ended while there was no ResourceManager, so only its use is left to charge. */
  public void endedBefore(String inPartition) {
    synchronized (ledger) {
      partition = inPartition;
      ended = true;
      endedAt = sizedAt;
    }
  }

  public void resize(long[] newSize) {
    synchronized (ledger) {
      long now = ledger.now();
      countWorkUntil(now);
      hold(-1, now);
      size = newSize;
      hold(1, now);
    }
  }

  /** It is a guaranteed container until this says otherwise. */
  public void executeAs(ExecutionType type) {
    synchronized (ledger) {
      long now = ledger.now();
      hold(-1, now);
      opportunistic = type == ExecutionType.OPPORTUNISTIC;
      hold(1, now);
    }
  }

  /** From now on it is charged to the owner's present queue, in the partition of that node. */
  public void charge(AttemptEntry owner, String newPartition, NodeId node) {
    synchronized (ledger) {
      if (ended) {
        return;
      }
      long now = ledger.now();
      hold(-1, now);
      partition = newPartition;
      cell = owner.cell(partition);
      hold(1, now);
      ledger.journal().charged(node);
      if (hasTimeToCatchUp) {
        hasTimeToCatchUp = false;
        ledger.journal().recovered(cell, node, size, allocatedAt, now);
      }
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
        addPreempted(owner.queue(), Work.NONE);
      }
    }
  }

  /** Its master has been told. A warning that already stands is not counted again. */
  public void warn(AttemptEntry owner) {
    synchronized (ledger) {
      if (!warned) {
        warned = true;
        owner.queue().breakdown().addWarningIssued();
        addPreempted(owner.queue(), Work.NONE);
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
  public Loss end(AttemptEntry owner, Role role, End end) {
    synchronized (ledger) {
      if (ended) {
        return null;
      }
      ended = true;
      endedAt = ledger.now();
      hold(-1, endedAt);
      cell = null;
      Outcome outcome = outcomeOf(end, owner);
      if (outcome == null) {
        return null;
      }
      countWorkUntil(endedAt);
      Work lost = new Work(1, size, work);
      work = null;
      boolean masterPreempted = outcome == Outcome.PREEMPTED && role == Role.MASTER;
      for (Account account : owner.accounts(partition)) {
        account.addLost(outcome, lost);
        if (masterPreempted) {
          account.addMasterPreempted();
        }
      }
      if (masterPreempted) {
        owner.setMasterPreemptedFor(reason);
      }
      if (outcome == Outcome.PREEMPTED) {
        addPreempted(owner.queue(), lost);
      }
      Reason why = end == End.BY_NODE_MANAGER ? Reason.of(Cause.NODE_MANAGER)
          : end == End.WITH_ATTEMPT ? owner.masterPreemptedFor() : reason;
      owner.cell(partition).addLost(outcome, why, lost);
      return new Loss(owner.info(), owner.queue().path(), partition, role, why, lost);
    }
  }

  /**
   * Charges no time before now, and takes over the work that the earlier entry has not lost.
   *
   * @param earlier may be null
   */
  void continueFrom(ContainerEntry earlier) {
    hasTimeToCatchUp = false;
    if (earlier != null && earlier.ended) {
      earlier.countWorkUntil(earlier.endedAt);
      work = earlier.work;
      earlier.work = null;
    }
  }

  /** Adds it to its cell, if it has one, or takes it away if {@code sign} is -1. */
  private void hold(int sign, long now) {
    if (cell != null) {
      cell.allocate(size, sign, now);
      if (opportunistic) {
        cell.share().markOpportunistic(size, sign, now);
      }
    }
  }

  private Outcome outcomeOf(End end, AttemptEntry owner) {
    switch (end) {
      case BY_MASTER:
        return warned ? Outcome.YIELDED : null;
      case WITH_ATTEMPT:
        return owner.masterPreemptedFor() != null ? Outcome.LOST_WITH_MASTER : null;
      case BY_NODE_MANAGER:
        return Outcome.PREEMPTED_ON_NODE;
      case PREEMPTED:
        return Outcome.PREEMPTED;
      default:
        return null;
    }
  }

  private void addPreempted(QueueNode victim, Work lost) {
    victim.breakdown().addPreempted(ledger.booked(victim, reason), lost);
  }

  private void countWorkUntil(long now) {
    if (work == null) {
      work = new ResourceTime();
    }
    work.add(size, now - sizedAt);
    sizedAt = now;
  }
}
