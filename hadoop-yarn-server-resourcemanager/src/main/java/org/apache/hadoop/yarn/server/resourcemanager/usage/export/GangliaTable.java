/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.math.RoundingMode;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.thirdparty.com.google.common.collect.MapMaker;
import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;
import org.apache.hadoop.util.Time;

/**
 * The series to send, with their latest values. The metrics thread writes it, one round for each
 * period; the sending thread only takes what is due. What a round does not mention is dropped.
 */
final class GangliaTable {
  /** Longer than gmetad's polling interval, or it would miss short bursts altogether. */
  private static final Duration RATE_SPAN = Duration.ofMinutes(1);
  private static final int MISSED_ROUNDS_UNTIL_STALE = 6;

  private final GangliaSettings settings;
  private final Map<String, GangliaGroup> groups = new ConcurrentHashMap<>();
  /** Weak, since some records put a user's name into a metric's. */
  private final Map<String, GangliaColumn> columns = new MapMaker().weakValues().makeMap();
  /** Monotonic milliseconds of the last rounds, as a ring. */
  private final long[] roundTimes;
  private long round;
  private boolean roundHasBegun;
  private volatile long lastRoundNanos = System.nanoTime();

  GangliaTable(GangliaSettings settings) {
    this.settings = settings;
    roundTimes = new long[1 + (int) LongMath.divide(
        RATE_SPAN.getSeconds(), settings.period().getSeconds(), RoundingMode.CEILING)];
  }

  void put(MetricsRecord record) {
    if (!roundHasBegun) {
      roundHasBegun = true;
      // The record's stamp is wall time, so only its age is used.
      roundTimes[(int) (round % roundTimes.length)] =
          Time.monotonicNow() - (Time.now() - record.timestamp());
    }
    if (isWanted(record)) {
      groups.computeIfAbsent(GangliaNames.group(record), GangliaGroup::new)
          .put(record, name ->
              columns.computeIfAbsent(name, GangliaColumn::new), round, roundTimes);
    }
  }

  void endRound() {
    groups.values().removeIf(group -> group.dropMissed(round));
    round++;
    roundHasBegun = false;
    lastRoundNanos = System.nanoTime();
  }

  /** None if the metrics system has fallen silent: old values must expire, not look current. */
  Collection<GangliaGroup> currentGroups() {
    long silence = System.nanoTime() - lastRoundNanos;
    return silence > settings.period().toNanos() * MISSED_ROUNDS_UNTIL_STALE
        ? Collections.emptySet() : groups.values();
  }

  private boolean isWanted(MetricsRecord record) {
    return (settings.users() || GangliaNames.tag(record, "User") == null)
        && (settings.partitions() || GangliaNames.tag(record, "Partition") == null);
  }
}
