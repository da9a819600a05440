/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Journal;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Measure;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Survivor;

/**
 * Cuts the ledger into batches and labels them with wall time. Labels never go back, even if the
 * wall clock does. It does no I/O. Thread-safe.
 */
final class Recorder {
  private final Journal journal;
  private final HistorySettings settings;
  private final LongSupplier wallClock;
  private final long beganAt;
  private final Backlog backlog = new Backlog();
  private final AtomicLong sequence = new AtomicLong();
  private long lastCut;
  /** What the wall clock said at the last cut. It is before {@link #lastCut} if it was set back. */
  private long clockAtCut;
  private boolean ended;

  Recorder(Journal journal, HistorySettings settings, LongSupplier wallClock) {
    this.journal = journal;
    this.settings = settings;
    this.wallClock = wallClock;
    journal.begin();
    beganAt = wallClock.getAsLong();
    lastCut = beganAt;
    clockAtCut = beganAt;
  }

  long beganAt() {
    return beganAt;
  }

  Backlog backlog() {
    return backlog;
  }

  long nextSequence() {
    return sequence.incrementAndGet();
  }

  synchronized long lastCut() {
    return lastCut;
  }

  /** Returns whether it cut. */
  synchronized boolean cutIfDue() {
    long now = wallClock.getAsLong();
    if (ended || (now >= clockAtCut && now < settings.flushes().next(clockAtCut))) {
      return false;
    }
    clockAtCut = now;
    cut();
    return true;
  }

  synchronized void end() {
    cut();
    ended = true;
  }

  /** All that is not in the store yet, up to now. */
  synchronized List<Batch> unstored() {
    List<Batch> batches = backlog.all();
    batches.add(sinceLastCut(journal.peek(CustomResources.names())));
    return batches;
  }

  /** What the survivors used in a gap before our beginning, as far as they are known. */
  Batch gapCharge(long from, long to, List<Survivor> survivors) {
    NavigableMap<RowKey, Figures> rows = new TreeMap<>();
    List<String> names = CustomResources.names();
    for (Survivor survivor : survivors) {
      rows.computeIfAbsent(survivor.key(), unused -> new Figures())
          .add(Measure.AMOUNT, resource -> resource >= survivor.size().length ? 0
              : survivor.size()[resource] * (Math.min(survivor.ranMs(), beganAt - from)
              - Math.min(survivor.ranMs(), beganAt - to)), names);
    }
    Spans gap = Spans.of(from, to);
    return new Batch(header(gap, gap), rows);
  }

  private void cut() {
    Batch batch = sinceLastCut(journal.cut(CustomResources.names()));
    lastCut = batch.header().covered().to();
    if (settings.isEnabled()) {
      backlog.add(batch);
    }
  }

  private Batch sinceLastCut(NavigableMap<RowKey, Figures> rows) {
    long now = Math.max(lastCut + 1, wallClock.getAsLong());
    return new Batch(header(Spans.of(lastCut, now), Spans.NONE), rows);
  }

  private Header header(Spans covered, Spans estimated) {
    return new Header(
        Tier.INCOMING, covered, estimated, settings.rows(Tier.FINE), beganAt, nextSequence());
  }
}
