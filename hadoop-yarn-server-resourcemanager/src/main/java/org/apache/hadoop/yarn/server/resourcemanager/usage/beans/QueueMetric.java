/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.function.Function;

import org.apache.hadoop.metrics2.MetricType;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;

/**
 * One figure of the ledger, under its names in JMX and in Prometheus. {@link QueueMetricList}
 * declares them all. Immutable.
 */
public final class QueueMetric implements MetricsInfo {
  /** Where a metric's attribute is kept and shown. */
  public enum Home {
    /** In a {@link Count} of stock's, on every bean. */
    STOCK_COUNTER,
    /** With us, on every bean. */
    EVERY_BEAN,
    /** With us, on a queue's own bean, from its first application. */
    QUEUE_BEAN,
    /** It has no attribute. */
    NONE,
    /** Nor has it a series of zeros, unless opportunistic containers are on. */
    NONE_AND_RARE
  }

  private final String attribute;
  private final Home home;
  private final String series;
  private final MetricType type;
  private final Unit unit;
  private final String help;
  private final Function<Totals, Number> value;

  QueueMetric(String attribute, Home home, String series, MetricType type, Unit unit, String help,
      Function<Totals, Number> value) {
    this.attribute = attribute;
    this.home = home;
    this.series = series;
    this.type = type;
    this.unit = unit;
    this.help = help;
    this.value = value;
  }

  /** The attribute's name, if it has one. */
  @Override
  public String name() {
    return attribute;
  }

  @Override
  public String description() {
    return help;
  }

  public Home home() {
    return home;
  }

  /** What follows "yarn_queue_" in Prometheus; null if it has no series there. */
  public String series() {
    return series;
  }

  public MetricType type() {
    return type;
  }

  public Unit unit() {
    return unit;
  }

  /** Null if it is unavailable. */
  public Number valueIn(Totals totals) {
    return value.apply(totals);
  }

  void addTo(MetricsRecordBuilder record, Totals totals) {
    Number number = valueIn(totals);
    if (number == null) {
      return;
    } else if (type == MetricType.COUNTER) {
      record.addCounter(this, number.longValue());
    } else if (number instanceof Double) {
      record.addGauge(this, number.doubleValue());
    } else {
      record.addGauge(this, number.longValue());
    }
  }
}
