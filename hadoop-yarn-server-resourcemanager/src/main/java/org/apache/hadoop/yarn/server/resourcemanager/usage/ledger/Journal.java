/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;

import org.apache.hadoop.yarn.api.records.NodeId;

/**
 * The ledger's side of history: rows for the time since the last cut. It takes the ledger's lock
 * for one queue at a time, so a cut never holds up the scheduler for long.
 */
public final class Journal {
  private final Ledger ledger;
  private List<Survivor> survivors = new ArrayList<>();
  private long beganAt;

  Journal(Ledger ledger) {
    this.ledger = ledger;
  }

  /** From now on, all allocation is accounted for here. */
  public void begin() {
    synchronized (ledger) {
      beganAt = ledger.now();
    }
  }

  /** Queues that are not named are promised nothing. */
  public void setGuarantees(Map<String, Map<String, Guarantee>> byQueueAndPartition) {
    forEachQueue((queue, now) -> queue.promise(
        byQueueAndPartition.getOrDefault(queue.path(), Collections.emptyMap()), now));
  }

  /** The rows since the last cut. Changes nothing. */
  public NavigableMap<RowKey, Figures> peek(List<String> customNames) {
    Map<RowKey, Figures> rows = new HashMap<>();
    forEachQueue((queue, now) -> queue.report(rows, customNames, now));
    return new TreeMap<>(rows);
  }

  /** The same rows, which the ledger then forgets. */
  public NavigableMap<RowKey, Figures> cut(List<String> customNames) {
    Map<RowKey, Figures> rows = new HashMap<>();
    forEachQueue((queue, now) -> {
      queue.report(rows, customNames, now);
      queue.cut(now);
    });
    return new TreeMap<>(rows);
  }

  /** All that have been reported so far. */
  public List<Survivor> survivors() {
    synchronized (ledger) {
      return survivors == null ? Collections.emptyList() : new ArrayList<>(survivors);
    }
  }

  public void forgetSurvivors() {
    synchronized (ledger) {
      survivors = null;
    }
  }

  /** Accounts for a recovered container's time before its node reported it. */
  void recovered(Cell cell, NodeId node, long[] size, long allocatedAt, long now) {
    cell.catchUp(size, now - Math.max(beganAt, allocatedAt));
    if (survivors != null && allocatedAt < beganAt) {
      survivors.add(new Survivor(cell.key(), node.toString(), size, beganAt - allocatedAt));
    }
  }

  private void forEachQueue(ObjLongConsumer<QueueNode> action) {
    for (QueueNode queue : ledger.queues()) {
      synchronized (ledger) {
        action.accept(queue, ledger.now());
      }
    }
  }
}
