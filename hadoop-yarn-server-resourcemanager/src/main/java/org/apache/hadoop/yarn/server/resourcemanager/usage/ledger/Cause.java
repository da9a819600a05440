/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Locale;

/** Why a container was preempted. */
public enum Cause {
  BETWEEN_QUEUES,
  WITHIN_QUEUE,
  QUEUE_PRIORITY,
  RESERVATION,
  OVER_MAX_CAPACITY,
  FAIR_SHARE,
  MIN_SHARE,
  NODE_OVERCOMMIT,
  NODE_MANAGER,
  /** By code that is not Hadoop's own, such as another preemption policy. */
  UNKNOWN;

  private final String label = name().toLowerCase(Locale.ROOT);

  public String label() {
    return label;
  }
}
