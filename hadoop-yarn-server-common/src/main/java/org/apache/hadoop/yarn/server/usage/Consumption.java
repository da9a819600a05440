/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.usage;

import java.util.Arrays;
import java.util.Iterator;
import java.util.function.ToLongFunction;

import org.apache.hadoop.classification.InterfaceAudience;
import org.apache.hadoop.classification.InterfaceStability;
import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;

/** What a container has really used since its launch. Any figure may be unavailable. Immutable. */
@InterfaceAudience.Public
@InterfaceStability.Evolving
public final class Consumption {
  public static final long UNAVAILABLE = -1;

  private static final Figure[] FIGURES = Figure.values();
  private static final String VERSION = "1";
  /** Keeps the report of a large and old container within 100 bytes. */
  private static final int RADIX = 36;
  private static final int MAX_TEXT = 256;

  public static final Consumption NONE = new Consumption(figure -> UNAVAILABLE);

  private final long[] values = new long[FIGURES.length];

  private Consumption(ToLongFunction<Figure> value) {
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.max(UNAVAILABLE, value.applyAsLong(FIGURES[i]));
    }
  }

  /**
   * Reads what {@link #toString} wrote. A later release may add fields, which are left out.
   *
   * @throws IllegalArgumentException if the text is not such a report
   */
  public static Consumption parse(String text) {
    String[] fields = text.length() > MAX_TEXT ? new String[0] : text.split(",", -1);
    if (fields.length <= FIGURES.length || !fields[0].equals(VERSION) || text.indexOf('-') >= 0) {
      throw new IllegalArgumentException("it is not a report of version " + VERSION);
    }
    Iterator<String> next = Arrays.asList(fields).listIterator(1);
    return new Consumption(figure -> {
      String field = next.next();
      return field.isEmpty() ? UNAVAILABLE : Long.parseLong(field, RADIX);
    });
  }

  public boolean has(Figure figure) {
    return get(figure) != UNAVAILABLE;
  }

  /** Its value, or {@link #UNAVAILABLE}. */
  @SuppressWarnings("EnumOrdinal") // the order is the format
  public long get(Figure figure) {
    return values[figure.ordinal()];
  }

  public Consumption with(Figure changed, long value) {
    return new Consumption(figure -> figure == changed ? value : get(figure));
  }

  /** A figure that only one side has is taken from that side. */
  public Consumption plus(Consumption other) {
    return new Consumption(figure -> has(figure) && other.has(figure)
        ? LongMath.saturatedAdd(get(figure), other.get(figure))
        : Math.max(get(figure), other.get(figure)));
  }

  /** How far each figure has risen since then. */
  public Consumption since(Consumption before) {
    return new Consumption(figure -> has(figure)
        ? Math.max(0, get(figure) - Math.max(0, before.get(figure))) : UNAVAILABLE);
  }

  /** Each figure from whichever has more, so that none goes back; present memory from this one. */
  public Consumption atLeast(Consumption other) {
    return new Consumption(figure ->
        figure == Figure.MEMORY_MB ? get(figure) : Math.max(get(figure), other.get(figure)));
  }

  /** Each of its figures, cut down to the other's. */
  public Consumption atMost(Consumption other) {
    return since(since(other));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Consumption && Arrays.equals(values, ((Consumption) other).values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }

  /** The version and then each figure in base 36, with commas. An unavailable one is empty. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(VERSION);
    for (long value : values) {
      text.append(',').append(value == UNAVAILABLE ? "" : Long.toString(value, RADIX));
    }
    return text.toString();
  }
}
