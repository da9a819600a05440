/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.time.Duration;

import org.apache.commons.configuration2.SubsetConfiguration;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** The Ganglia sink's own settings in hadoop-metrics2.properties. Immutable. */
final class GangliaSettings {
  private static final int DEFAULT_PERIOD_SECONDS = 10;
  private static final int REFRESHES_BEFORE_EXPIRY = 3;

  private final boolean users;
  private final boolean partitions;
  private final int packetsPerSecond;
  private final Duration refresh;
  private final Duration period;

  GangliaSettings(SubsetConfiguration conf) {
    SettingReader reader = new SettingReader("The Ganglia sink's ", conf::getString);
    users = reader.flag("users");
    partitions = reader.flag("partitions");
    packetsPerSecond = reader.number("packets-per-second", 4000, 1, 1_000_000);
    refresh = reader.duration("refresh", Duration.ofMinutes(3), "1s", "1h");
    period = Duration.ofSeconds(reader.number("period", DEFAULT_PERIOD_SECONDS, 1, 86_400));
  }

  boolean users() {
    return users;
  }

  boolean partitions() {
    return partitions;
  }

  int packetsPerSecond() {
    return packetsPerSecond;
  }

  /** How often a series is sent in full, changed or not, for a gmond that has restarted. */
  Duration refresh() {
    return refresh;
  }

  /** How long gmond keeps a series that is no longer sent. */
  Duration expiry() {
    return refresh.multipliedBy(REFRESHES_BEFORE_EXPIRY);
  }

  /** How often the metrics system gives us values. */
  Duration period() {
    return period;
  }
}
