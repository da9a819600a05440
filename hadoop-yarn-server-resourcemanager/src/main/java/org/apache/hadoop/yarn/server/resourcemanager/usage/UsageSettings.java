/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Prices;
import org.apache.hadoop.yarn.server.usage.SettingReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Our settings in yarn-site.xml, checked at start-up. */
public final class UsageSettings {
  public static final String PREFIX = "yarn.resourcemanager.usage.";
  public static final String WINDOW = PREFIX + "window";
  public static final String MAX_PAIRS = PREFIX + "max-queue-pairs";
  public static final String RECENT_PREEMPTIONS = PREFIX + "recent-preemptions";
  public static final String MAX_PROMETHEUS_USERS = PREFIX + "prometheus.max-users";
  public static final String KEEP_DELETED_QUEUES = PREFIX + "keep-deleted-queues";
  public static final String KEEP_IDLE_USERS = PREFIX + "keep-idle-users";

  private static final Logger LOG = LoggerFactory.getLogger(UsageSettings.class);

  private final Duration window;
  private final Duration keepDeletedQueues;
  private final Duration keepIdleUsers;
  private final boolean opportunistic;
  private final int maxPairs;
  private final int recentPreemptions;
  private final int maxPrometheusUsers;
  private final HistorySettings history;
  private final Prices prices;

  UsageSettings(Configuration conf) {
    Set<String> unread = new TreeSet<>();
    conf.getPropsWithPrefix(PREFIX).keySet().forEach(suffix -> unread.add(PREFIX + suffix));
    SettingReader reader = new SettingReader("", key -> {
      unread.remove(key);
      return conf.get(key);
    });
    opportunistic = YarnConfiguration.isOpportunisticContainerAllocationEnabled(conf)
        || YarnConfiguration.isDistSchedulingEnabled(conf);
    window = reader.duration(WINDOW, Duration.ofMinutes(5), "1s", "1d");
    keepDeletedQueues = reader.duration(KEEP_DELETED_QUEUES, Duration.ofMinutes(15), "1s", "365d");
    keepIdleUsers = reader.duration(KEEP_IDLE_USERS, Duration.ofHours(1), "1s", "365d");
    maxPairs = reader.number(MAX_PAIRS, 2000, 0, 1_000_000);
    recentPreemptions = reader.number(RECENT_PREEMPTIONS, 5000, 0, 100_000);
    maxPrometheusUsers = reader.number(MAX_PROMETHEUS_USERS, 1000, 0, 1_000_000);
    history = new HistorySettings(reader);
    prices = Prices.read(reader, new TreeSet<>(unread));
    if (!unread.isEmpty()) {
      // Not fatal: after a roll-back, a later release's keys are still in the file.
      LOG.warn("Ignoring unknown settings {}", unread);
    }
  }

  public HistorySettings history() {
    return history;
  }

  public Prices prices() {
    return prices;
  }

  Duration window() {
    return window;
  }

  Duration keepDeletedQueues() {
    return keepDeletedQueues;
  }

  Duration keepIdleUsers() {
    return keepIdleUsers;
  }

  int maxPairs() {
    return maxPairs;
  }

  int recentPreemptions() {
    return recentPreemptions;
  }

  /** How many pairs of queue and user get series of their own. */
  public int maxPrometheusUsers() {
    return maxPrometheusUsers;
  }

  /** Whether YARN gives out opportunistic containers, the only ones that a NodeManager preempts. */
  public boolean hasOpportunistic() {
    return opportunistic;
  }
}
