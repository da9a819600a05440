/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One user's part of a {@link Share}, since the last cut. */
final class Cell {
  private final Share share;
  private final RowKey key;
  private final Meter allocated = new Meter();
  private final Histogram firstContainerWaits = new Histogram();
  private final Histogram containerWaits = new Histogram();
  private final Map<RowKey, Work> lost = new HashMap<>(2);
  /** Null if nothing was reported. */
  private Used used;
  private long containers;
  private boolean forgotten;

  Cell(Share share, String user) {
    this.share = share;
    key = RowKey.of(share.queue().path(), user, share.partition(), RowKey.USAGE);
  }

  RowKey key() {
    return key;
  }

  Share share() {
    return share;
  }

  /** If so, whoever remembers this cell must ask its share for a new one. */
  boolean isForgotten() {
    return forgotten;
  }

  Histogram firstContainerWaits() {
    return firstContainerWaits;
  }

  Histogram containerWaits() {
    return containerWaits;
  }

  /** One container comes, or goes if {@code sign} is -1. */
  void allocate(long[] size, int sign, long now) {
    containers += sign;
    allocated.change(size, sign, now);
    share.allocate(size, sign, now);
  }

  /** Adds time before a container was known: to history's rows, and to the queue's counters. */
  void catchUp(long[] size, long rowMs, long counterMs) {
    allocated.catchUp(size, rowMs);
    share.allocated().catchUp(size, counterMs);
  }

  void use(Used more) {
    if (used == null) {
      used = new Used();
    }
    used.add(more);
    share.queue().use(more);
  }

  void addLost(Outcome outcome, Reason reason, Work work) {
    lost.merge(key.lost(outcome, reason), work, Work::plus);
  }

  void report(Map<RowKey, Figures> rows, List<String> customNames, long now) {
    Figures usage = new Figures();
    allocated.addTo(usage, Measure.AMOUNT, customNames, now);
    usage.firstContainerWaits().add(firstContainerWaits);
    usage.containerWaits().add(containerWaits);
    if (used != null) {
      Use.ALL.forEach(use -> usage.add(use.column(), used.raw(use)));
    }
    if (!usage.isEmpty()) {
      rows.put(key, usage);
    }
    lost.forEach((row, work) -> {
      Figures loss = new Figures();
      loss.add(Figures.CONTAINERS, work.containers());
      loss.add(Measure.AMOUNT, resource -> work.seconds(resource).millis(), customNames);
      rows.put(row, loss);
    });
  }

  /** Starts the next interval. Returns whether the cell is now forgotten. */
  boolean cut(long now) {
    allocated.cut(now);
    firstContainerWaits.clear();
    containerWaits.clear();
    lost.clear();
    used = null;
    forgotten = containers == 0;
    return forgotten;
  }
}
