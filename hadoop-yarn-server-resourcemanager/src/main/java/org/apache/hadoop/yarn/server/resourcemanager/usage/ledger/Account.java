/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.EnumMap;
import java.util.Map;

/** The running totals of one {@link Scope}. */
final class Account {
  private final Map<Outcome, Work> lost = new EnumMap<>(Outcome.class);
  private final Delays firstContainerDelay;
  private final Delays containerDelay;
  private long mastersPreempted;

  Account(long windowMs) {
    firstContainerDelay = new Delays(windowMs);
    containerDelay = new Delays(windowMs);
  }

  /** Has only the outcomes that have happened. */
  Map<Outcome, Work> lost() {
    return lost;
  }

  Delays firstContainerDelay() {
    return firstContainerDelay;
  }

  Delays containerDelay() {
    return containerDelay;
  }

  long mastersPreempted() {
    return mastersPreempted;
  }

  void addMasterPreempted() {
    mastersPreempted++;
  }
}
