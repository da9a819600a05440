/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;

/** What history keeps of every resource. */
public enum Measure {
  /** Allocated in a usage row, and lost in a row of lost work. */
  AMOUNT(0, Figures.MEMORY),
  PENDING(1, Figures.PENDING_MEMORY),
  GUARANTEED(2, Figures.GUARANTEED_MEMORY),
  /** The most that was held at once. The others are sums of resource-milliseconds. */
  PEAK(3, Figures.PEAK_MEMORY);

  public static final ImmutableList<Measure> ALL = ImmutableList.copyOf(values());

  private final int number;
  private final int memoryColumn;

  Measure(int number, int memoryColumn) {
    this.number = number;
    this.memoryColumn = memoryColumn;
  }

  /** Its place among the sums of a custom resource. */
  public int number() {
    return number;
  }

  /** Its column in {@link Figures} for memory or vcores, which YARN numbers 0 and 1. */
  public int column(int resource) {
    return memoryColumn + resource;
  }
}
