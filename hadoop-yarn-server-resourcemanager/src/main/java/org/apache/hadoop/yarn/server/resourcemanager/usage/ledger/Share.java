/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One leaf queue in one partition: what it holds, wants and is promised, since the last cut. */
final class Share {
  private final QueueNode queue;
  private final String partition;
  private final Map<String, Cell> cells = new HashMap<>(2);
  private final Meter allocated = new Meter();
  private final Meter pending = new Meter();
  private final Meter guaranteed = new Meter();
  private Guarantee guarantee = Guarantee.NONE;
  private long peakMemory;
  private long peakVcores;
  private long starvedMs;
  private boolean starved;
  private long starvedSince;

  Share(QueueNode queue, String partition) {
    this.queue = queue;
    this.partition = partition;
  }

  QueueNode queue() {
    return queue;
  }

  String partition() {
    return partition;
  }

  Meter allocated() {
    return allocated;
  }

  Cell cell(String user) {
    return cells.computeIfAbsent(user, unused -> new Cell(this, user));
  }

  void allocate(long[] size, long times, long now) {
    allocated.change(size, times, now);
    peakMemory = Math.max(peakMemory, allocated.amount(Work.MEMORY));
    peakVcores = Math.max(peakVcores, allocated.amount(Work.VCORES));
    reviewStarvation(now);
  }

  void want(long[] size, long times, long now) {
    pending.change(size, times, now);
    reviewStarvation(now);
  }

  void promise(Guarantee newGuarantee, long now) {
    guaranteed.change(guarantee.size(), -1, now);
    guarantee = newGuarantee;
    guaranteed.change(guarantee.size(), 1, now);
    reviewStarvation(now);
  }

  /** Adds the rows since the last cut. */
  void report(Map<RowKey, Figures> rows, List<String> customNames, long now) {
    Figures figures = new Figures();
    pending.addTo(figures, Measure.PENDING, customNames, now);
    guaranteed.addTo(figures, Measure.GUARANTEED, customNames, now);
    figures.add(Figures.STARVED, starvedMs + (starved ? now - starvedSince : 0));
    figures.add(Figures.PEAK_MEMORY, peakMemory);
    figures.add(Figures.PEAK_VCORES, peakVcores);
    if (!figures.isEmpty()) {
      rows.put(RowKey.of(queue.path(), "", partition, RowKey.QUEUE), figures);
    }
    cells.values().forEach(cell -> cell.report(rows, customNames, now));
  }

  /** Whether it would add no row. */
  boolean isBlank() {
    return cells.isEmpty() && peakMemory == 0 && pending.isBlank() && guaranteed.isBlank();
  }

  /** Starts the next interval, and forgets users who hold nothing. */
  void cut(long now) {
    cells.values().removeIf(cell -> cell.cut(now));
    allocated.cut(now);
    pending.cut(now);
    guaranteed.cut(now);
    peakMemory = allocated.amount(Work.MEMORY);
    peakVcores = allocated.amount(Work.VCORES);
    starvedMs = 0;
    starvedSince = now;
  }

  private void reviewStarvation(long now) {
    if (starved) {
      starvedMs += now - starvedSince;
    }
    starvedSince = now;
    starved = pending.amount(Work.MEMORY) > 0 && guarantee.exceeds(allocated);
  }
}
