/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.consumption;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Use;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Used;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;

/** What the containers of one application have used. Thread-safe. */
public final class ApplicationRecord {
  private static final int SIZES_LISTED = 32;

  private final AttemptInfo owner;
  private final Used used = new Used();
  /**
   * By megabytes, which the scheduler has rounded to its increment. A master and its workers, or
   * maps and reduces, need different advice.
   */
  private final Map<Long, Size> sizes = new TreeMap<>();
  private volatile String queue = "";
  private long containers;

  ApplicationRecord(AttemptInfo owner) {
    this.owner = owner;
  }

  public AttemptInfo owner() {
    return owner;
  }

  public String queue() {
    return queue;
  }

  /** How many have reported. */
  public synchronized long containers() {
    return containers;
  }

  public synchronized Used used() {
    Used copy = new Used();
    copy.add(used);
    return copy;
  }

  /** The sizes that waste most, the worst first. */
  public synchronized List<Size> sizes() {
    return sizes.values().stream().sorted(Comparator.comparingDouble(size -> -size.idleMbSeconds))
        .limit(SIZES_LISTED).collect(Collectors.toList());
  }

  void add(Payer payer, long memoryMb, Consumption before, Consumption now, Used more) {
    queue = payer.queue();
    synchronized (this) {
      containers += before.equals(Consumption.NONE) ? 1 : 0;
      used.add(more);
      if (now.has(Figure.PEAK_MEMORY_MB)) {
        sizes.merge(memoryMb,
            new Size(memoryMb, now.get(Figure.PEAK_MEMORY_MB), more.idle(Use.MEMORY_MB_MS)),
            Size::plus);
      }
    }
  }

  /** Its containers of one size. Immutable. */
  public static final class Size {
    private final long memoryMb;
    private final long peakMb;
    private final double idleMbSeconds;

    private Size(long memoryMb, long peakMb, double idleMbSeconds) {
      this.memoryMb = memoryMb;
      this.peakMb = peakMb;
      this.idleMbSeconds = idleMbSeconds;
    }

    public long memoryMb() {
      return memoryMb;
    }

    public long peakMb() {
      return peakMb;
    }

    public double idleMbSeconds() {
      return idleMbSeconds;
    }

    private Size plus(Size other) {
      return new Size(
          memoryMb, Math.max(peakMb, other.peakMb), idleMbSeconds + other.idleMbSeconds);
    }
  }
}
