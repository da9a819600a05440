/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.consumption;

import java.util.EnumSet;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ContainerEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Used;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;

/** One container's reports. Changes take its lock; reads need none. */
public final class ContainerRecord {
  private static final int MAX_CORES = 4096;
  private static final long MAX_MB = 1L << 28;
  private static final long MAX_BYTES_PER_MS = 1L << 30;
  /** For two machines' clocks, and for the time between a launch and its first sample. */
  private static final long SLACK_MS = TimeUnit.MINUTES.toMillis(1);

  private final ContainerId id;
  private final NodeId node;
  private volatile Payer payer;
  private volatile Consumption latest = Consumption.NONE;
  private volatile double cores = Double.NaN;
  private volatile long heardAt;
  private volatile boolean completed;
  /** An earlier ResourceManager may have charged a part, but only we add up its application. */
  private volatile Consumption charged;
  private Consumption summed = Consumption.NONE;

  ContainerRecord(ContainerId id, NodeId node, Consumption charged, long now) {
    this.id = id;
    this.node = node;
    this.charged = charged;
    heardAt = now;
  }

  /** Why no container can have those figures; null if one can. */
  static String absurdity(Consumption report, Payer payer) {
    long ms = report.get(Figure.MEASURED_MS);
    long peak = report.get(Figure.PEAK_MEMORY_MB);
    long maxMs = payer == null ? ContainerEntry.LONGEST_LIFE_MS : payer.maxAgeMs();
    if (ms < 0 || ms > maxMs + maxMs / 100 + SLACK_MS) {
      return "it was not allocated for as long as it was measured";
    } else if (peak > MAX_MB || report.get(Figure.MEMORY_MB) > peak
        || report.get(Figure.MEMORY_MB_MS) > LongMath.saturatedMultiply(Math.max(0, peak), ms)) {
      return "its memory is beyond its peak, or any machine's";
    } else if (report.get(Figure.CPU_MS) / MAX_CORES > ms + SLACK_MS) {
      return "no machine has that many cores";
    }
    return EnumSet.range(Figure.DISK_READ_BYTES, Figure.NETWORK_WRITE_BYTES).stream()
        .anyMatch(bytes -> report.get(bytes) / MAX_BYTES_PER_MS > ms + SLACK_MS)
        ? "no machine moves that many bytes" : null;
  }

  public ContainerId id() {
    return id;
  }

  public NodeId node() {
    return node;
  }

  /** Null until the scheduler has recovered the container. */
  public Payer payer() {
    return payer;
  }

  public Consumption latest() {
    return latest;
  }

  public boolean isRunning() {
    return !completed && (payer == null || !payer.hasEnded());
  }

  public OptionalDouble cores() {
    double busy = cores;
    return Double.isNaN(busy) || !isRunning() ? OptionalDouble.empty() : OptionalDouble.of(busy);
  }

  /** Its figures as those of a container that has ended; null if it has none. */
  Consumption last() {
    Consumption figures = latest.with(Figure.MEMORY_MB, Consumption.UNAVAILABLE);
    return figures.equals(Consumption.NONE) ? null : figures;
  }

  boolean hasReported() {
    return !latest.equals(Consumption.NONE);
  }

  long heardAt() {
    return heardAt;
  }

  boolean isCompleted() {
    return completed;
  }

  void complete() {
    completed = true;
  }

  /** Its node still has it after all. */
  void reopen(long now) {
    completed = false;
    heardAt = now;
  }

  void expectFor(Payer known, long now) {
    if (payer == null && known != null && !charged.equals(Consumption.NONE)
        && known.owner().sawAllocationOf(id)) {
      // No earlier ResourceManager knew it, so what its node says was counted, we counted.
      takeChargedAsSummed();
    }
    payer = known;
    heardAt = now;
  }

  /** A report that is old or repeated changes nothing. */
  synchronized void take(Consumption report, long now) {
    heardAt = now;
    Consumption rise = report.since(latest);
    long ms = rise.get(Figure.MEASURED_MS);
    if (ms > 0 && latest.has(Figure.CPU_MS) && rise.has(Figure.CPU_MS)) {
      cores = (double) rise.get(Figure.CPU_MS) / ms;
    }
    latest = ms > 0 ? report.atLeast(latest) : latest.atLeast(report);
  }

  /** Charges what is new, if it is known to whom. */
  synchronized void settle(Function<AttemptInfo, ApplicationRecord> applications) {
    if (payer != null && !latest.equals(summed)) {
      long[] size = payer.size();
      Used used = Used.of(latest.since(charged), size);
      payer.charge(used);
      applications.apply(payer.owner()).add(payer, size[Work.MEMORY], summed, latest,
          charged.equals(summed) ? used : Used.of(latest.since(summed), size));
      charged = latest.atLeast(charged);
      summed = latest;
    }
  }

  private synchronized void takeChargedAsSummed() {
    summed = charged;
    latest = latest.atLeast(charged);
  }
}
