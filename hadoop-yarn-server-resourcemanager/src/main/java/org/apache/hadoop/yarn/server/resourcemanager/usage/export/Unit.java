/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

/** What a metric is measured in. */
enum Unit {
  CONTAINERS("containers"),
  ATTEMPTS("attempts"),
  MB("MB"),
  VCORES("vcores"),
  MB_SECONDS("MB-seconds"),
  VCORE_SECONDS("vcore-seconds"),
  RESOURCE_SECONDS("resource-seconds"),
  MILLISECONDS("ms");

  private final String label;

  Unit(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }
}
