/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;

import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;

/**
 * The numbers of one row of history. Resource-time is in milliseconds, so that rolling up is exact;
 * a day of a petabyte fits. Not thread-safe, and not changed once it is handed on.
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

  private final long[] values = new long[COLUMNS];
  private final Map<String, Long> customResources = new TreeMap<>();
  private final Histogram firstContainerWaits = new Histogram();
  private final Histogram containerWaits = new Histogram();

  public long get(int column) {
    return values[column];
  }

  public void add(int column, long value) {
    values[column] = isPeak(column)
        ? Math.max(values[column], value) : LongMath.saturatedAdd(values[column], value);
  }

  /** As {@link #MEMORY}, by resource name. */
  public Map<String, Long> customResources() {
    return customResources;
  }

  public Histogram firstContainerWaits() {
    return firstContainerWaits;
  }

  public Histogram containerWaits() {
    return containerWaits;
  }

  /** Adds to memory, vcores and the custom resources, which YARN numbers in that order. */
  public void addResources(IntToLongFunction millis, List<String> customNames) {
    add(MEMORY, millis.applyAsLong(Work.MEMORY));
    add(VCORES, millis.applyAsLong(Work.VCORES));
    for (int i = 0; i < customNames.size(); i++) {
      addCustom(customNames.get(i), millis.applyAsLong(Work.FIRST_CUSTOM + i));
    }
  }

  /** Adds what {@code part} makes of each of the other's sums. Maxima are taken whole. */
  public void add(Figures other, LongUnaryOperator part) {
    for (int column = 0; column < COLUMNS; column++) {
      long value = other.values[column];
      add(column, value == 0 || isPeak(column) ? value : part.applyAsLong(value));
    }
    other.customResources.forEach((name, value) -> addCustom(name, part.applyAsLong(value)));
    firstContainerWaits.add(other.firstContainerWaits, part);
    containerWaits.add(other.containerWaits, part);
  }

  public boolean isEmpty() {
    return Arrays.stream(values).allMatch(value -> value == 0) && customResources.isEmpty()
        && firstContainerWaits.count() == 0 && containerWaits.count() == 0;
  }

  public void clear() {
    Arrays.fill(values, 0);
    customResources.clear();
    firstContainerWaits.clear();
    containerWaits.clear();
  }

  private static boolean isPeak(int column) {
    return column == PEAK_MEMORY || column == PEAK_VCORES;
  }

  private void addCustom(String name, long value) {
    if (value != 0) {
      customResources.merge(name, value, LongMath::saturatedAdd);
    }
  }
}
