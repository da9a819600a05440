/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import static org.apache.hadoop.thirdparty.com.google.common.math.LongMath.saturatedAdd;
import static org.apache.hadoop.thirdparty.com.google.common.math.LongMath.saturatedMultiply;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * Sizes integrated over time, exact to the millisecond. Whole seconds and the remainder are kept
 * apart, because a petabyte for a year overflows a long of MB-milliseconds. A sum that outgrows
 * even that stops at the largest long; it never turns negative.
 */
public final class ResourceTime {
  private static final long[] NONE = {};
  private static final int MS_PER_SECOND = 1000;

  /** For resource i, whole resource-seconds at 2i and thousandths at 2i + 1. */
  private long[] parts = NONE;

  void add(long[] size, long ms) {
    grow(2 * size.length);
    long wholeSeconds = ms / MS_PER_SECOND;
    long restMs = ms % MS_PER_SECOND;
    for (int i = 0; i < size.length; i++) {
      // The size is split as well, since size * restMs can overflow by itself.
      long seconds = saturatedAdd(
          saturatedMultiply(size[i], wholeSeconds), size[i] / MS_PER_SECOND * restMs);
      add(i, seconds, size[i] % MS_PER_SECOND * restMs);
    }
  }

  void add(ResourceTime other) {
    if (parts.length == 0) {
      parts = other.parts.clone();
      return;
    }
    grow(other.parts.length);
    for (int i = 0; 2 * i < other.parts.length; i++) {
      add(i, other.parts[2 * i], other.parts[2 * i + 1]);
    }
  }

  public void addThousandths(int resource, long thousandths) {
    grow(2 * resource + 2);
    add(resource, thousandths / MS_PER_SECOND, thousandths % MS_PER_SECOND);
  }

  void add(int resource, BigInteger thousandths) {
    BigInteger[] parted = thousandths.divideAndRemainder(BigInteger.valueOf(MS_PER_SECOND));
    grow(2 * resource + 2);
    add(resource, parted[0].min(BigInteger.valueOf(Long.MAX_VALUE)).longValue(),
        parted[1].longValue());
  }

  private void add(int resource, long seconds, long thousandths) {
    long rest = parts[2 * resource + 1] + thousandths;
    parts[2 * resource] =
        saturatedAdd(saturatedAdd(parts[2 * resource], seconds), rest / MS_PER_SECOND);
    parts[2 * resource + 1] = rest % MS_PER_SECOND;
  }

  public ResourceSeconds seconds(int resource) {
    return 2 * resource < parts.length
        ? new ResourceSeconds(parts[2 * resource], parts[2 * resource + 1]) : ResourceSeconds.ZERO;
  }

  private void grow(int length) {
    if (parts.length < length) {
      parts = Arrays.copyOf(parts, length);
    }
  }
}
