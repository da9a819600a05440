/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

/** The stages that rows go through, each rolled up from the one before. */
enum Tier {
  /** One file for each flush. Hive and Spark skip a folder that starts with an underscore. */
  INCOMING("_incoming"),
  /** One file for each hour. */
  FINE("resolution=fine"),
  /** One file for each day. */
  HOURLY("resolution=hour"),
  /** One file for each month. */
  DAILY("resolution=day"),
  /** One file for each month that is over. It is kept as long as the daily one, for speed alone. */
  MONTHLY("resolution=month");

  private final String folder;

  Tier(String folder) {
    this.folder = folder;
  }

  String folder() {
    return folder;
  }
}
