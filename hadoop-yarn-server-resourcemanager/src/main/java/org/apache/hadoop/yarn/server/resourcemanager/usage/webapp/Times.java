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
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Grid;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** Times and steps as people type them. Those without an offset are in the history's time zone. */
final class Times {
  static final String ALLOWED = "a month (2026-12), a day (2026-12-01), an ISO time"
      + " (2026-12-01T08:00, with or without an offset), milliseconds since the epoch, now, or a"
      + " time ago (-30min, -7d, -1mo, -1y), from 1971 on";

  private static final Pattern DATE =
      Pattern.compile("(\\d{4})(?:[-/.](\\d{1,2})(?:[-/.](\\d{1,2}))?)?");
  private static final Pattern BASIC_DATE = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");
  private static final Pattern AGO = Pattern.compile("(?i)(?:now *)?- *(.*)");
  private static final Pattern MONTHS_OR_YEARS =
      Pattern.compile("(?i)(\\d{1,4}) *(?:(mo|mons?|months?)|y|yrs?|years?)");
  private static final Map<String, String> ADVERBS =
      ImmutableMap.of("hourly", "1h", "daily", "1d", "weekly", "1w", "monthly", "1mo");
  private static final long EARLIEST = Instant.parse("1971-01-01T00:00:00Z").toEpochMilli();
  private static final long LATEST = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

  private final ZoneId zone;
  private final long now;

  Times(ZoneId zone, long now) {
    this.zone = zone;
    this.now = now;
  }

  /** What the text names: a year, a month or a day, or else an instant. Null if it is no time. */
  Range<Long> parse(String text) {
    Matcher date = (BASIC_DATE.matcher(text).matches() ? BASIC_DATE : DATE).matcher(text);
    Range<Long> named = date.matches() ? period(date) : Range.singleton(instant(text));
    return named.lowerEndpoint() >= EARLIEST && named.upperEndpoint() <= LATEST ? named : null;
  }

  /** Null unless it is "month", whole days, or a multiple of the finest step below a day. */
  Grid step(String typed, Duration finest) {
    String text = ADVERBS.getOrDefault(typed.toLowerCase(Locale.ROOT),
        typed.matches("[a-zA-Z]+") ? "1" + typed : typed);
    if (text.matches("(?i)1 *(mo|mon|months?)")) {
      return Grid.months(zone);
    }
    Duration step = SettingReader.parseDuration(text, "1s", "366d");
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
    Matcher ago = AGO.matcher(text);
    if (text.equalsIgnoreCase("now")) {
      return now;
    } else if (text.matches("\\d{1,15}")) {
      // Seconds since the epoch would be in 1970, and are refused as too early.
      return Long.parseLong(text);
    }
    return ago.matches() ? ago(ago.group(1)) : iso(text).toInstant().toEpochMilli();
  }

  /** Months and years are the calendar's. A span that is no span gives a time that is too early. */
  private long ago(String span) {
    Matcher calendar = MONTHS_OR_YEARS.matcher(span);
    if (calendar.matches()) {
      long months = Long.parseLong(calendar.group(1)) * (calendar.group(2) == null ? 12 : 1);
      return Instant.ofEpochMilli(now).atZone(zone).minusMonths(months).toInstant().toEpochMilli();
    }
    Duration duration = SettingReader.parseDuration(span, "0s", "36500d");
    return duration == null ? 0 : now - duration.toMillis();
  }

  private ZonedDateTime iso(String typed) {
    String text = typed.replaceFirst("^(\\S{10}) ", "$1T").replaceFirst("(?i) ?(UTC|GMT)$", "Z")
        // In a URL, an offset's "+" that was not escaped arrives as a space.
        .replaceFirst(" {1,2}(\\d)", "+$1").replaceFirst(" ([-+])", "$1")
        .replaceFirst("(:[\\d.]+[-+]\\d\\d)$", "$1:00")
        .replaceFirst("([-+]\\d\\d)(\\d\\d)$", "$1:$2");
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(text, ZonedDateTime::from, LocalDateTime::from);
    if (time instanceof ZonedDateTime) {
      return (ZonedDateTime) time;
    }
    int meanings = zone.getRules().getValidOffsets((LocalDateTime) time).size();
    if (meanings != 1) {
      throw new SettingReader.Unclear(
          zone + (meanings == 0 ? " skips that time" : " has that time twice, so give an offset"));
    }
    return ((LocalDateTime) time).atZone(zone);
  }
}
