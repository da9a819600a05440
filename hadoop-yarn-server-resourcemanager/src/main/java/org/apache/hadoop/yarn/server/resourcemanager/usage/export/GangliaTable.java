/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.math.RoundingMode;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;
import org.apache.hadoop.util.Time;

/**
 * The series to send, with their latest values. The metrics thread writes it, one round for each
 * period; the sending thread only iterates. What a round does not mention is dropped.
 */
final class GangliaTable {
  /** Longer than gmetad's polling interval, or it would miss short bursts altogether. */
  private static final Duration RATE_SPAN = Duration.ofMinutes(1);
  private static final int MISSED_ROUNDS_UNTIL_STALE = 6;

  private final GangliaSettings settings;
  private final Map<String, Map<String, Entry>> groups = new HashMap<>();
  private final Set<GangliaSeries> series = ConcurrentHashMap.newKeySet();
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
      roundTimes[slot(round)] = Time.monotonicNow() - (Time.now() - record.timestamp());
    }
    if (!isWanted(record)) {
      return;
    }
    String group = GangliaNames.group(record);
    Map<String, Entry> entries = groups.computeIfAbsent(group, unused -> new HashMap<>());
    for (AbstractMetric metric : record.metrics()) {
      entries.computeIfAbsent(metric.name(), unused -> new Entry(group, record, metric))
          .update(metric.value());
    }
  }

  void endRound() {
    groups.values().removeIf(entries -> {
      entries.values().removeIf(Entry::dropIfMissed);
      return entries.isEmpty();
    });
    round++;
    roundHasBegun = false;
    lastRoundNanos = System.nanoTime();
  }

  /** None if the metrics system has fallen silent: old values must expire, not look current. */
  Set<GangliaSeries> currentSeries() {
    long silence = System.nanoTime() - lastRoundNanos;
    return silence > settings.period().toNanos() * MISSED_ROUNDS_UNTIL_STALE
        ? Collections.emptySet() : series;
  }

  private boolean isWanted(MetricsRecord record) {
    return (settings.users() || GangliaNames.tag(record, "User") == null)
        && (settings.partitions() || GangliaNames.tag(record, "Partition") == null);
  }

  private int slot(long number) {
    return (int) (number % roundTimes.length);
  }

  /** One metric's series, and its rate's if it has one. */
  private final class Entry {
    private final GangliaSeries level;
    private GangliaSeries rate;
    private CounterSteps steps;
    private long updatedIn;

    Entry(String group, MetricsRecord record, AbstractMetric metric) {
      level = new GangliaSeries(group, metric.name(), GangliaNames.units(metric.name()));
      series.add(level);
      if (GangliaNames.hasRate(record, metric)) {
        rate = new GangliaSeries(
            group, metric.name() + GangliaNames.RATE_SUFFIX, level.units() + "/s");
        steps = new CounterSteps();
        series.add(rate);
      }
    }

    void update(Number value) {
      updatedIn = round;
      level.set(value);
      if (rate != null) {
        steps.add(round, value.longValue(), round - (roundTimes.length - 1));
        long spanMs = roundTimes[slot(round)] - roundTimes[slot(steps.firstRound())];
        if (spanMs > 0) {
          rate.set(steps.riseSinceFirstRound() * 1000.0 / spanMs);
        }
      }
    }

    boolean dropIfMissed() {
      if (updatedIn == round) {
        return false;
      }
      series.remove(level);
      if (rate != null) {
        series.remove(rate);
      }
      return true;
    }
  }
}
