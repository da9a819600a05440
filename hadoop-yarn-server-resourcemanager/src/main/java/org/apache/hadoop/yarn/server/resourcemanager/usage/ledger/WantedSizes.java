/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.nio.LongBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

import org.apache.hadoop.thirdparty.com.google.common.collect.Iterators;

/** The distinct sizes of the containers that a queue waits for in one partition. */
final class WantedSizes implements Iterable<long[]> {
  /** How many of each. A buffer is an array that compares by its contents. */
  private final Map<LongBuffer, Long> counts = new LinkedHashMap<>(2);

  /** So many more are wanted, or fewer if it is negative. The caller must not change the size. */
  void add(long[] size, long containers) {
    counts.merge(LongBuffer.wrap(size), containers,
        (before, more) -> before + more == 0 ? null : before + more);
  }

  boolean isEmpty() {
    return counts.isEmpty();
  }

  @Override
  public Iterator<long[]> iterator() {
    return Iterators.transform(counts.keySet().iterator(), LongBuffer::array);
  }
}
