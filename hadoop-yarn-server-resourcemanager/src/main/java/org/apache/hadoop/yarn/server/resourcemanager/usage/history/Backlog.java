/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Batches that are on no disk yet, oldest first. While neither the spool nor the store takes them,
 * they are merged into coarser ones, so memory does not grow with each flush. Thread-safe.
 */
final class Backlog {
  static final int MAX_BATCHES = 60;
  private static final int MAX_BYTES = 8 << 20;

  private final List<Batch> batches = new ArrayList<>();

  synchronized void add(Batch batch) {
    batches.add(batch);
    // The oldest may be on its way to a disk, so it stays as it is.
    while (batches.size() > MAX_BATCHES
        || (batches.size() > 2 && batches.stream().mapToLong(Batch::bytes).sum() > MAX_BYTES)) {
      int shortest = 1;
      for (int i = 2; i + 1 < batches.size(); i++) {
        shortest = lengthOfPair(i) < lengthOfPair(shortest) ? i : shortest;
      }
      batches.set(shortest, merge(batches.subList(shortest, shortest + 2)));
      batches.remove(shortest + 1);
    }
  }

  /** Null if there is none. */
  synchronized Batch oldest() {
    return batches.isEmpty() ? null : batches.get(0);
  }

  synchronized void remove(Batch stored) {
    batches.remove(stored);
  }

  synchronized List<Batch> all() {
    return new ArrayList<>(batches);
  }

  synchronized int rows() {
    return batches.stream().mapToInt(Batch::rows).sum();
  }

  /** Days stay apart, so that no usage moves to another day's bill. */
  private static Batch merge(List<Batch> pair) {
    Grid fine = pair.get(1).header().rows();
    List<Claim> claims = Claim.divide(pair, Spans.ALL);
    try (Merge sum = new Merge(claims, Buckets.of(Grid.of(Duration.ofDays(1), fine.zone())),
        () -> { })) {
      return new Batch(Header.of(Tier.INCOMING, claims, fine), sum);
    }
  }

  private long lengthOfPair(int first) {
    return Source.covered(batches.subList(first, first + 2)).length();
  }
}
