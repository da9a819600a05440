/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Request.Run;

/**
 * All that one attempt waits for. A rise appends a run, a fall trims the newest, and an allocation
 * takes the oldest. Every key has a run, as it has a far larger entry in the scheduler, so amounts
 * are always exact. Past {@link #MAX_RUNS}, a further rise joins its key's newest run, which then
 * gives no sample rather than a wrong one.
 */
final class Requests {
  static final int MAX_RUNS = 65_536;

  private final Map<RequestKey, Request> byKey = new HashMap<>(4);
  /** In the order of their making, which is that of their age. */
  private final Set<Run> runs = new LinkedHashSet<>(4);
  private long containers;

  boolean isEmpty() {
    return runs.isEmpty();
  }

  long since() {
    return runs.iterator().next().since();
  }

  long count(RequestKey key) {
    Request request = byKey.get(key);
    return request == null ? 0 : request.count();
  }

  long count() {
    return containers;
  }

  /** Adds the demand under the key to the queue's, or takes it away if {@code sign} is -1. */
  void book(RequestKey key, QueueNode queue, int sign, long now) {
    Request request = byKey.get(key);
    if (request != null) {
      request.book(queue, sign, now);
    }
  }

  void bookAll(QueueNode queue, int sign, long now) {
    byKey.values().forEach(request -> request.book(queue, sign, now));
  }

  /** The requests that have waited longest. */
  List<Ask> oldest(int limit, long now) {
    return runs.stream().map(Run::request).distinct().limit(limit)
        .map(request -> request.toAsk(now)).collect(Collectors.toList());
  }

  /** Sets the count under the ask's key. A rise gives samples only if it is {@code timed}. */
  void set(Ask ask, long now, boolean timed) {
    Request request = byKey.get(ask.key());
    if (request == null) {
      if (ask.containers() <= 0) {
        return;
      }
      request = new Request(ask.key());
      byKey.put(ask.key(), request);
    }
    request.describe(ask.partition(), ask.size());
    long wanted = Math.max(0, ask.containers());
    if (wanted > request.count()) {
      containers += wanted - request.count();
      runToExtend(request, now, timed).change(wanted - request.count());
    }
    while (request.count() > wanted) {
      Run newest = request.runs().getLast();
      shrink(newest, Math.min(newest.containers(), request.count() - wanted));
    }
  }

  /** Takes one container off the oldest run under the key, and returns that run, or null. */
  Run take(RequestKey key) {
    Request request = byKey.get(key);
    if (request == null) {
      return null;
    }
    Run oldest = request.runs().getFirst();
    shrink(oldest, 1);
    return oldest;
  }

  void clear() {
    byKey.clear();
    runs.clear();
    containers = 0;
  }

  private Run runToExtend(Request request, long now, boolean timed) {
    Run newest = request.runs().peekLast();
    if (newest != null && newest.since() == now && newest.isTimed() == timed) {
      return newest;
    }
    if (newest != null && runs.size() >= MAX_RUNS) {
      newest.loseTiming();
      return newest;
    }
    Run run = request.new Run(now, timed);
    request.runs().addLast(run);
    runs.add(run);
    return run;
  }

  private void shrink(Run run, long by) {
    containers -= by;
    run.change(-by);
    if (run.containers() == 0) {
      Deque<Run> siblings = run.request().runs();
      if (run.equals(siblings.getFirst())) {
        siblings.removeFirst();
      } else {
        siblings.removeLast();
      }
      runs.remove(run);
      if (siblings.isEmpty()) {
        byKey.remove(run.request().key());
      }
    }
  }
}
