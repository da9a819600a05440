/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/**
 * A stream of delays: the count and total for ever, and a histogram of the sliding window. The
 * window moves in slices, on one grid for all accounts so that parents agree with their children.
 * A sample therefore stays for 95% to 100% of the window.
 */
final class Delays {
  static final int SLICES = 20;

  private final long windowMs;
  private long count;
  private long totalMs;
  /** The slices that have samples, oldest first. */
  private Slice oldest;
  private Slice newest;

  Delays(long windowMs) {
    this.windowMs = windowMs;
  }

  void add(long now, long delayMs) {
    count++;
    totalMs += delayMs;
    long number = sliceAt(now);
    if (newest == null || newest.number != number) {
      Slice slice = new Slice(number);
      if (newest == null) {
        oldest = slice;
      } else {
        newest.next = slice;
      }
      newest = slice;
      while (!oldest.isInWindow(number)) {
        oldest = oldest.next;
      }
    }
    newest.samples.add(delayMs);
  }

  DelaySummary summary(long now) {
    Histogram window = new Histogram();
    for (Slice slice = oldest; slice != null; slice = slice.next) {
      if (slice.isInWindow(sliceAt(now))) {
        window.add(slice.samples);
      }
    }
    return new DelaySummary(count, totalMs, window);
  }

  private long sliceAt(long now) {
    return Math.floorDiv(now * SLICES, windowMs);
  }

  private static final class Slice {
    private final long number;
    private final Histogram samples = new Histogram();
    private Slice next;

    Slice(long number) {
      this.number = number;
    }

    boolean isInWindow(long current) {
      return current - number < SLICES;
    }
  }
}
