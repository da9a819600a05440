/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;

/** The stages that rows go through. Hive and Spark skip a folder that starts with an underscore. */
enum Tier {
  /** One file for each gap. It stays, so that rows which arrive late can still replace a part. */
  SURVIVORS("_survivors"),
  /** One file for each flush. */
  INCOMING("_incoming"),
  /** One file for each hour. */
  FINE("resolution=fine"),
  /** One file for each hour. */
  HOURLY("resolution=hour"),
  /** One file for each day. */
  DAILY("resolution=day"),
  /** One file for each month. It is kept as long as the daily ones, for speed alone. */
  MONTHLY("resolution=month");

  static final ImmutableList<Tier> ROLLED_UP = ImmutableList.of(FINE, HOURLY, DAILY, MONTHLY);

  private final String folder;

  Tier(String folder) {
    this.folder = folder;
  }

  String folder() {
    return folder;
  }

  boolean isRolledUp() {
    return compareTo(FINE) >= 0;
  }
}
