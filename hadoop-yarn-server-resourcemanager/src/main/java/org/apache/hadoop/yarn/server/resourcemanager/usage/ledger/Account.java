/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** The running totals of one {@link Scope}. */
final class Account {
  private final Work preempted = new Work();
  private final Delays firstContainerDelay;
  private long mastersPreempted;

  Account(long windowMs) {
    firstContainerDelay = new Delays(windowMs);
  }

  Work preempted() {
    return preempted;
  }

  Delays firstContainerDelay() {
    return firstContainerDelay;
  }

  long mastersPreempted() {
    return mastersPreempted;
  }

  void addMasterPreempted() {
    mastersPreempted++;
  }
}
