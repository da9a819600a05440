/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageSettings;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Measure;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Sums;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** What an hour of each resource costs, in whatever currency the operator thinks in. Immutable. */
public final class Prices {
  public static final String PREFIX = UsageSettings.PREFIX + "price.";
  public static final String MEMORY = PREFIX + "memory-gb-hour";
  public static final String VCORE = PREFIX + "vcore-hour";
  static final Prices NONE = new Prices(Collections.emptyMap());

  private static final BigDecimal MB_PER_GB = BigDecimal.valueOf(1024);

  /** Those above zero, by their setting's key. */
  private final Map<String, BigDecimal> perHour = new TreeMap<>();

  private Prices(Map<String, BigDecimal> byKey) {
    byKey.forEach((key, price) -> perHour.put(key, price.stripTrailingZeros()));
    perHour.values().removeIf(price -> price.signum() == 0);
  }

  /** A key under {@link #PREFIX} that is no price would leave a resource off the bill. */
  public static Prices read(SettingReader reader, Set<String> keysSet) {
    Map<String, BigDecimal> prices = new LinkedHashMap<>();
    Stream.concat(Stream.of(MEMORY, VCORE), CustomResources.names().stream().map(Prices::keyOf))
        .forEach(key -> prices.put(key, reader.read(key, BigDecimal.ZERO,
            "a number with a point for decimals and no currency, such as 0.05",
            text -> text.matches("\\+?(\\d{1,12}\\.?\\d{0,18}|\\.\\d{1,18})([eE]-?\\d{1,2})?")
                ? new BigDecimal(text) : null)));
    for (String key : keysSet) {
      if (key.startsWith(PREFIX) && !prices.containsKey(key)) {
        throw new IllegalArgumentException(key + " is set, but the prices are " + prices.keySet());
      }
    }
    return new Prices(prices);
  }

  /** Reads what {@link #toString} wrote, such as "memory-gb-hour=0.5,vcore-hour=2". */
  static Prices parse(String text) {
    Map<String, BigDecimal> prices = new HashMap<>();
    Splitter.on(',').omitEmptyStrings().withKeyValueSeparator('=').split(text)
        .forEach((name, price) -> prices.put(PREFIX + name, new BigDecimal(price)));
    return new Prices(prices);
  }

  boolean areSet() {
    return !perHour.isEmpty();
  }

  /** The cost of the figures' resource-time, times the milliseconds of an hour. */
  BigDecimal timesMillis(Figures figures) {
    BigDecimal sum = times(MEMORY, figures.columns(), Figures.MEMORY).divide(MB_PER_GB)
        .add(times(VCORE, figures.columns(), Figures.VCORES));
    for (Map.Entry<String, Sums> resource : figures.customResources().entrySet()) {
      sum = sum.add(times(keyOf(resource.getKey()), resource.getValue(), Measure.AMOUNT.number()));
    }
    return sum;
  }

  @Override
  public boolean equals(Object other) {
    return this == other || (other instanceof Prices && perHour.equals(((Prices) other).perHour));
  }

  @Override
  public int hashCode() {
    return perHour.hashCode();
  }

  @Override
  public String toString() {
    return perHour.entrySet().stream()
        .map(price -> price.getKey().substring(PREFIX.length()) + "="
            + price.getValue().toPlainString()).collect(Collectors.joining(","));
  }

  private BigDecimal times(String key, Sums sums, int number) {
    return perHour.getOrDefault(key, BigDecimal.ZERO).multiply(new BigDecimal(sums.exact(number)));
  }

  private static String keyOf(String customResource) {
    return PREFIX + customResource + "-hour";
  }
}
