/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.ArrayList;
import java.util.List;

/**
 * Batches that are not stored yet, oldest first. While the store is down they are merged into
 * coarser ones, so memory follows the number of queues and users, and not the time. Thread-safe.
 */
final class Backlog {
  static final int MAX_BATCHES = 60;
  static final int MAX_ROWS = 50_000;

  private final List<Batch> batches = new ArrayList<>();

  synchronized void add(Batch batch) {
    batches.add(batch);
    // The oldest may be on its way to the store, so it stays as it is.
    while (batches.size() > MAX_BATCHES || (batches.size() > 2 && rows() > MAX_ROWS)) {
      int shortest = 1;
      for (int i = 2; i + 1 < batches.size(); i++) {
        shortest = lengthOfPair(i) < lengthOfPair(shortest) ? i : shortest;
      }
      batches.set(shortest, batches.get(shortest).mergeWith(batches.remove(shortest + 1)));
    }
  }

  /** Null if there is none. */
  synchronized Batch oldest() {
    return batches.isEmpty() ? null : batches.get(0);
  }

  synchronized void removeOldest() {
    batches.remove(0);
  }

  synchronized List<Batch> all() {
    return new ArrayList<>(batches);
  }

  synchronized int rows() {
    return batches.stream().mapToInt(Batch::size).sum();
  }

  private long lengthOfPair(int first) {
    return batches.get(first + 1).header().covered().to()
        - batches.get(first).header().covered().from();
  }
}
