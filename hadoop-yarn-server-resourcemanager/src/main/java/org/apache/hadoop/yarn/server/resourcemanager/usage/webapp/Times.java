/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Grid;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** Times and steps as people type them. Those without an offset are in the history's time zone. */
final class Times {
  static final String ALLOWED = "a month (2026-12), a day (2026-12-01), an ISO time"
      + " (2026-12-01T08:00, with or without an offset), milliseconds since the epoch, now, or a"
      + " time ago (-7d), from 1971 on";

  private static final Pattern DATE =
      Pattern.compile("(\\d{4})(?:[-/.](\\d{1,2})(?:[-/.](\\d{1,2}))?)?");
  private static final long EARLIEST = Instant.parse("1971-01-01T00:00:00Z").toEpochMilli();
  private static final long LATEST = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

  private final ZoneId zone;
  private final long now;

  Times(ZoneId zone, long now) {
    this.zone = zone;
    this.now = now;
  }

  /** What the text names: a year, a month or a day, or else an instant. Null if it is no time. */
  Range<Long> parse(String typed) {
    String text = typed.toUpperCase(Locale.ROOT);
    Matcher date = DATE.matcher(text);
    Range<Long> named = date.matches() ? period(date) : Range.singleton(instant(text));
    return named.lowerEndpoint() >= EARLIEST && named.upperEndpoint() <= LATEST ? named : null;
  }

  /** Null unless it is "month", whole days, or a multiple of the finest step below a day. */
  Grid step(String typed, Duration finest) {
    String text = typed.toLowerCase(Locale.ROOT);
    if (text.matches("(1 *)?(mo|months?)|monthly")) {
      return Grid.months(zone);
    }
    Duration step =
        SettingReader.parseDuration(text.matches("[a-z]+") ? "1" + text : text, "1s", "366d");
    Duration unit = step != null && step.toDays() > 0 ? Duration.ofDays(1) : finest;
    return step != null && step.toMillis() % unit.toMillis() == 0 ? Grid.of(step, zone) : null;
  }

  private Range<Long> period(Matcher date) {
    LocalDate first = LocalDate.of(Integer.parseInt(date.group(1)),
        Integer.parseInt(Objects.toString(date.group(2), "1")),
        Integer.parseInt(Objects.toString(date.group(3), "1")));
    LocalDate end = date.group(3) != null ? first.plusDays(1)
        : date.group(2) != null ? first.plusMonths(1) : first.plusYears(1);
    return Range.closedOpen(first.atStartOfDay(zone).toInstant().toEpochMilli(),
        end.atStartOfDay(zone).toInstant().toEpochMilli());
  }

  private long instant(String text) {
    if (text.equals("NOW")) {
      return now;
    } else if (text.matches("\\d{1,15}")) {
      // Seconds since the epoch would be in 1970, and are refused as too early.
      return Long.parseLong(text);
    } else if (text.matches("(NOW *)?-.*")) {
      Duration ago =
          SettingReader.parseDuration(text.substring(text.indexOf('-') + 1), "0s", "36500d");
      return ago == null ? 0 : now - ago.toMillis();
    }
    // In a URL, an offset's "+" that was not escaped arrives as a space.
    TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
        text.replaceFirst("^(\\S{10}) ", "$1T").replace(' ', '+'),
        ZonedDateTime::from, LocalDateTime::from);
    return (time instanceof LocalDateTime ? ((LocalDateTime) time).atZone(zone)
        : (ZonedDateTime) time).toInstant().toEpochMilli();
  }
}
