/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

/** One series: its latest value, from the metrics thread, and what the sending thread has sent. */
final class GangliaSeries {
  private final String group;
  private final String name;
  private final String units;
  private volatile Number value;

  // The sending thread's own.
  private Number sentValue;
  private long describedAtNanos;

  GangliaSeries(String group, String metric, String units) {
    this.group = group;
    this.name = GangliaNames.series(group, metric);
    this.units = units;
  }

  String group() {
    return group;
  }

  String name() {
    return name;
  }

  String units() {
    return units;
  }

  void set(Number latest) {
    // RRDtool has no use for them, and they would spoil gmetad's sums for the cluster.
    if (Double.isFinite(latest.doubleValue())) {
      value = latest;
    }
  }

  boolean hasValue() {
    return value != null;
  }

  boolean hasChanged() {
    return !value.equals(sentValue);
  }

  boolean isDueInFull(long nowNanos, long refreshNanos) {
    return sentValue == null || nowNanos - describedAtNanos >= refreshNanos;
  }

  void described(long nowNanos) {
    describedAtNanos = nowNanos;
  }

  Number takeValue() {
    sentValue = value;
    return sentValue;
  }
}
