/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

/** What a metric is measured in, and the factor that turns it into Prometheus's base unit. */
public enum Unit {
  CONTAINERS("containers", 1),
  ATTEMPTS("attempts", 1),
  COUNT("count", 1),
  MB("MB", 1 << 20),
  VCORES("vcores", 1),
  MB_SECONDS("MB-seconds", 1 << 20),
  VCORE_SECONDS("vcore-seconds", 1),
  RESOURCE_SECONDS("resource-seconds", 1),
  CPU_SECONDS("CPU-seconds", 1),
  BYTES("bytes", 1),
  FRACTION("fraction", 1),
  MILLISECONDS("ms", 0.001);

  private final String label;
  private final double toBase;

  Unit(String label, double toBase) {
    this.label = label;
    this.toBase = toBase;
  }

  public String label() {
    return label;
  }

  public double inBaseUnit(Number value) {
    return value.doubleValue() * toBase;
  }

  public double inBaseUnit(long value) {
    return value * toBase;
  }
}
