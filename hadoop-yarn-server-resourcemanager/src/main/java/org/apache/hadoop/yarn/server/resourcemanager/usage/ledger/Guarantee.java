/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.function.IntToLongFunction;

/**
 * What a queue is promised in one partition, and the one test of whether it is starved; see
 * docs/guarantees.md. Resources are numbered as YARN numbers them. Immutable.
 */
public final class Guarantee {
  /** For a resource that the scheduler does not share out, or does not limit. */
  public static final long UNLIMITED = Long.MAX_VALUE;
  public static final Guarantee NONE = new Guarantee(new long[0], new long[0], new long[0]);

  private static final int AMOUNT = 0;
  private static final int ENOUGH = 1;
  private static final int MAXIMUM = 2;
  private static final int PARTS = 3;

  /** The three parts of each resource. They share an array, as there may be 100,000 guarantees. */
  private final long[] parts;

  /**
   * Copies three arrays of one length.
   *
   * @param amounts what the queue is promised
   * @param enough a queue that holds this much is not starved of the resource
   * @param maxima the most that it may hold
   */
  public Guarantee(long[] amounts, long[] enough, long[] maxima) {
    parts = new long[PARTS * amounts.length];
    for (int resource = 0; resource < amounts.length; resource++) {
      parts[PARTS * resource + AMOUNT] = amounts[resource];
      parts[PARTS * resource + ENOUGH] = enough[resource];
      parts[PARTS * resource + MAXIMUM] = maxima[resource];
    }
  }

  /** Whether the constructor would make its equal. */
  public boolean matches(long[] amounts, long[] enough, long[] maxima) {
    boolean same = parts.length == PARTS * amounts.length;
    for (int resource = 0; same && resource < amounts.length; resource++) {
      same = part(resource, AMOUNT) == amounts[resource]
          && part(resource, ENOUGH) == enough[resource]
          && part(resource, MAXIMUM) == maxima[resource];
    }
    return same;
  }

  public long memoryMb() {
    return amount(Work.MEMORY);
  }

  public long vcores() {
    return amount(Work.VCORES);
  }

  public long amount(int resource) {
    return part(resource, AMOUNT);
  }

  long[] size() {
    long[] size = new long[parts.length / PARTS];
    for (int resource = 0; resource < size.length; resource++) {
      size[resource] = amount(resource);
    }
    return size;
  }

  /** Whether a queue that holds so much, and waits for containers of these sizes, is starved. */
  boolean isUnmet(IntToLongFunction held, Iterable<long[]> wanted) {
    if (hasEnough(held, Work.MEMORY) || hasEnough(held, Work.VCORES)) {
      return false;
    }
    for (long[] size : wanted) {
      if (owes(held, size)) {
        return true;
      }
    }
    return false;
  }

  private boolean owes(IntToLongFunction held, long[] size) {
    for (int resource = 0; resource < size.length; resource++) {
      if (size[resource] > 0 && (hasEnough(held, resource)
          || size[resource] > part(resource, MAXIMUM) - held.applyAsLong(resource))) {
        return false;
      }
    }
    return true;
  }

  private boolean hasEnough(IntToLongFunction held, int resource) {
    return held.applyAsLong(resource) >= part(resource, ENOUGH);
  }

  private long part(int resource, int which) {
    return PARTS * resource < parts.length ? parts[PARTS * resource + which] : 0;
  }
}
