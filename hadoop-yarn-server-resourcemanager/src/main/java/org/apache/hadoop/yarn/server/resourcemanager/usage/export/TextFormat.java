/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.ToDoubleFunction;

import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;

/**
 * Writes Prometheus's text format, version 0.0.4. A large page has half a million lines, so names
 * and labels are encoded once and copied as bytes. For one thread.
 */
final class TextFormat {
  /** What a series is about. */
  abstract static class Row {
    private final byte[] labels;

    Row(byte[] labels) {
      this.labels = labels;
    }

    final byte[] labels() {
      return labels;
    }
  }

  static final byte[] NONE = {};

  /** A line's number, punctuation and end. */
  private static final int LINE_SLACK = 48;
  private static final double MAX_FIXED_POINT = 1e15;

  private final OutputStream out;
  private byte[] buffer = new byte[PrometheusPage.CHUNK_BYTES];
  private int size;
  /** Held back until the family's first sample, so that an empty family takes no lines. */
  private byte[] header;
  private byte[] name;

  TextFormat(OutputStream out) {
    this.out = out;
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  /** Encodes names and values that alternate. An empty or null value is no label at all. */
  static byte[] labels(String... pairs) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i + 1] != null && !pairs[i + 1].isEmpty()) {
        text.append(text.length() == 0 ? "" : ",").append(pairs[i]).append("=\"")
            .append(escape(pairs[i + 1]).replace("\"", "\\\"")).append('"');
      }
    }
    return bytes(text.toString());
  }

  void family(String familyName, String type, String help) {
    name = bytes(familyName);
    header = bytes("# HELP " + familyName + " " + escape(help) + ".\n# TYPE " + familyName + " "
        + type + "\n");
  }

  private static String escape(String text) {
    return text.replace("\\", "\\\\").replace("\n", "\\n");
  }

  /**
   * One sample for each row, unless its value is NaN. The values are fetched first, in a loop that
   * is tight enough for their cache misses to overlap.
   */
  <R extends Row> void samples(List<R> rows, ToDoubleFunction<R> value) throws IOException {
    double[] values = new double[rows.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value.applyAsDouble(rows.get(i));
    }
    for (int i = 0; i < values.length; i++) {
      if (!Double.isNaN(values[i])) {
        sample(rows.get(i).labels(), values[i]);
      }
    }
  }

  void sample(byte[] labels, double value) throws IOException {
    sample(NONE, labels, NONE, value);
  }

  void sample(byte[] suffix, byte[] labels, byte[] moreLabels, double value) throws IOException {
    if (header != null) {
      reserve(header.length);
      append(header);
      header = null;
    }
    reserve(name.length + suffix.length + labels.length + moreLabels.length + LINE_SLACK);
    append(name);
    append(suffix);
    if (labels.length + moreLabels.length > 0) {
      buffer[size++] = '{';
      append(labels);
      if (labels.length > 0 && moreLabels.length > 0) {
        buffer[size++] = ',';
      }
      append(moreLabels);
      buffer[size++] = '}';
    }
    buffer[size++] = ' ';
    appendNumber(value);
    buffer[size++] = '\n';
  }

  void flush() throws IOException {
    out.write(buffer, 0, size);
    size = 0;
  }

  /** Nothing here is finer than a thousandth, and {@code Double.toString} is slow. */
  private void appendNumber(double value) {
    if (!(value >= 0 && value < MAX_FIXED_POINT)) {
      append(bytes(Double.isInfinite(value) ? (value > 0 ? "+Inf" : "-Inf")
          : Double.toString(value)));
      return;
    }
    long whole = (long) value;
    if (whole < 10 && whole == value) {
      buffer[size++] = (byte) ('0' + whole);
      return;
    }
    long thousandths = whole == value ? 0 : Math.round((value - whole) * 1000);
    appendDigits(whole + thousandths / 1000);
    if (thousandths % 1000 != 0) {
      // The leading 1 keeps the zeros, and makes room for the point.
      int point = size;
      appendDigits(1000 + thousandths);
      buffer[point] = '.';
    }
  }

  private void appendDigits(long number) {
    int digits = LongMath.log10(Math.max(1, number), RoundingMode.FLOOR) + 1;
    size += digits;
    long rest = number;
    for (int i = 1; i <= digits; i++) {
      long tens = rest / 10;
      buffer[size - i] = (byte) ('0' + rest - 10 * tens);
      rest = tens;
    }
  }

  private void append(byte[] bytes) {
    System.arraycopy(bytes, 0, buffer, size, bytes.length);
    size += bytes.length;
  }

  private void reserve(int bytes) throws IOException {
    if (buffer.length - size < bytes) {
      flush();
      if (buffer.length < bytes) {
        buffer = new byte[bytes];
      }
    }
  }
}
