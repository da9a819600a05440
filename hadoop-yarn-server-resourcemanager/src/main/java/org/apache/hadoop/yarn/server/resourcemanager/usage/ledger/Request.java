/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The containers that are still wanted under one {@link RequestKey}. YARN's requests have a count
 * and no identity, so they are kept as runs of (time, count), oldest first.
 */
final class Request {
  private final RequestKey key;
  private final Deque<Run> runs = new ArrayDeque<>(2);
  private String partition;
  private long[] size;
  private long count;

  Request(RequestKey key) {
    this.key = key;
  }

  RequestKey key() {
    return key;
  }

  Deque<Run> runs() {
    return runs;
  }

  String partition() {
    return partition;
  }

  long count() {
    return count;
  }

  /** Adds its demand to the queue's, or takes it away if {@code sign} is -1. */
  void book(QueueNode queue, int sign, long now) {
    queue.share(partition).want(this, sign * count, now);
  }

  long[] size() {
    return size;
  }

  void describe(String newPartition, long[] newSize) {
    partition = newPartition;
    size = newSize;
  }

  Ask toAsk(long now) {
    return new Ask(key, partition, size, count, now - runs.getFirst().since());
  }

  /** Containers that were asked for at one moment. */
  final class Run {
    private final long since;
    private long containers;
    private boolean timed;

    Run(long since, boolean timed) {
      this.since = since;
      this.timed = timed;
    }

    Request request() {
      return Request.this;
    }

    long since() {
      return since;
    }

    long containers() {
      return containers;
    }

    /** False if some were asked for at another time than {@link #since}; they give no sample. */
    boolean isTimed() {
      return timed;
    }

    void loseTiming() {
      timed = false;
    }

    void change(long by) {
      containers += by;
      count += by;
    }
  }
}
