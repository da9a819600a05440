/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;

import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;

/**
 * Some ended containers: how many, their final sizes, and their sizes integrated over their lives.
 * Resources are numbered as YARN numbers them. Immutable: it is read far more often than it grows.
 */
public final class Work {
  public static final int MEMORY = 0;
  public static final int VCORES = 1;
  public static final int FIRST_CUSTOM = 2;
  public static final Work NONE = new Work(0, new long[0], new ResourceTime());

  private final long containers;
  private final long[] amounts;
  private final ResourceTime time;

  /** The caller must not change the amounts or the time afterwards. */
  Work(long containers, long[] amounts, ResourceTime time) {
    this.containers = containers;
    this.amounts = amounts;
    this.time = time;
  }

  public long containers() {
    return containers;
  }

  public long amount(int resource) {
    return resource < amounts.length ? amounts[resource] : 0;
  }

  public ResourceSeconds seconds(int resource) {
    return time.seconds(resource);
  }

  public Work plus(Work other) {
    if (containers == 0 || other.containers == 0) {
      return containers == 0 ? other : this;
    }
    long[] sum = Arrays.copyOf(amounts, Math.max(amounts.length, other.amounts.length));
    for (int i = 0; i < other.amounts.length; i++) {
      sum[i] = LongMath.saturatedAdd(sum[i], other.amounts[i]);
    }
    ResourceTime both = new ResourceTime();
    both.add(time);
    both.add(other.time);
    return new Work(containers + other.containers, sum, both);
  }
}
