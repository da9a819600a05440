/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One leaf queue in one partition: what it holds, wants and is promised, since the last cut. */
final class Share {
  private static final long[] NOTHING = {};

  private final QueueNode queue;
  private final String partition;
  private final Map<String, Cell> cells = new HashMap<>(2);
  private final Meter allocated = new Meter();
  private final Meter pending = new Meter();
  private final Meter guaranteed = new Meter();
  private Guarantee guarantee = Guarantee.NONE;
  private long[] peaks = NOTHING;
  /** The part of what is allocated that schedulers do not count against a guarantee. */
  private long[] opportunistic = NOTHING;
  /** Without opportunistic containers. Null until the first request, as most shares are idle. */
  private WantedSizes wanted;
  /** From the beginning until {@code countedUntil}. */
  private long starvedMs;
  private long countedUntil;
  private long starvedMsAtCut;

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
    countStarvationUntil(now);
    allocated.change(size, times, now);
    peaks = grown(peaks, size.length);
    for (int resource = 0; resource < size.length; resource++) {
      peaks[resource] = Math.max(peaks[resource], allocated.amount(resource));
    }
  }

  /** One of the allocated containers is opportunistic, or is no longer if {@code sign} is -1. */
  void markOpportunistic(long[] size, int sign, long now) {
    countStarvationUntil(now);
    opportunistic = grown(opportunistic, size.length);
    for (int resource = 0; resource < size.length; resource++) {
      opportunistic[resource] += sign * size[resource];
    }
  }

  /** So many more of the request's containers are wanted, or fewer if it is negative. */
  void want(Request request, long containers, long now) {
    countStarvationUntil(now);
    pending.change(request.size(), containers, now);
    if (!request.key().isOpportunistic()) {
      if (wanted == null) {
        wanted = new WantedSizes();
      }
      wanted.add(request.size(), containers);
    }
  }

  void promise(Guarantee newGuarantee, long now) {
    if (newGuarantee != guarantee) {
      countStarvationUntil(now);
      guaranteed.change(guarantee.size(), -1, now);
      guarantee = newGuarantee;
      guaranteed.change(guarantee.size(), 1, now);
    }
  }

  /** Null if it has no guarantee and was never starved. */
  Starvation starvation(long now) {
    long totalMs = starvedMs(now);
    return guarantee == Guarantee.NONE && totalMs == 0 ? null
        : new Starvation(partition, isStarved(), totalMs);
  }

  /** Adds the rows since the last cut. */
  void report(Map<RowKey, Figures> rows, List<String> customNames, long now) {
    Figures figures = new Figures();
    pending.addTo(figures, Measure.PENDING, customNames, now);
    guaranteed.addTo(figures, Measure.GUARANTEED, customNames, now);
    figures.add(Figures.STARVED, starvedMs(now) - starvedMsAtCut);
    figures.add(Measure.PEAK, resource -> amountIn(peaks, resource), customNames);
    if (!figures.isEmpty()) {
      rows.put(RowKey.of(queue.path(), "", partition, RowKey.QUEUE), figures);
    }
    cells.values().forEach(cell -> cell.report(rows, customNames, now));
  }

  /** Whether it would add no row. */
  boolean isBlank() {
    return cells.isEmpty() && Arrays.stream(peaks).allMatch(peak -> peak == 0)
        && pending.isBlank() && guaranteed.isBlank();
  }

  /** Starts the next interval, and forgets users who hold nothing. */
  void cut(long now) {
    cells.values().removeIf(cell -> cell.cut(now));
    allocated.cut(now);
    pending.cut(now);
    guaranteed.cut(now);
    Arrays.setAll(peaks, allocated::amount);
    starvedMsAtCut = starvedMs(now);
  }

  /** Comes before each change, so that a burst of changes judges the queue once a millisecond. */
  private void countStarvationUntil(long now) {
    starvedMs = starvedMs(now);
    countedUntil = now;
  }

  private long starvedMs(long now) {
    return now > countedUntil && isStarved() ? starvedMs + now - countedUntil : starvedMs;
  }

  private boolean isStarved() {
    return wanted != null && !wanted.isEmpty() && guarantee.isUnmet(
        resource -> allocated.amount(resource) - amountIn(opportunistic, resource), wanted);
  }

  private static long amountIn(long[] amounts, int resource) {
    return resource < amounts.length ? amounts[resource] : 0;
  }

  private static long[] grown(long[] amounts, int resources) {
    return amounts.length < resources ? Arrays.copyOf(amounts, resources) : amounts;
  }
}
