/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** A container that ran before this ResourceManager was active, and still ran then. Immutable. */
public final class Survivor {
  private final RowKey key;
  private final String node;
  private final long[] size;
  private final long ranMs;

  Survivor(RowKey key, String node, long[] size, long ranMs) {
    this.key = key;
    this.node = node;
    this.size = size;
    this.ranMs = ranMs;
  }

  public RowKey key() {
    return key;
  }

  public String node() {
    return node;
  }

  /** Do not change it. */
  public long[] size() {
    return size;
  }

  /** For how long it had run when the ledger began. */
  public long ranMs() {
    return ranMs;
  }
}
