/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** Delays at one moment. Count and total cover all time; the rest covers the window. Immutable. */
public final class DelaySummary {
  private final long count;
  private final long totalMs;
  private final Histogram window;

  DelaySummary(long count, long totalMs, Histogram window) {
    this.count = count;
    this.totalMs = totalMs;
    this.window = window;
  }

  public long count() {
    return count;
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
