/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.consumption;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Used;

/** Who is charged for what one container uses, even just after its end. */
public interface Payer {
  /** Its present size, by YARN's resource numbers. */
  long[] size();

  /** It cannot have been measured for longer than this. */
  long maxAgeMs();

  /** Whether the scheduler has freed it. */
  boolean hasEnded();

  AttemptInfo owner();

  String queue();

  String partition();

  void charge(Used used);
}
