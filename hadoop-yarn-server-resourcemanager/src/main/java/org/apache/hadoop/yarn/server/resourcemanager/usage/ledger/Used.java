/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import org.apache.hadoop.yarn.server.usage.Consumption;

/** A sum for each {@link Use}. Not thread-safe. */
public final class Used {
  /** By {@link Use#number}. A byte is kept as a millisecond is. */
  private final ResourceTime sums = new ResourceTime();

  /** What a container of that size has used, if its figures rose by so much. */
  public static Used of(Consumption rise, long[] size) {
    Used used = new Used();
    Use.ALL.forEach(use -> used.add(use, use.in(rise, size)));
    return used;
  }

  /** What a row of history has. */
  public static Used of(Figures figures) {
    Used used = new Used();
    Use.ALL.forEach(use -> used.sums.add(use.number(), figures.columns().exact(use.column())));
    return used;
  }

  public void add(Use use, long thousandths) {
    sums.addThousandths(use.number(), thousandths);
  }

  public void add(Used more) {
    sums.add(more.sums);
  }

  /** In seconds, or in bytes. Null if no container reported it. */
  public Number get(Use use) {
    if (raw(use.measure()) == 0 && raw(use) == 0) {
      return null;
    }
    return use.isBytes() ? (Number) raw(use) : seconds(use);
  }

  /** Used over given, of the containers that reported; null if none did. */
  public Double efficiency(Use use) {
    double given = seconds(use.measure()).doubleValue();
    return given == 0 ? null : seconds(use).doubleValue() / given;
  }

  /** The part of an allocation that {@link #efficiency} speaks for; null if there is none. */
  public Double coverage(Use use, Number allocatedSeconds) {
    // A killed container is measured for a moment after the scheduler has freed it.
    return allocatedSeconds.doubleValue() == 0 ? null
        : Math.min(1, seconds(use.measure()).doubleValue() / allocatedSeconds.doubleValue());
  }

  /** In seconds: given and not used. It is negative if more was used. */
  public double idle(Use use) {
    return seconds(use.measure()).doubleValue() - seconds(use).doubleValue();
  }

  /** In milliseconds, or in bytes. */
  long raw(Use use) {
    return seconds(use).millis();
  }

  private ResourceSeconds seconds(Use use) {
    return sums.seconds(use.number());
  }
}
