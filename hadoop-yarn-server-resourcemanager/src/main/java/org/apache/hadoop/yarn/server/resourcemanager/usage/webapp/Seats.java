/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.Closeable;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;

import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Unavailable;

/**
 * A fixed amount of something that requests share, such as memory. A request that finds none free
 * is refused at once, unless another has overstayed, which is then cut off. Thread-safe.
 */
final class Seats {
  private final String what;
  private final long capacity;
  private final Duration stay;
  private final Set<Seat> taken = new LinkedHashSet<>();
  private long used;

  Seats(String what, long capacity, Duration stay) {
    this.what = what;
    this.capacity = capacity;
    this.stay = stay;
  }

  /**
   * Takes that much of the capacity, until the seat is closed.
   *
   * @param eviction frees what the seat stands for, without blocking
   */
  Seat take(long size, Runnable eviction) {
    Seat seat = new Seat(size, eviction);
    for (Seat oldest = tryToAdd(seat); oldest != null; oldest = tryToAdd(seat)) {
      if (System.nanoTime() - oldest.since < stay.toNanos()) {
        throw new Unavailable("too many " + what + " are under way");
      }
      oldest.eviction.run();
      oldest.close();
    }
    return seat;
  }

  /** Null if there was room, and else the seat that has been taken for longest. */
  private synchronized Seat tryToAdd(Seat seat) {
    if (used + seat.size > capacity && !taken.isEmpty()) {
      return taken.iterator().next();
    }
    taken.add(seat);
    used += seat.size;
    return null;
  }

  /** One request's part. */
  final class Seat implements Closeable {
    private final long size;
    private final Runnable eviction;
    private final long since = System.nanoTime();

    private Seat(long size, Runnable eviction) {
      this.size = size;
      this.eviction = eviction;
    }

    @Override
    public void close() {
      synchronized (Seats.this) {
        used -= taken.remove(this) ? size : 0;
      }
    }
  }
}
