/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** Whether a leaf queue is starved in one partition, and for how long it has been. Immutable. */
public final class Starvation {
  private final String partition;
  private final boolean starved;
  private final long totalMs;

  Starvation(String partition, boolean starved, long totalMs) {
    this.partition = partition;
    this.starved = starved;
    this.totalMs = totalMs;
  }

  public String partition() {
    return partition;
  }

  public boolean isStarved() {
    return starved;
  }

  /** Since the ResourceManager became active. */
  public long totalMs() {
    return totalMs;
  }
}
