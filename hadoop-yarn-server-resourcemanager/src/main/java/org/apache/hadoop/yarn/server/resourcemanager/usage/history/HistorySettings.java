/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageSettings;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** History's settings in yarn-site.xml. Immutable. */
public final class HistorySettings {
  private static final String PREFIX = UsageSettings.PREFIX + "history.";
  public static final String ENABLED = PREFIX + "enabled";
  public static final String DIRECTORY = PREFIX + "directory";
  public static final String UMASK = PREFIX + "umask";
  public static final String TIME_ZONE = PREFIX + "time-zone";
  public static final String FLUSH_INTERVAL = PREFIX + "flush-interval";
  public static final String FINE_STEP = PREFIX + "fine-step";
  public static final String KEEP_FINE = PREFIX + "keep-fine";
  public static final String KEEP_HOURLY = PREFIX + "keep-hourly";
  public static final String KEEP_DAILY = PREFIX + "keep-daily";

  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);
  private static final String LONGEST = "365000d";

  private final boolean enabled;
  private final org.apache.hadoop.fs.Path directory;
  private final String umask;
  private final ZoneId zone;
  private final Duration flushInterval;
  private final Duration fineStep;
  private final Map<Tier, Duration> retention = new EnumMap<>(Tier.class);

  public HistorySettings(SettingReader reader) {
    enabled = reader.flag(ENABLED, true);
    directory = reader.read(DIRECTORY, null, "a path or a file system's URI",
        org.apache.hadoop.fs.Path::new);
    umask = reader.read(UMASK, "077", "three octal digits that start with 0, such as 027",
        text -> text.matches("0?0[0-7]{2}") ? text : null);
    zone = reader.read(TIME_ZONE, ZoneOffset.UTC, "a time zone, such as Europe/Paris or +05:30",
        text -> ZoneId.of(ZoneId.getAvailableZoneIds().stream()
            .filter(text.replace(' ', '_')::equalsIgnoreCase).findAny().orElse(text)));
    flushInterval = reader.duration(FLUSH_INTERVAL, Duration.ofMinutes(1), "1s", "1m");
    fineStep = reader.read(FINE_STEP, Duration.ofMinutes(5),
        "a duration from 1s to 5m that divides an hour", text -> {
          Duration step = SettingReader.parseDuration(text, "1s", "5m");
          return step != null && HOUR.toMillis() % step.toMillis() == 0 ? step : null;
        });
    retention.put(Tier.FINE, reader.duration(KEEP_FINE, Duration.ofDays(2), "1h", "31d"));
    retention.put(Tier.HOURLY, reader.duration(KEEP_HOURLY, Duration.ofDays(90), "1d", LONGEST));
    retention.put(Tier.DAILY, reader.read(KEEP_DAILY, Duration.ofDays(365_000),
        "forever, or a duration of 31d or more", text -> SettingReader.parseDuration(
            text.replace(" ", "").equalsIgnoreCase("forever") ? LONGEST : text, "31d", LONGEST)));
    if (retention.get(Tier.DAILY).compareTo(retention.get(Tier.HOURLY)) < 0
        || retention.get(Tier.HOURLY).compareTo(retention.get(Tier.FINE)) < 0) {
      throw new IllegalArgumentException(KEEP_FINE + ", " + KEEP_HOURLY + " and " + KEEP_DAILY
          + " are " + retention.values().stream().map(kept -> kept.toHours() + "h")
              .collect(Collectors.joining(", ")) + ", but none may be shorter than the one before");
    }
  }

  public boolean isEnabled() {
    return enabled;
  }

  public ZoneId zone() {
    return zone;
  }

  public Duration fineStep() {
    return fineStep;
  }

  /** Null for the default. */
  org.apache.hadoop.fs.Path directory() {
    return directory;
  }

  String umask() {
    return umask;
  }

  Grid flushes() {
    return Grid.of(flushInterval, zone);
  }

  long keptMs(Tier tier) {
    return retention.get(tier == Tier.MONTHLY ? Tier.DAILY : tier).toMillis();
  }

  /** What one row of the tier spans. */
  Grid rows(Tier tier) {
    switch (tier) {
      case MONTHLY:
        return Grid.months(zone);
      case DAILY:
        return Grid.of(DAY, zone);
      case HOURLY:
        return Grid.of(HOUR, zone);
      default:
        return Grid.of(fineStep, zone);
    }
  }

  /** What one file of the tier spans. */
  Grid files(Tier tier) {
    return tier.compareTo(Tier.DAILY) >= 0 ? Grid.months(zone)
        : Grid.of(tier == Tier.FINE ? HOUR : DAY, zone);
  }
}
