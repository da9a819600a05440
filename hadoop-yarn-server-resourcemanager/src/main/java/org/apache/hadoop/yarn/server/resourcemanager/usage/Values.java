/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ask;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RequestKey;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;

/** Copies YARN's mutable records into the ledger's plain values. */
final class Values {
  private Values() {
  }

  static long[] size(Resource resource) {
    ResourceInformation[] parts = resource.getResources();
    long[] size = new long[parts.length];
    for (int i = 0; i < size.length; i++) {
      size[i] = Math.max(0, parts[i].getValue());
    }
    return size;
  }

  static RequestKey key(RequestKey.Route route, SchedulerRequestKey key) {
    return new RequestKey(route, key.getPriority().getPriority(), key.getAllocationRequestId());
  }

  static Ask ask(RequestKey.Route route, SchedulerRequestKey key, String label, Resource each,
      long count) {
    return new Ask(key(route, key), partition(label), size(each), count);
  }

  static String partition(String label) {
    return label == null ? RMNodeLabelsManager.NO_LABEL : label;
  }
}
