/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageSettings;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** What an hour of each resource costs, in whatever currency the operator thinks in. Immutable. */
public final class Prices {
  public static final String PREFIX = UsageSettings.PREFIX + "price.";
  public static final String MEMORY = PREFIX + "memory-gb-hour";
  public static final String VCORE = PREFIX + "vcore-hour";

  private static final BigDecimal MB_PER_GB = BigDecimal.valueOf(1024);
  private static final BigDecimal SECONDS_PER_HOUR = BigDecimal.valueOf(3600);
  private static final int DECIMALS = 6;

  private final BigDecimal memoryMb;
  private final BigDecimal vcore;
  private final Map<String, BigDecimal> custom = new HashMap<>();

  /** A key under {@link #PREFIX} that is no price would leave a resource off the bill. */
  public Prices(SettingReader reader, Set<String> keysSet) {
    Set<String> allowed = new LinkedHashSet<>(Arrays.asList(MEMORY, VCORE));
    memoryMb = price(reader, MEMORY).divide(MB_PER_GB);
    vcore = price(reader, VCORE);
    for (String resource : CustomResources.names()) {
      allowed.add(PREFIX + resource + "-hour");
      custom.put(resource, price(reader, PREFIX + resource + "-hour"));
    }
    for (String key : keysSet) {
      if (key.startsWith(PREFIX) && !allowed.contains(key)) {
        throw new IllegalArgumentException(key + " is set, but the prices are " + allowed);
      }
    }
  }

  private static BigDecimal price(SettingReader reader, String key) {
    return reader.read(key, BigDecimal.ZERO,
        "a number with a point for decimals and no currency, such as 0.05",
        text -> text.matches("\\+?(\\d{1,12}\\.?\\d{0,18}|\\.\\d{1,18})([eE]-?\\d{1,2})?")
            ? new BigDecimal(text) : null);
  }

  public boolean areSet() {
    return memoryMb.signum() > 0 || vcore.signum() > 0
        || custom.values().stream().anyMatch(price -> price.signum() > 0);
  }

  /** The cost of the row's resource-time of those kinds. */
  public BigDecimal cost(ReportRow row, String... kinds) {
    BigDecimal sum = BigDecimal.ZERO;
    for (String kind : kinds) {
      sum = sum.add(memoryMb.multiply(row.seconds(kind, Figures.MEMORY).exact()))
          .add(vcore.multiply(row.seconds(kind, Figures.VCORES).exact()));
      for (Map.Entry<String, BigDecimal> price : custom.entrySet()) {
        sum = sum.add(price.getValue().multiply(row.seconds(kind, price.getKey()).exact()));
      }
    }
    return sum.divide(SECONDS_PER_HOUR, DECIMALS, RoundingMode.HALF_UP);
  }
}
