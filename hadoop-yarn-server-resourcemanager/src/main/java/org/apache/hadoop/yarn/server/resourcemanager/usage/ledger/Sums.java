/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.math.BigInteger;
import java.util.Arrays;

import org.apache.hadoop.thirdparty.com.google.common.primitives.Longs;

/**
 * Numbered sums of amounts that are not negative, with no upper limit. Each is a long until it
 * outgrows one, as a month of a few petabytes does in MB-milliseconds. Not thread-safe.
 */
public final class Sums {
  private static final BigInteger LARGEST = BigInteger.valueOf(Long.MAX_VALUE);

  private final long[] values;
  /** What each sum has above the largest long; null while none has. */
  private BigInteger[] excess;

  Sums(int count) {
    values = new long[count];
  }

  /** The largest long if the sum is larger. */
  public long get(int number) {
    return values[number];
  }

  /** What {@link #get} leaves out. */
  public BigInteger excess(int number) {
    return excess == null ? BigInteger.ZERO : excess[number];
  }

  public BigInteger exact(int number) {
    return BigInteger.valueOf(values[number]).add(excess(number));
  }

  /** That many milliseconds in whole seconds: a long, unless it is too large for one. */
  public Number seconds(int number) {
    if (excess == null) {
      return values[number] / 1000 + values[number] % 1000 / 500;
    }
    return exact(number).add(BigInteger.valueOf(500)).divide(BigInteger.valueOf(1000));
  }

  public void add(int number, long amount) {
    long sum = values[number] + amount;
    if (sum >= 0) {
      values[number] = sum;
    } else {
      add(number, BigInteger.valueOf(amount));
    }
  }

  public void add(int number, BigInteger amount) {
    BigInteger sum = exact(number).add(amount);
    values[number] = sum.min(LARGEST).longValue();
    if (sum.compareTo(LARGEST) > 0) {
      if (excess == null) {
        excess = new BigInteger[values.length];
        Arrays.fill(excess, BigInteger.ZERO);
      }
      excess[number] = sum.subtract(LARGEST);
    }
  }

  public boolean hasExcess() {
    return excess != null;
  }

  void add(int number, Sums other, Portion portion) {
    if (other.excess != null) {
      add(number, portion.of(other.exact(number)));
    } else if (other.values[number] != 0) {
      add(number, portion.applyAsLong(other.values[number]));
    }
  }

  /** For a number that is kept as a maximum. */
  void raise(int number, long value) {
    values[number] = Math.max(values[number], value);
  }

  boolean isEmpty() {
    for (long value : values) {
      if (value != 0) {
        return false;
      }
    }
    return true;
  }

  boolean hasLargestLong() {
    return Longs.contains(values, Long.MAX_VALUE);
  }

  void clear() {
    Arrays.fill(values, 0);
    excess = null;
  }
}
