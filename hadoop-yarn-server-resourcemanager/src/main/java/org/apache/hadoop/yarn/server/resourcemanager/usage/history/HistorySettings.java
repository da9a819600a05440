/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.File;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.thirdparty.com.google.common.net.PercentEscaper;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageSettings;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** History's settings in yarn-site.xml. Immutable. */
public final class HistorySettings {
  private static final String PREFIX = UsageSettings.PREFIX + "history.";
  public static final String ENABLED = PREFIX + "enabled";
  public static final String DIRECTORY = PREFIX + "directory";
  public static final String SPOOL = PREFIX + "spool-directory";
  public static final String UMASK = PREFIX + "umask";
  public static final String TIME_ZONE = PREFIX + "time-zone";
  public static final String FLUSH_INTERVAL = PREFIX + "flush-interval";
  public static final String FINE_STEP = PREFIX + "fine-step";
  public static final String KEEP_FINE = PREFIX + "keep-fine";
  public static final String KEEP_HOURLY = PREFIX + "keep-hourly";
  public static final String KEEP_DAILY = PREFIX + "keep-daily";

  private static final String TEMPORARY = "hadoop.tmp.dir";
  private static final String USER = System.getProperty("user.name");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);
  private static final String LONGEST = "365000d";

  private final boolean enabled;
  private final Path directory;
  private final Path spool;
  private final String umask;
  private final long nodeExpiryMs;
  private final ZoneId zone;
  private final Duration flushInterval;
  private final Duration fineStep;
  private final Map<Tier, Duration> retention = new EnumMap<>(Tier.class);

  public HistorySettings(SettingReader reader) {
    enabled = reader.flag(ENABLED, true);
    directory = reader.read(DIRECTORY, null, "a path or a file system's URI", Path::new);
    spool = reader.read(SPOOL, null, "a path on the local disk", text -> {
      Path path = new Path(text);
      return Objects.toString(path.toUri().getScheme(), "file").equals("file") ? path : null;
    });
    nodeExpiryMs = reader.read(YarnConfiguration.RM_NM_EXPIRY_INTERVAL_MS,
        (long) YarnConfiguration.DEFAULT_RM_NM_EXPIRY_INTERVAL_MS, "milliseconds", Long::decode);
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

  /** As a folder's name; null if the cluster has none. */
  static String clusterId(Configuration conf) {
    String id = conf.getTrimmed(YarnConfiguration.RM_CLUSTER_ID, "");
    return id.isEmpty() ? null : new PercentEscaper("-_", false).escape(id);
  }

  Path directory() {
    return directory != null ? directory : unlessTested(new Path("yarn-usage"));
  }

  /** Where history would be, for messages while the store cannot even be opened. */
  String describeStore(Configuration conf) {
    return directory() + "/" + Objects.toString(clusterId(conf), ClusterFolder.DEFAULT)
        + (directory().isAbsolute() ? "" : " in the home directory on "
            + conf.get(CommonConfigurationKeysPublic.FS_DEFAULT_NAME_KEY));
  }

  java.nio.file.Path spool(Configuration conf) {
    // A reboot may clear /tmp, but not /var/tmp.
    Path path = isSpoolShared(conf) ? unlessTested(new Path("/var/tmp/yarn-usage-spool-" + USER))
        : spool != null ? spool : new Path(conf.getTrimmed(TEMPORARY), "yarn-usage-spool");
    return Paths.get(path.toUri().getPath()).toAbsolutePath();
  }

  /** Whether the cluster's settings give it no local directory of its own. */
  boolean isSpoolShared(Configuration conf) {
    String usual = "/tmp/hadoop-" + USER;
    return spool == null && conf.getTrimmed(TEMPORARY, usual).equals(usual);
  }

  /** By then, every node has registered with a new ResourceManager, or counts as lost. */
  long nodeExpiryMs() {
    return nodeExpiryMs;
  }

  String umask() {
    return umask;
  }

  Grid flushes() {
    return Grid.of(flushInterval, zone);
  }

  long keptMs(Tier tier) {
    return retention.getOrDefault(tier, retention.get(Tier.DAILY)).toMillis();
  }

  Grid fineRows() {
    return rows(Tier.FINE, zone);
  }

  /** What one row of the tier spans. */
  Grid rows(Tier tier, ZoneId rowsZone) {
    return tier == Tier.FINE ? Grid.of(fineStep, rowsZone) : files(tier, rowsZone);
  }

  /** What one file of the tier spans. */
  Grid files(Tier tier, ZoneId rowsZone) {
    return tier == Tier.MONTHLY ? Grid.months(rowsZone)
        : Grid.of(tier == Tier.DAILY ? DAY : HOUR, rowsZone);
  }

  /** Hadoop's own build sets that property for every test, and no test may write to a real home. */
  private static Path unlessTested(Path usual) {
    String testData = System.getProperty("test.build.data");
    return testData == null ? usual
        : new Path(new File(testData, usual.getName()).getAbsoluteFile().toURI());
  }
}
