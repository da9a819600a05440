/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/** The three measures of lost work, which every outcome and every breakdown has. */
public enum WorkMeasure {
  CONTAINERS("Containers", "containers_total", Unit.CONTAINERS, "Containers %s"),
  MEMORY("MemoryMBSeconds", "memory_byte_seconds_total", Unit.MB_SECONDS,
      "Memory of containers %s, integrated over their lives"),
  VCORES("VcoreSeconds", "vcore_seconds_total", Unit.VCORE_SECONDS,
      "Vcores of containers %s, integrated over their lives");

  private final String attribute;
  private final String series;
  private final Unit unit;
  private final String help;

  WorkMeasure(String attribute, String series, Unit unit, String help) {
    this.attribute = attribute;
    this.series = series;
    this.unit = unit;
    this.help = help;
  }

  public String series(String prefix) {
    return prefix + "_" + series;
  }

  public Unit unit() {
    return unit;
  }

  public String help(String whichContainers) {
    return help.replace("%s", whichContainers);
  }

  public Number of(Work work) {
    if (this == CONTAINERS) {
      return work.containers();
    }
    return work.seconds(this == MEMORY ? Work.MEMORY : Work.VCORES);
  }

  String attribute(String participle) {
    return "Aggregate" + attribute + participle;
  }
}
