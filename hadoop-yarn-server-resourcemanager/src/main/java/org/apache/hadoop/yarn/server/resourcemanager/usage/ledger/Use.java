/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;

/**
 * The sums of what containers really used. Each has its measure beside it, which is what the same
 * containers were given in the same time, or just that time. Where that is 0, nothing is known.
 */
public enum Use {
  MEMORY_MEASURED_MB_MS(Figure.MEMORY_MB_MS, null),
  MEMORY_MB_MS(Figure.MEMORY_MB_MS, MEMORY_MEASURED_MB_MS),
  VCORE_MEASURED_MS(Figure.CPU_MS, null),
  CPU_MS(Figure.CPU_MS, VCORE_MEASURED_MS),
  DISK_MEASURED_MS(Figure.DISK_READ_BYTES, null),
  DISK_READ_BYTES(Figure.DISK_READ_BYTES, DISK_MEASURED_MS),
  DISK_WRITE_BYTES(Figure.DISK_WRITE_BYTES, DISK_MEASURED_MS),
  NETWORK_MEASURED_MS(Figure.NETWORK_READ_BYTES, null),
  NETWORK_READ_BYTES(Figure.NETWORK_READ_BYTES, NETWORK_MEASURED_MS),
  NETWORK_WRITE_BYTES(Figure.NETWORK_WRITE_BYTES, NETWORK_MEASURED_MS);

  public static final ImmutableList<Use> ALL = ImmutableList.copyOf(values());

  private final Figure figure;
  private final Use measure;

  Use(Figure figure, Use measure) {
    this.figure = figure;
    this.measure = measure == null ? this : measure;
  }

  @SuppressWarnings("EnumOrdinal") // the order is that of the files
  int number() {
    return ordinal();
  }

  /** Its column in {@link Figures}. */
  int column() {
    return Figures.FIRST_USE + number();
  }

  /** Its part of a container's rise, at that size. */
  long in(Consumption rise, long[] size) {
    if (!rise.has(figure)) {
      return 0;
    } else if (measure != this) {
      return rise.get(figure);
    }
    long each = this == MEMORY_MEASURED_MB_MS ? size[Work.MEMORY]
        : this == VCORE_MEASURED_MS ? size[Work.VCORES] : 1;
    return LongMath.saturatedMultiply(each, rise.get(Figure.MEASURED_MS));
  }

  Use measure() {
    return measure;
  }

  boolean isBytes() {
    return measure == DISK_MEASURED_MS || measure == NETWORK_MEASURED_MS;
  }
}
