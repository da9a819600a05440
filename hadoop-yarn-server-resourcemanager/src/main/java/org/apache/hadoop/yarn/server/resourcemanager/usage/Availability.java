/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.BeanGuard;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** What a queue's bean shows as available. */
public final class Availability {
  private Availability() {
  }

  /** Changes its argument, which is the caller's own copy, and returns it. */
  public static Resource atLeastZero(Resource left) {
    try {
      ResourceInformation[] parts = left.getResources();
      int countable = ResourceUtils.getNumberOfCountableResourceTypes();
      for (int i = 0; i < parts.length; i++) {
        parts[i].setValue(i < countable ? Math.max(0, parts[i].getValue()) : 0);
      }
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
    return left;
  }
}
