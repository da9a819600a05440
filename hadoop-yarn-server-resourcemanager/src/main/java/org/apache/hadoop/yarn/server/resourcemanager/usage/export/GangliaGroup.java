/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricsRecord;

/**
 * The series of one record, such as a queue's. They are kept in flat arrays, because a period
 * touches every series of every queue. Thread-safe.
 */
final class GangliaGroup {
  private static final double NONE = Double.NaN;

  private final String name;
  /** A metric's rate, if it has one, is in the slot after it. */
  private GangliaColumn[] columns = {};
  private double[] values = {};
  private double[] sent = {};
  private long[] updatedIn = {};
  /** For a rate's slot: its counter in each of the last rounds, and then the first that counts. */
  private long[][] pasts = {};
  private int size;
  private boolean hasNews;
  private long describedAtNanos;

  GangliaGroup(String name) {
    this.name = name;
  }

  /**
   * Takes a record's values.
   *
   * @param roundTimes monotonic milliseconds of the last rounds, as a ring
   */
  synchronized void put(MetricsRecord record, Function<String, GangliaColumn> columnOf, long round,
      long[] roundTimes) {
    int slot = 0;
    for (AbstractMetric metric : record.metrics()) {
      // Metrics nearly always come in the same order.
      if (slot >= size || !columns[slot].metric().equals(metric.name())) {
        slot = slotOf(record, metric, columnOf, roundTimes.length);
      }
      Number value = metric.value();
      // Widening a float would add digits that it never had.
      set(slot++, value instanceof Float && value.floatValue() != (long) value.floatValue()
          ? Double.parseDouble(value.toString()) : value.doubleValue(), round);
      if (slot < size && pasts[slot] != null) {
        double rate = rate(slot, value.longValue(), round, roundTimes);
        // A counter that has just started again has no rate yet.
        set(slot, Double.isFinite(rate) ? rate : values[slot], round);
        slot++;
      }
    }
  }

  /** Drops the values that the round did not bring. Returns whether none is left. */
  synchronized boolean dropMissed(long round) {
    boolean isEmpty = true;
    for (int slot = 0; slot < size; slot++) {
      if (updatedIn[slot] == round) {
        isEmpty = false;
      } else {
        values[slot] = NONE;
        sent[slot] = NONE;
      }
    }
    return isEmpty;
  }

  /** What has changed, or all if a refresh is due. It then counts as sent. */
  synchronized List<GangliaSeries> takeDue(long nowNanos, long refreshNanos) {
    boolean refreshes = describedAtNanos == 0 || nowNanos - describedAtNanos >= refreshNanos;
    List<GangliaSeries> due = new ArrayList<>();
    if (!refreshes && !hasNews) {
      return due;
    }
    describedAtNanos = refreshes ? nowNanos : describedAtNanos;
    hasNews = false;
    for (int slot = 0; slot < size; slot++) {
      if (!Double.isNaN(values[slot]) && (refreshes || values[slot] != sent[slot])) {
        due.add(new GangliaSeries(name, columns[slot], values[slot],
            refreshes || Double.isNaN(sent[slot])
                ? GangliaSeries.Need.DESCRIPTION_AND_VALUE : GangliaSeries.Need.VALUE));
        sent[slot] = values[slot];
      }
    }
    return due;
  }

  /** Makes one series due, changed or not. Returns false if it has none. */
  synchronized boolean repeatOne() {
    for (int slot = 0; slot < size; slot++) {
      if (!Double.isNaN(values[slot])) {
        sent[slot] = NONE;
        hasNews = true;
        return true;
      }
    }
    return false;
  }

  /** RRDtool has no use for infinity or NaN, and they would spoil gmetad's sums for the cluster. */
  private void set(int slot, double value, long round) {
    updatedIn[slot] = round;
    if (!Double.isFinite(value)) {
      values[slot] = NONE;
      sent[slot] = NONE;
    } else if (value != values[slot]) {
      values[slot] = value;
      hasNews = true;
    }
  }

  private double rate(int slot, long counter, long round, long[] roundTimes) {
    long[] past = pasts[slot];
    int ring = roundTimes.length;
    // A counter that fell has started again, and its past says nothing of its rate.
    if (updatedIn[slot] != round - 1 || counter < past[(int) ((round - 1) % ring)]) {
      past[ring] = round;
    }
    int now = (int) (round % ring);
    int then = (int) (Math.max(past[ring], round - ring + 1) % ring);
    past[now] = counter;
    return (counter - past[then]) * 1000.0 / (roundTimes[now] - roundTimes[then]);
  }

  private int slotOf(MetricsRecord record, AbstractMetric metric,
      Function<String, GangliaColumn> columnOf, int ring) {
    GangliaColumn column = columnOf.apply(metric.name());
    int slot = ArrayUtils.indexOf(columns, column);
    if (slot < 0) {
      slot = add(column, null);
      if (GangliaNames.hasRate(record, metric)) {
        add(column.rate(), new long[ring + 1]);
      }
    }
    return slot;
  }

  private int add(GangliaColumn column, long[] past) {
    if (size == columns.length) {
      int length = size + 16;
      columns = Arrays.copyOf(columns, length);
      values = Arrays.copyOf(values, length);
      sent = Arrays.copyOf(sent, length);
      updatedIn = Arrays.copyOf(updatedIn, length);
      pasts = Arrays.copyOf(pasts, length);
    }
    columns[size] = column;
    values[size] = NONE;
    sent[size] = NONE;
    updatedIn[size] = Long.MIN_VALUE;
    pasts[size] = past;
    return size++;
  }
}
