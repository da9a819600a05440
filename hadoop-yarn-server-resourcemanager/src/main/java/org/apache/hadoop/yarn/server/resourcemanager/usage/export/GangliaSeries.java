/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

/** One series' value that is due to be sent. Immutable. */
final class GangliaSeries {
  /** What gmond needs. */
  enum Need { VALUE, DESCRIPTION_AND_VALUE }

  private final String group;
  private final GangliaColumn column;
  private final double value;
  private final Need need;

  GangliaSeries(String group, GangliaColumn column, double value, Need need) {
    this.group = group;
    this.column = column;
    this.value = value;
    this.need = need;
  }

  String group() {
    return group;
  }

  String name() {
    return GangliaNames.series(group, column.escapedName());
  }

  String units() {
    return column.units();
  }

  String value() {
    return value == (long) value ? Long.toString((long) value) : Double.toString(value);
  }

  Need need() {
    return need;
  }
}
