/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;

/**
 * The numbers of one row of history. Resource-time is in milliseconds, so that rolling up is exact.
 * Not thread-safe, and not changed once it is handed on.
 */
public final class Figures {
  /** Allocated in a usage row, and lost in a row of lost work. */
  public static final int MEMORY = 0;
  public static final int VCORES = 1;
  public static final int CONTAINERS = 2;
  public static final int PENDING_MEMORY = 3;
  public static final int PENDING_VCORES = 4;
  public static final int GUARANTEED_MEMORY = 5;
  public static final int GUARANTEED_VCORES = 6;
  public static final int STARVED = 7;
  /** These two are maxima, and all others sums. */
  public static final int PEAK_MEMORY = 8;
  public static final int PEAK_VCORES = 9;
  /** From here on, there is one for each {@link Use}. */
  public static final int FIRST_USE = 10;
  public static final int COLUMNS = 20;

  private final Sums columns = new Sums(COLUMNS);
  private final Histogram firstContainerWaits = new Histogram();
  private final Histogram containerWaits = new Histogram();
  private Map<String, Sums> customResources = Collections.emptyMap();

  public Sums columns() {
    return columns;
  }

  /** By resource name; each has a sum for every {@link Measure}. */
  public Map<String, Sums> customResources() {
    return customResources;
  }

  /** Adds the resource if it is new. */
  public Sums customResource(String name) {
    if (customResources.isEmpty()) {
      customResources = new TreeMap<>();
    }
    return customResources.computeIfAbsent(name, unused -> new Sums(Measure.ALL.size()));
  }

  public Histogram firstContainerWaits() {
    return firstContainerWaits;
  }

  public Histogram containerWaits() {
    return containerWaits;
  }

  public void add(int column, long value) {
    if (isPeak(column)) {
      columns.raise(column, value);
    } else {
      columns.add(column, value);
    }
  }

  /** Adds to memory, vcores and the custom resources, which YARN numbers in that order. */
  public void add(Measure measure, IntToLongFunction byResource, List<String> customNames) {
    for (int resource = 0; resource < Work.FIRST_CUSTOM + customNames.size(); resource++) {
      long value = byResource.applyAsLong(resource);
      if (value != 0 && measure == Measure.PEAK) {
        sumsOf(resource, customNames).raise(numberOf(measure, resource), value);
      } else if (value != 0) {
        sumsOf(resource, customNames).add(numberOf(measure, resource), value);
      }
    }
  }

  /** Adds resource-time that may not fit in a long. */
  public void add(Measure measure, int resource, BigInteger millis, List<String> customNames) {
    if (millis.signum() > 0 && resource < Work.FIRST_CUSTOM + customNames.size()) {
      sumsOf(resource, customNames).add(numberOf(measure, resource), millis);
    }
  }

  /** Adds that portion of each of the other's sums. Maxima are taken whole. */
  public void add(Figures other, Portion portion) {
    for (int column = 0; column < COLUMNS; column++) {
      if (isPeak(column)) {
        columns.raise(column, other.columns.get(column));
      } else {
        columns.add(column, other.columns, portion);
      }
    }
    for (Map.Entry<String, Sums> resource : other.customResources.entrySet()) {
      Sums sums = customResource(resource.getKey());
      for (Measure measure : Measure.ALL) {
        if (measure == Measure.PEAK) {
          sums.raise(measure.number(), resource.getValue().get(measure.number()));
        } else {
          sums.add(measure.number(), resource.getValue(), portion);
        }
      }
    }
    firstContainerWaits.add(other.firstContainerWaits, portion);
    containerWaits.add(other.containerWaits, portion);
  }

  public boolean isEmpty() {
    return columns.isEmpty() && firstContainerWaits.count() == 0 && containerWaits.count() == 0
        && customResources.values().stream().allMatch(Sums::isEmpty);
  }

  public boolean hasLargestLong() {
    return columns.hasLargestLong()
        || customResources.values().stream().anyMatch(Sums::hasLargestLong);
  }

  public void clear() {
    columns.clear();
    customResources = Collections.emptyMap();
    firstContainerWaits.clear();
    containerWaits.clear();
  }

  /** No less than it takes of the heap. */
  public int heapBytes() {
    // A histogram's array may be twice as long as it needs.
    return 400 + 160 * customResources.size()
        + 2 * Long.BYTES * (firstContainerWaits.buckets() + containerWaits.buckets());
  }

  private Sums sumsOf(int resource, List<String> customNames) {
    return resource < Work.FIRST_CUSTOM ? columns
        : customResource(customNames.get(resource - Work.FIRST_CUSTOM));
  }

  private static int numberOf(Measure measure, int resource) {
    return resource < Work.FIRST_CUSTOM ? measure.column(resource) : measure.number();
  }

  private static boolean isPeak(int column) {
    return column == PEAK_MEMORY || column == PEAK_VCORES;
  }
}
