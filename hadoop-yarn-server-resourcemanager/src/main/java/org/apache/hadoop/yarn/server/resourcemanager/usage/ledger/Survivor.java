/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;

/** A container that ran before this ResourceManager was active, and still runs. Immutable. */
public final class Survivor {
  private final RowKey key;
  private final long[] size;
  private final long ranMs;

  Survivor(RowKey key, long[] size, long ranMs) {
    this.key = key;
    this.size = size;
    this.ranMs = ranMs;
  }

  public RowKey key() {
    return key;
  }

  /** Its resource-milliseconds in so long a time just before the ledger began. */
  public long millis(int resource, long ms) {
    return resource < size.length
        ? LongMath.saturatedMultiply(size[resource], Math.min(ms, ranMs)) : 0;
  }
}
