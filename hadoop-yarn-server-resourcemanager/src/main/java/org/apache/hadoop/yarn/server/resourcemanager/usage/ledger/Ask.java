/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** A count of containers of one size, wanted under one key. Immutable. */
public final class Ask {
  private final RequestKey key;
  private final String partition;
  private final long[] size;
  private final long containers;
  private final long ageMs;

  public Ask(RequestKey key, String partition, long[] size, long containers) {
    this(key, partition, size, containers, 0);
  }

  Ask(RequestKey key, String partition, long[] size, long containers, long ageMs) {
    this.key = key;
    this.partition = partition;
    this.size = size;
    this.containers = containers;
    this.ageMs = ageMs;
  }

  public RequestKey key() {
    return key;
  }

  public String partition() {
    return partition;
  }

  /** One container's share of a resource. */
  public long amount(int resource) {
    return resource < size.length ? size[resource] : 0;
  }

  public long containers() {
    return containers;
  }

  /** How long its oldest container has been wanted. */
  public long ageMs() {
    return ageMs;
  }

  long[] size() {
    return size;
  }

  Ask withContainers(long count) {
    return new Ask(key, partition, size, count);
  }
}
