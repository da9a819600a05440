/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Tally;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** The ways in which a queue has resources. Each has a slot for every resource. */
public enum Holding {
  ALLOCATED("AllocatedResource.", Count.ALLOCATED_CONTAINERS),
  PENDING("PendingResource.", Count.PENDING_CONTAINERS),
  RESERVED("ReservedResource.", Count.RESERVED_CONTAINERS);

  /** For each custom resource: one for each holding, and then its preempted seconds. */
  private static final int SLOTS_EACH = 4;
  private static final int FIRST_CUSTOM_SLOT = Count.ALL.size();

  private final String prefix;
  /** The slots of memory and vcores follow it. */
  private final int containers;

  Holding(String prefix, Count containers) {
    this.prefix = prefix;
    this.containers = containers.slot();
  }

  static int preemptedSecondsSlot(int resource) {
    return FIRST_CUSTOM_SLOT + SLOTS_EACH * (resource - Work.FIRST_CUSTOM + 1) - 1;
  }

  /** Followed by a custom resource's name, it names the attribute. */
  String prefix() {
    return prefix;
  }

  @SuppressWarnings("EnumOrdinal") // slots live only in memory
  int slot(int resource) {
    return resource < Work.FIRST_CUSTOM ? containers + 1 + resource
        : FIRST_CUSTOM_SLOT + SLOTS_EACH * (resource - Work.FIRST_CUSTOM) + ordinal();
  }

  /** Adds so many containers of that size, or takes them away. */
  void add(Tally tally, long count, Resource size) {
    tally.add(containers, count);
    addResources(tally, count, size);
  }

  void addResources(Tally tally, long count, Resource size) {
    tally.add(containers + 1, size.getMemorySize() * count);
    tally.add(containers + 2, size.getVirtualCores() * count);
    if (ResourceUtils.getNumberOfKnownResourceTypes() > Work.FIRST_CUSTOM) {
      ResourceInformation[] parts = size.getResources();
      for (int i = Work.FIRST_CUSTOM; i < parts.length; i++) {
        tally.add(slot(i), parts[i].getValue() * count);
      }
    }
  }
}
