/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** What a queue is promised in one partition. Immutable. */
public final class Guarantee {
  /** Which resources the scheduler shares out. */
  public enum Basis { MEMORY, MEMORY_AND_VCORES }

  public static final Guarantee NONE = new Guarantee(0, 0, Basis.MEMORY);

  private final long[] size;
  private final Basis basis;

  public Guarantee(long memoryMb, long vcores, Basis basis) {
    size = new long[] {memoryMb, vcores};
    this.basis = basis;
  }

  public long memoryMb() {
    return size[Work.MEMORY];
  }

  public long vcores() {
    return size[Work.VCORES];
  }

  long[] size() {
    return size;
  }

  boolean exceeds(Meter allocated) {
    return allocated.amount(Work.MEMORY) < memoryMb()
        && (basis == Basis.MEMORY || allocated.amount(Work.VCORES) < vcores());
  }
}
