/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import org.apache.hadoop.thirdparty.com.google.common.collect.Iterators;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Journal;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Survivor;

/** Cuts one active term's ledger into batches. It does no I/O. Thread-safe. */
final class Recorder {
  private static final long CLOCK_LEAD_NOTED_MS = TimeUnit.MINUTES.toMillis(1);
  /** Far longer than the scheduler takes to recover one node's containers. */
  private static final long NODE_RECOVERY_MS = 100;

  private final Journal journal;
  private final HistorySettings settings;
  private final Prices prices;
  private final HistoryClock clock;
  private final Consumer<Batch> output;
  private final long beganAt;
  private long sequence;
  private long sequenceOfCut;
  private long lastCut;
  /** Until the nodes have had time to register, each batch says which of them it has. */
  private boolean namesNodes = true;
  private boolean ended;
  private volatile int settledSurvivors;

  Recorder(Journal journal, HistorySettings settings, Prices prices, LongSupplier wallClock,
      Consumer<Batch> output) {
    this.journal = journal;
    this.settings = settings;
    this.prices = prices;
    this.output = output;
    journal.begin();
    clock = new HistoryClock(journal::now, wallClock);
    beganAt = clock.now();
    lastCut = beganAt;
  }

  Journal journal() {
    return journal;
  }

  HistorySettings settings() {
    return settings;
  }

  long beganAt() {
    return beganAt;
  }

  /** Earlier than {@link #beganAt} if the clock has since turned out to have been ahead. */
  synchronized long believedBeginning() {
    return beganAt - clock.setBackMs();
  }

  synchronized long now() {
    return clock.now();
  }

  synchronized long lastCut() {
    return lastCut;
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  /** Lets the caller use the clock, which it must not keep. */
  synchronized <T> T readClock(Function<HistoryClock, T> reader) {
    return reader.apply(clock);
  }

  synchronized void tellClock(Consumer<HistoryClock> news) {
    news.accept(clock);
  }

  /** Null unless history's time and the wall clock's differ. */
  synchronized String clockProblem() {
    long lead = clock.wallClockLead();
    return Math.abs(lead) < CLOCK_LEAD_NOTED_MS ? null : "The wall clock has been changed, and is "
        + TimeUnit.MILLISECONDS.toMinutes(Math.abs(lead)) + " minutes "
        + (lead > 0 ? "ahead of" : "behind") + " history's time. No usage is lost";
  }

  synchronized void cutIfDue() {
    Grid flushes = settings.flushes();
    if (!ended && flushes.floor(clock.now()) != flushes.floor(lastCut)) {
      cut();
    }
  }

  synchronized void end() {
    cut();
    ended = true;
  }

  /** The rows since the last cut, at least of the wanted queues; null once the term has ended. */
  synchronized Batch sinceCut(Predicate<String> queues) {
    if (ended) {
      return null;
    }
    Iterator<Map.Entry<RowKey, Figures>> rows = journal.peek(CustomResources.names(), queues);
    return batch(clock.sinceCut(), namesNodes ? journal.nodesHeard() : null, rows);
  }

  /** The survivors of the nodes that have reported all of theirs. It may sleep for a moment. */
  List<Survivor> settledSurvivors() throws InterruptedException {
    List<Survivor> seen = journal.survivors();
    if (seen.size() == settledSurvivors) {
      return seen;
    }
    // In parts, since a pause of the whole JVM would use one up while the scheduler stands still.
    for (int part = 0; part < 10; part++) {
      Thread.sleep(NODE_RECOVERY_MS / 10);
    }
    Set<String> nodes = seen.stream().map(Survivor::node).collect(Collectors.toSet());
    settledSurvivors = seen.size();
    return journal.survivors().stream().filter(survivor -> nodes.contains(survivor.node()))
        .collect(Collectors.toList());
  }

  /** Whether a later batch will have this source's time too. */
  synchronized boolean isProvisional(Header header) {
    return !ended && header.writer() == beganAt && header.tier() == Tier.INCOMING
        && header.sequence() > sequenceOfCut;
  }

  private void cut() {
    Set<String> nodes = namesNodes ? journal.leavePastToSurvivors() : null;
    Iterator<Map.Entry<RowKey, Figures>> rows = journal.cut(CustomResources.names());
    Spans time = clock.cut();
    lastCut = clock.now();
    if (namesNodes && journal.ageMs() >= settings.nodeExpiryMs()) {
      namesNodes = false;
      journal.stopNamingNodes();
    }
    if (settings.isEnabled()) {
      Batch batch = batch(time, nodes, rows);
      sequenceOfCut = sequence;
      output.accept(batch);
    } else {
      rows.forEachRemaining(dropped -> { });
    }
  }

  private Batch batch(Spans time, Set<String> nodes, Iterator<Map.Entry<RowKey, Figures>> rows) {
    Header header = new Header(Tier.INCOMING, time, settings.fineRows(), beganAt, ++sequence)
        .setPrices(Collections.singletonMap(prices, time))
        .setNodes(nodes == null ? null : NodeSet.of(nodes));
    long from = time.from();
    long to = time.to();
    return new Batch(header, Source.Cursor.of(
        Iterators.transform(rows, row -> new Row(row.getValue()).set(row.getKey(), from, to))));
  }
}
