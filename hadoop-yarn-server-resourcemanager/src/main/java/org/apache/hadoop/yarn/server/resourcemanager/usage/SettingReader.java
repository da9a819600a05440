/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hadoop.thirdparty.com.google.common.primitives.Ints;

/** Parses settings as people type them. A bad one is named, with its value and what is allowed. */
public final class SettingReader {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) *([a-z]+)");
  private static final Map<String, ChronoUnit> UNITS = ImmutableMap.of(
      "ms|millis|milliseconds?", ChronoUnit.MILLIS,
      "s|secs?|seconds?", ChronoUnit.SECONDS,
      "m|mins?|minutes?", ChronoUnit.MINUTES,
      "h|hrs?|hours?", ChronoUnit.HOURS,
      "d|days?", ChronoUnit.DAYS);

  private final String prefix;
  private final UnaryOperator<String> source;

  /**
   * Reads from any kind of configuration.
   *
   * @param prefix what stands before a key in the user's file, for messages
   * @param source gives a key's value, or null
   */
  public SettingReader(String prefix, UnaryOperator<String> source) {
    this.prefix = prefix;
    this.source = source;
  }

  /** A bare number is refused, since Hadoop means seconds by one here and milliseconds there. */
  public Duration duration(String key, Duration fallback, String min, String max) {
    return read(key, fallback,
        "a whole number with a unit (ms, s, m, h or d), from " + min + " to " + max,
        text -> within(parseDuration(text), parseDuration(min), parseDuration(max)));
  }

  public int number(String key, int fallback, int min, int max) {
    return read(key, fallback, "a whole number from " + min + " to " + max,
        text -> within(Ints.tryParse(text), min, max));
  }

  /** Off unless set. */
  public boolean flag(String key) {
    return read(key, false, "true or false", ImmutableMap.of("true", true, "false", false)::get);
  }

  /** One of an enum's constants; a dash or a space may stand for an underscore. */
  public <T extends Enum<T>> T choice(String key, Class<T> type, T fallback) {
    Map<String, T> choices = new LinkedHashMap<>();
    EnumSet.allOf(type).forEach(one -> choices.put(one.name().toLowerCase(Locale.ROOT), one));
    return read(key, fallback, "one of " + String.join(", ", choices.keySet()),
        text -> choices.get(text.replaceAll("[- ]", "_")));
  }

  private <T> T read(String key, T fallback, String allowed, Function<String, T> parser) {
    String text = source.apply(key);
    if (text == null || text.trim().isEmpty()) {
      return fallback;
    }
    T value = parser.apply(text.trim().toLowerCase(Locale.ROOT));
    if (value == null) {
      throw new IllegalArgumentException(
          prefix + key + " is \"" + text + "\", but must be " + allowed);
    }
    return value;
  }

  private static Duration parseDuration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (parts.matches()) {
      for (Map.Entry<String, ChronoUnit> unit : UNITS.entrySet()) {
        if (parts.group(2).matches(unit.getKey())) {
          return Duration.of(Long.parseLong(parts.group(1)), unit.getValue());
        }
      }
    }
    return null;
  }

  private static <T extends Comparable<T>> T within(T value, T min, T max) {
    return value != null && value.compareTo(min) >= 0 && value.compareTo(max) <= 0 ? value : null;
  }
}
