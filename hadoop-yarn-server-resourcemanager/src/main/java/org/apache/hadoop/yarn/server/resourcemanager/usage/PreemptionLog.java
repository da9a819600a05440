/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Collection;
import java.util.List;

import org.apache.hadoop.thirdparty.com.google.common.collect.EvictingQueue;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Loss;

/** The most recent preemptions, one by one. Thread-safe, under a leaf lock of its own. */
public final class PreemptionLog {
  private final Collection<Entry> entries;

  PreemptionLog(int capacity) {
    entries = EvictingQueue.create(capacity);
  }

  synchronized void add(ContainerId container, NodeId node, Loss loss) {
    entries.add(new Entry(System.currentTimeMillis(), container, node, loss));
  }

  public synchronized List<Entry> newestFirst() {
    return ImmutableList.copyOf(entries).reverse();
  }

  /** One preempted container. Immutable. */
  public static final class Entry {
    private final long time;
    private final ContainerId container;
    private final NodeId node;
    private final Loss loss;

    private Entry(long time, ContainerId container, NodeId node, Loss loss) {
      this.time = time;
      this.container = container;
      this.node = node;
      this.loss = loss;
    }

    /** Milliseconds since the epoch. */
    public long time() {
      return time;
    }

    public ContainerId container() {
      return container;
    }

    public NodeId node() {
      return node;
    }

    public Loss loss() {
      return loss;
    }
  }
}
