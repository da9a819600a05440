/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;

import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Our settings in yarn-site.xml, checked at start-up. */
public final class UsageSettings {
  public static final String PREFIX = "yarn.resourcemanager.usage.";
  public static final String WINDOW = PREFIX + "window";
  public static final Duration DEFAULT_WINDOW = Duration.ofMinutes(5);

  private static final Logger LOG = LoggerFactory.getLogger(UsageSettings.class);

  private final Duration window;

  UsageSettings(Configuration conf) {
    Set<String> unread = new TreeSet<>();
    conf.getPropsWithPrefix(PREFIX).keySet().forEach(suffix -> unread.add(PREFIX + suffix));
    SettingReader reader = new SettingReader("", key -> {
      unread.remove(key);
      return conf.get(key);
    });
    window = reader.duration(WINDOW, DEFAULT_WINDOW, "1s", "1d");
    if (!unread.isEmpty()) {
      // Not fatal: after a roll-back, a later release's keys are still in the file.
      LOG.warn("Ignoring unknown settings {}", unread);
    }
  }

  Duration window() {
    return window;
  }
}
