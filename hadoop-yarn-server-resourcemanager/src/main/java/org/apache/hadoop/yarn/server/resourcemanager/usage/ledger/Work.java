/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;

import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;

/**
 * Some ended containers: how many, their final sizes, and their sizes integrated over their lives.
 * Resources are numbered as YARN numbers them. Outside this package it is a read-only copy.
 */
public final class Work {
  public static final int MEMORY = 0;
  public static final int VCORES = 1;
  public static final int FIRST_CUSTOM = 2;

  private static final long[] NONE = {};

  private long containers;
  private long[] amounts = NONE;
  private final ResourceTime time = new ResourceTime();

  public long containers() {
    return containers;
  }

  public long amount(int resource) {
    return resource < amounts.length ? amounts[resource] : 0;
  }

  public ResourceSeconds seconds(int resource) {
    return time.seconds(resource);
  }

  void addContainer(long[] size, ResourceTime lifetime) {
    containers++;
    addAmounts(size);
    time.add(lifetime);
  }

  public Work plus(Work other) {
    Work sum = copy();
    sum.add(other);
    return sum;
  }

  Work copy() {
    Work copy = new Work();
    copy.add(this);
    return copy;
  }

  private void add(Work other) {
    containers += other.containers;
    addAmounts(other.amounts);
    time.add(other.time);
  }

  private void addAmounts(long[] more) {
    if (amounts.length < more.length) {
      amounts = Arrays.copyOf(amounts, more.length);
    }
    for (int i = 0; i < more.length; i++) {
      amounts[i] = LongMath.saturatedAdd(amounts[i], more[i]);
    }
  }
}
