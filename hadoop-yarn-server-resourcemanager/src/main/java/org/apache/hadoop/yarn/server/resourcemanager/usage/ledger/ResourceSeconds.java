/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.math.BigDecimal;

import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;
import org.apache.hadoop.thirdparty.com.google.common.primitives.Ints;

/** Exact to the millisecond. As a long it is rounded; as a double it keeps its fraction. */
public final class ResourceSeconds extends Number {
  static final ResourceSeconds ZERO = new ResourceSeconds(0, 0);

  private static final long serialVersionUID = 1L;

  private final long whole;
  private final long thousandths;

  ResourceSeconds(long whole, long thousandths) {
    this.whole = whole;
    this.thousandths = thousandths;
  }

  public long millis() {
    return LongMath.saturatedAdd(LongMath.saturatedMultiply(whole, 1000), thousandths);
  }

  public BigDecimal exact() {
    return BigDecimal.valueOf(whole).add(BigDecimal.valueOf(thousandths, 3));
  }

  @Override
  public long longValue() {
    return LongMath.saturatedAdd(whole, thousandths / 500);
  }

  @Override
  public double doubleValue() {
    return whole + thousandths / 1000.0;
  }

  @Override
  public int intValue() {
    return Ints.saturatedCast(longValue());
  }

  @Override
  public float floatValue() {
    return (float) doubleValue();
  }
}
