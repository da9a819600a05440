/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.math.BigInteger;
import java.util.function.LongUnaryOperator;

/**
 * The share of a sum that falls in a part of its time, if it is spread evenly. It is rounded so
 * that neighbouring portions add up exactly. Immutable.
 */
public final class Portion implements LongUnaryOperator {
  public static final Portion WHOLE = new Portion(0, 1, 1);

  private final long start;
  private final long end;
  private final long length;

  public Portion(long start, long end, long length) {
    this.start = start;
    this.end = end;
    this.length = length;
  }

  @Override
  public long applyAsLong(long sum) {
    return upTo(sum, end) - upTo(sum, start);
  }

  BigInteger of(BigInteger sum) {
    BigInteger[] evenAndRest = sum.divideAndRemainder(BigInteger.valueOf(length));
    return evenAndRest[0].multiply(BigInteger.valueOf(end - start))
        .add(BigInteger.valueOf(applyAsLong(evenAndRest[1].longValue())));
  }

  private long upTo(long sum, long position) {
    if (position == 0 || position == length) {
      return position == 0 ? 0 : sum;
    }
    return sum / length * position + Math.round((double) (sum % length) * position / length);
  }
}
