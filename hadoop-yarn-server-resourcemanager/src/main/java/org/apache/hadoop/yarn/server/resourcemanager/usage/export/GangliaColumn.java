/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

/** A metric, or its rate, as all the groups that have it share it. Immutable. */
final class GangliaColumn {
  private final String metric;
  private final String escapedName;
  private final String units;
  private final GangliaColumn rate;

  GangliaColumn(String metric) {
    this(metric, GangliaNames.units(metric), new GangliaColumn(
        metric + GangliaNames.RATE_SUFFIX, GangliaNames.units(metric) + "/s", null));
  }

  private GangliaColumn(String metric, String units, GangliaColumn rate) {
    this.metric = metric;
    escapedName = GangliaNames.escape(metric);
    this.units = units;
    this.rate = rate;
  }

  String metric() {
    return metric;
  }

  String escapedName() {
    return escapedName;
  }

  String units() {
    return units;
  }

  /** Null if this is one. */
  GangliaColumn rate() {
    return rate;
  }
}
