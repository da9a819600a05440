/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Tally;

/** The tallies of one user in one queue, each resolved once. The ledger's lock guards it. */
final class Tallies {
  private static final String DEFAULT = RMNodeLabelsManager.NO_LABEL;

  private final QueueBeans queue;
  private final String user;
  private final int generation;
  private Tally ofQueue;
  private Tally ofDefaultPartition;
  private Map<String, Tally> ofOtherPartitions;

  /** A null user has no accounts. */
  Tallies(QueueBeans queue, String user) {
    this.queue = queue;
    this.user = user;
    generation = queue.tree().generation();
  }

  int generation() {
    return generation;
  }

  /** For what partitions' beans do not show. */
  Tally ofQueue() {
    if (ofQueue == null) {
      ofQueue = resolve(Collections.singletonList(null));
    }
    return ofQueue;
  }

  /** A queue's own bean shows the resources of the default partition alone. */
  Tally ofPartition(String partition) {
    if (partition == null || partition.isEmpty()) {
      if (ofDefaultPartition == null) {
        ofDefaultPartition = resolve(Arrays.asList(null, DEFAULT));
      }
      return ofDefaultPartition;
    }
    if (ofOtherPartitions == null) {
      ofOtherPartitions = new HashMap<>(2);
    }
    Tally tally = ofOtherPartitions.get(partition);
    if (tally == null) {
      tally = resolve(Collections.singletonList(partition));
      ofOtherPartitions.put(partition, tally);
    }
    return tally;
  }

  Tally resolve(List<String> partitions) {
    partitions.forEach(partition -> queue.makeBeans(user, partition));
    return queue.node().tally(user, partitions);
  }
}
