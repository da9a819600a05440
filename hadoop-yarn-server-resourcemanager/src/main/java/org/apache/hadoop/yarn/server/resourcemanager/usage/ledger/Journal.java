/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

import org.apache.hadoop.thirdparty.com.google.common.collect.Iterators;
import org.apache.hadoop.yarn.api.records.NodeId;

/**
 * The ledger's side of history: rows for the time since the last cut, and the containers that ran
 * before it began. It takes the ledger's lock for one queue at a time, so a cut never holds up the
 * scheduler for long.
 */
public final class Journal {
  private static final int QUEUES_AT_ONCE = 32;

  private final Ledger ledger;
  private final List<Survivor> survivors = new ArrayList<>();
  /** By the name of a node with survivors. */
  private final Map<String, HeardNode> nodes = new HashMap<>();
  /** Those that this term gave containers on, which it has heard from too; null once not asked. */
  private Set<NodeId> nodesUsed = new HashSet<>();
  private long beganAt;
  /** A survivor's time from here on is added to its cell. History charges the time before. */
  private long catchUpFrom;
  private boolean listsSurvivors = true;

  Journal(Ledger ledger) {
    this.ledger = ledger;
  }

  /** From now on, all allocation is accounted for here. */
  public void begin() {
    synchronized (ledger) {
      beganAt = ledger.now();
      catchUpFrom = beganAt;
    }
  }

  /** The ledger's monotonic clock. */
  public long now() {
    return ledger.now();
  }

  /** The time since it began. */
  public long ageMs() {
    synchronized (ledger) {
      return ledger.now() - beganAt;
    }
  }

  /** Queues that are not named are promised nothing. */
  public void setGuarantees(Map<String, Map<String, Guarantee>> byQueueAndPartition) {
    forEach(ledger.queues(), (queue, now) -> queue.promise(
        byQueueAndPartition.getOrDefault(queue.path(), Collections.emptyMap()), now));
  }

  /** Those queues' rows since the last cut, in order. They are fetched as they are read. */
  public Iterator<Map.Entry<RowKey, Figures>> peek(List<String> customNames,
      Predicate<String> queues) {
    return rows(queues, customNames, (queue, now) -> { });
  }

  /** All rows, as {@link #peek} gives them. The ledger forgets each, so read to the end. */
  public Iterator<Map.Entry<RowKey, Figures>> cut(List<String> customNames) {
    return rows(path -> true, customNames, QueueNode::cut);
  }

  /** The nodes whose survivors are in the rows since the last cut. */
  public Set<String> nodesHeard() {
    Set<String> heard;
    List<NodeId> used;
    synchronized (ledger) {
      heard = new HashSet<>(nodes.keySet());
      used = new ArrayList<>(nodesUsed);
    }
    used.forEach(node -> heard.add(node.toString()));
    return heard;
  }

  /**
   * Call it just before a cut. The rows of nodes that register later will not reach back past it.
   *
   * @return as {@link #nodesHeard}
   */
  public Set<String> leavePastToSurvivors() {
    synchronized (ledger) {
      catchUpFrom = listsSurvivors ? ledger.now() : beganAt;
      return nodesHeard();
    }
  }

  /** Nobody will ask for {@link #nodesHeard} again. */
  public void stopNamingNodes() {
    synchronized (ledger) {
      nodesUsed = null;
    }
  }

  /** All that have been listed so far, in the order in which nodes reported them. */
  public List<Survivor> survivors() {
    synchronized (ledger) {
      return new ArrayList<>(survivors);
    }
  }

  public int survivorCount() {
    synchronized (ledger) {
      return survivors.size();
    }
  }

  /** History can no longer add to the past, so later ones' rows reach back to the beginning. */
  public void stopListingSurvivors() {
    synchronized (ledger) {
      listsSurvivors = false;
      catchUpFrom = beganAt;
    }
  }

  void charged(NodeId node) {
    if (nodesUsed != null) {
      nodesUsed.add(node);
    }
  }

  /** Accounts for a recovered container's time before its node reported it. */
  void recovered(Cell cell, NodeId id, long[] size, long allocatedAt, long now) {
    long from = allocatedAt;
    if (allocatedAt < beganAt) {
      from = beganAt;
      if (listsSurvivors) {
        HeardNode node = nodes.computeIfAbsent(id.toString(), HeardNode::new);
        survivors.add(new Survivor(cell.key(), node.name, size, beganAt - allocatedAt));
        from = node.catchUpFrom;
      }
    }
    cell.catchUp(size, now - from, now - Math.max(beganAt, allocatedAt));
  }

  /** The first queues are read at once, so that the caller can take the time right afterwards. */
  private Iterator<Map.Entry<RowKey, Figures>> rows(Predicate<String> wanted,
      List<String> customNames, ObjLongConsumer<QueueNode> afterwards) {
    List<QueueNode> queues = ledger.queues();
    queues.removeIf(queue -> !wanted.test(queue.path()));
    queues.sort(Comparator.comparing(QueueNode::path));
    Iterator<Iterator<Map.Entry<RowKey, Figures>>> groups =
        Iterators.transform(Iterators.partition(queues.iterator(), QUEUES_AT_ONCE), some -> {
          // Sorted only after the lock is released.
          Map<RowKey, Figures> rows = new LinkedHashMap<>();
          forEach(some, (queue, now) -> {
            queue.report(rows, customNames, now);
            afterwards.accept(queue, now);
          });
          return new TreeMap<>(rows).entrySet().iterator();
        });
    return groups.hasNext() ? Iterators.concat(groups.next(), Iterators.concat(groups))
        : Collections.emptyIterator();
  }

  private void forEach(List<QueueNode> queues, ObjLongConsumer<QueueNode> action) {
    for (QueueNode queue : queues) {
      synchronized (ledger) {
        action.accept(queue, ledger.now());
      }
    }
  }

  /** All of a node's survivors are treated alike, even if a cut comes while they are reported. */
  private final class HeardNode {
    private final String name;
    private final long catchUpFrom = Journal.this.catchUpFrom;

    HeardNode(String name) {
      this.name = name;
    }
  }
}
