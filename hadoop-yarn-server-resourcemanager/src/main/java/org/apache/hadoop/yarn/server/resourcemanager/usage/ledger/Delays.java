/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import org.apache.hadoop.thirdparty.com.google.common.primitives.Longs;

/**
 * A stream of delays: coarse counts and the total for ever, and a histogram of the sliding window.
 * The window moves in slices, on one grid for all accounts so that parents agree with their
 * children. A sample therefore stays for 95% to 100% of the window.
 */
final class Delays {
  /** Never add to it. */
  static final Delays NONE = new Delays(1);

  private static final int SLICES = 20;
  private static final long[] BOUNDS_MS = Longs.toArray(DelaySummary.BOUNDS_MS);
  private static final Histogram NO_SAMPLES = new Histogram();

  private final long windowMs;
  /** By {@link DelaySummary#BOUNDS_MS}, with one more for all above; null until a first delay. */
  private long[] counts;
  private long totalMs;
  /** The slices that have samples, oldest first. */
  private Slice oldest;
  private Slice newest;

  Delays(long windowMs) {
    this.windowMs = windowMs;
  }

  void add(long now, long delayMs) {
    if (counts == null) {
      counts = new long[BOUNDS_MS.length + 1];
    }
    int bound = 0;
    while (bound < BOUNDS_MS.length && delayMs > BOUNDS_MS[bound]) {
      bound++;
    }
    counts[bound]++;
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
    if (counts == null) {
      return DelaySummary.NONE;
    }
    Histogram window = new Histogram();
    for (Slice slice = oldest; slice != null; slice = slice.next) {
      if (slice.isInWindow(sliceAt(now))) {
        window.add(slice.samples);
      }
    }
    return new DelaySummary(counts, totalMs, window);
  }

  DelaySummary cumulative() {
    return new DelaySummary(counts, totalMs, NO_SAMPLES);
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
