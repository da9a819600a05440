/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;

/** Delays at one moment. Count and total cover all time; the rest covers the window. Immutable. */
public final class DelaySummary {
  /** Upper bounds of the buckets that cover all time. They are few, as each is a series. */
  public static final ImmutableList<Long> BOUNDS_MS =
      ImmutableList.of(1000L, 5000L, 15_000L, 60_000L, 300_000L, 1_800_000L);

  static final DelaySummary NONE = new DelaySummary(null, 0, new Histogram());

  private final long[] countsUpTo = new long[BOUNDS_MS.size() + 1];
  private final long totalMs;
  private final Histogram window;

  DelaySummary(long[] counts, long totalMs, Histogram window) {
    for (int i = 0; counts != null && i < counts.length; i++) {
      countsUpTo[i] = counts[i] + (i == 0 ? 0 : countsUpTo[i - 1]);
    }
    this.totalMs = totalMs;
    this.window = window;
  }

  public long count() {
    return countUpTo(BOUNDS_MS.size());
  }

  /** How many did not exceed that one of the bounds. One past the last gives them all. */
  public long countUpTo(int bound) {
    return countsUpTo[bound];
  }

  public long totalMs() {
    return totalMs;
  }

  public double averageMs() {
    return window.averageMs();
  }

  public long maxMs() {
    return window.maxMs();
  }

  public long percentileMs(int percent) {
    return window.percentileMs(percent);
  }
}
