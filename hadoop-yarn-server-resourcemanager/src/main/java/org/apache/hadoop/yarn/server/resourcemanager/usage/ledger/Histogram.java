/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/**
 * Durations in logarithmic buckets, which add up across queues and time. Each power of two has 32
 * buckets, so a percentile is at most 3.2% too high, and exact below 64 ms. Only buckets in use
 * take memory.
 */
public final class Histogram {
  private static final int PRECISION_BITS = 5;
  private static final int COUNT_BITS = 48;
  private static final long COUNT_MASK = (1L << COUNT_BITS) - 1;
  private static final long[] NONE = {};

  /** Sorted. Each holds a bucket's number in its high bits and its count in the low ones. */
  private long[] buckets = NONE;
  private int used;
  /** Containers that were asked for together tend to fall into one bucket. */
  private int lastAt;
  private long count;
  private long totalMs;
  private long maxMs;

  void add(long ms) {
    add(ms, 1);
  }

  public void add(long ms, long samples) {
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(ms) - PRECISION_BITS - 1);
    long bucket = ((long) shift << PRECISION_BITS) + (ms >>> shift);
    if (lastAt >= used || buckets[lastAt] >>> COUNT_BITS != bucket) {
      // History's buckets come in order, and need no search. No stored count is zero, so a search
      // misses, and just before the bucket if it is there.
      lastAt = used == 0 || buckets[used - 1] >>> COUNT_BITS < bucket ? used
          : -Arrays.binarySearch(buckets, 0, used, bucket << COUNT_BITS) - 1;
    }
    addAt(lastAt, bucket, samples);
    totalMs += ms * samples;
    maxMs = Math.max(maxMs, ms);
  }

  void add(Histogram other) {
    add(other, LongUnaryOperator.identity());
    totalMs += other.totalMs;
  }

  /** Adds what {@code part} makes of each bucket's count. It leaves the average behind. */
  public void add(Histogram other, LongUnaryOperator part) {
    int at = 0;
    for (int i = 0; i < other.used; i++) {
      long bucket = other.buckets[i] >>> COUNT_BITS;
      while (at < used && buckets[at] >>> COUNT_BITS < bucket) {
        at++;
      }
      addAt(at, bucket, part.applyAsLong(other.samples(i)));
    }
    maxMs = Math.max(maxMs, other.maxMs);
  }

  void clear() {
    used = 0;
    count = 0;
    totalMs = 0;
    maxMs = 0;
  }

  public long count() {
    return count;
  }

  /** How many buckets have samples; they are numbered from 0, shortest first. */
  public int buckets() {
    return used;
  }

  public long upperMs(int bucket) {
    return Math.min(maxMs, highestIn(buckets[bucket] >>> COUNT_BITS));
  }

  public long samples(int bucket) {
    return buckets[bucket] & COUNT_MASK;
  }

  double averageMs() {
    return count == 0 ? 0 : (double) totalMs / count;
  }

  long maxMs() {
    return maxMs;
  }

  /** The duration that this share of the samples does not exceed; 0 if there are none. */
  public long percentileMs(int percent) {
    long remaining = (count * percent + 99) / 100;
    for (int i = 0; i < used; i++) {
      remaining -= samples(i);
      if (remaining <= 0) {
        return upperMs(i);
      }
    }
    return 0;
  }

  private static long highestIn(long bucket) {
    long shift = Math.max(0, (bucket >>> PRECISION_BITS) - 1);
    return ((bucket - (shift << PRECISION_BITS) + 1) << shift) - 1;
  }

  private void addAt(int at, long bucket, long samples) {
    if (samples == 0) {
      return;
    }
    count += samples;
    if (at == used || buckets[at] >>> COUNT_BITS != bucket) {
      if (used == buckets.length) {
        buckets = Arrays.copyOf(buckets, Math.max(2, 2 * used));
      }
      System.arraycopy(buckets, at, buckets, at + 1, used - at);
      buckets[at] = bucket << COUNT_BITS;
      used++;
    }
    buckets[at] += samples;
  }
}
