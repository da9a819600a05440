/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.usage;

import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hadoop.thirdparty.com.google.common.primitives.Ints;

/** Parses settings as people type them. A bad one is named, with its value and what is allowed. */
public final class SettingReader {
  /** From a parser: the text has more than one meaning, or none. The message says why. */
  public static final class Unclear extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public Unclear(String cause) {
      super(cause);
    }
  }

  private static final Duration SHORTEST_MONTH = Duration.ofDays(28);
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) *([a-z]+)");
  private static final Map<String, Duration> UNITS = ImmutableMap.<String, Duration>builder()
      .put("ms|millis|milliseconds?", Duration.ofMillis(1))
      .put("s|secs?|seconds?", Duration.ofSeconds(1))
      .put("m|mins?|minutes?", Duration.ofMinutes(1))
      .put("h|hrs?|hours?", Duration.ofHours(1))
      .put("d|days?", Duration.ofDays(1))
      .put("w|weeks?", Duration.ofDays(7))
      .build();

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
        text -> parseDuration(text, min, max));
  }

  public int number(String key, int fallback, int min, int max) {
    return read(key, fallback, "a whole number from " + min + " to " + max,
        text -> within(Ints.tryParse(text), min, max));
  }

  /** Off unless set. */
  public boolean flag(String key) {
    return flag(key, false);
  }

  public boolean flag(String key, boolean fallback) {
    return read(key, fallback, "true or false",
        text -> ImmutableMap.of("true", true, "false", false).get(lowerCase(text)));
  }

  /** One of an enum's constants; a dash or a space may stand for an underscore. */
  public <T extends Enum<T>> T choice(String key, Class<T> type, T fallback) {
    Map<String, T> choices = new LinkedHashMap<>();
    EnumSet.allOf(type).forEach(one -> choices.put(lowerCase(one.name()), one));
    return read(key, fallback, "one of " + String.join(", ", choices.keySet()),
        text -> choices.get(lowerCase(text).replaceAll("[- ]", "_")));
  }

  /** The parser gets the trimmed text, and refuses it by returning null or by throwing. */
  public <T> T read(String key, T fallback, String allowed, Function<String, T> parser) {
    String text = source.apply(key);
    if (text == null || text.trim().isEmpty()) {
      return fallback;
    }
    try {
      return Objects.requireNonNull(parser.apply(text.trim()));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(prefix + key + " is \"" + text + "\", but "
          + (e instanceof Unclear ? e.getMessage() + "; it " : "") + "must be " + allowed, e);
    }
  }

  /**
   * Null unless it is a duration within those limits.
   *
   * @throws Unclear for a capital M, if so many months would be within the limits too
   */
  public static Duration parseDuration(String text, String min, String max) {
    if (text.matches("\\d{1,4} *M") && within(SHORTEST_MONTH.multipliedBy(
        parseDuration(text).toMinutes()), parseDuration(min), parseDuration(max)) != null) {
      throw new Unclear("M may mean minutes or months");
    }
    return within(parseDuration(text), parseDuration(min), parseDuration(max));
  }

  /** In the largest unit that divides it, as it could be typed. */
  public static String format(Duration duration) {
    String text = "";
    for (Map.Entry<String, Duration> unit : UNITS.entrySet()) {
      if (duration.toMillis() % unit.getValue().toMillis() == 0) {
        text = duration.toMillis() / unit.getValue().toMillis()
            + unit.getKey().substring(0, unit.getKey().indexOf('|'));
      }
    }
    return text;
  }

  private static Duration parseDuration(String text) {
    Matcher parts = DURATION.matcher(lowerCase(text).trim());
    if (parts.matches()) {
      for (Map.Entry<String, Duration> unit : UNITS.entrySet()) {
        if (parts.group(2).matches(unit.getKey())) {
          return unit.getValue().multipliedBy(Long.parseLong(parts.group(1)));
        }
      }
    }
    return null;
  }

  private static String lowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  private static <T extends Comparable<T>> T within(T value, T min, T max) {
    return value != null && value.compareTo(min) >= 0 && value.compareTo(max) <= 0 ? value : null;
  }
}
