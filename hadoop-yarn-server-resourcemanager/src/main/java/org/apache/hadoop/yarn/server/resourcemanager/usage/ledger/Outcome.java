/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Locale;

/** The ways in which a container's work is lost. No container has more than one. */
public enum Outcome {
  /** The ResourceManager killed it with the exit status PREEMPTED. */
  PREEMPTED,
  /** Its master gave it up while a warning stood. */
  YIELDED,
  /** It was killed because its master had been preempted. */
  LOST_WITH_MASTER,
  /** Its NodeManager killed it to make room. */
  PREEMPTED_ON_NODE;

  private final String label = name().toLowerCase(Locale.ROOT);

  public String label() {
    return label;
  }
}
