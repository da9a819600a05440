/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Cuts time into buckets by a time zone's calendar. Immutable. */
public final class Grid {
  private static final long DAY_MS = TimeUnit.DAYS.toMillis(1);
  /** A Monday, from which steps of several days are counted. */
  private static final LocalDate FIRST_DAY = LocalDate.of(1970, 1, 5);
  private static final long MONTHS = -1;

  private final ZoneId zone;
  private final long stepMs;

  private Grid(ZoneId zone, long stepMs) {
    this.zone = zone;
    this.stepMs = stepMs;
  }

  /** Whole days are calendar days. Shorter steps start again at each midnight. */
  public static Grid of(Duration step, ZoneId zone) {
    return new Grid(zone, step.toMillis());
  }

  public static Grid months(ZoneId zone) {
    return new Grid(zone, MONTHS);
  }

  /** The start of the instant's bucket. */
  long floor(long instant) {
    LocalDate day = firstDay(instant);
    long start = midnight(day);
    return isWithinADay() ? start + (instant - start) / stepMs * stepMs : start;
  }

  /** The end of the instant's bucket. */
  long next(long instant) {
    LocalDate day = firstDay(instant);
    if (isWithinADay()) {
      return Math.min(floor(instant) + stepMs, midnight(day.plusDays(1)));
    }
    return midnight(stepMs == MONTHS ? day.plusMonths(1) : day.plusDays(stepMs / DAY_MS));
  }

  long ceiling(long instant) {
    return floor(instant) == instant ? instant : next(instant);
  }

  ZoneId zone() {
    return zone;
  }

  /** Whether its days are that zone's, by whatever name: "UTC" is "Z". */
  boolean isIn(ZoneId other) {
    return zone.equals(other) || zone.normalized().getRules().equals(other.normalized().getRules());
  }

  /** A bucket's usual length. */
  Duration step() {
    return stepMs == MONTHS ? Duration.ofDays(31) : Duration.ofMillis(stepMs);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Grid && stepMs == ((Grid) other).stepMs && isIn(((Grid) other).zone);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(stepMs);
  }

  private boolean isWithinADay() {
    return stepMs != MONTHS && stepMs < DAY_MS;
  }

  private LocalDate firstDay(long instant) {
    LocalDate day = Instant.ofEpochMilli(instant).atZone(zone).toLocalDate();
    if (isWithinADay()) {
      return day;
    }
    return stepMs == MONTHS ? day.withDayOfMonth(1)
        : day.minusDays(Math.floorMod(ChronoUnit.DAYS.between(FIRST_DAY, day), stepMs / DAY_MS));
  }

  private long midnight(LocalDate day) {
    return day.atStartOfDay(zone).toInstant().toEpochMilli();
  }
}
