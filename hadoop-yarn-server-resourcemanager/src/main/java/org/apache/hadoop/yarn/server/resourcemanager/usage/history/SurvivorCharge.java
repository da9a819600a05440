/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.thirdparty.com.google.common.collect.Iterators;
import org.apache.hadoop.thirdparty.com.google.common.collect.PeekingIterator;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Measure;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Survivor;

/**
 * Charges containers that ran through a restart for the time in which nobody saw them: a gap with
 * no ResourceManager, and an active term's first minutes, before their node had registered. Each
 * such source names the nodes that it charges, and is replaced whole when more are known, so
 * however often this runs, and wherever it is killed, nothing is charged twice.
 */
final class SurvivorCharge {
  private final List<Survivor> survivors;
  private final Set<String> nodes;
  private final long beganAt;
  private final long believedBeginning;
  private final Grid rows;

  private SurvivorCharge(Recorder term) throws InterruptedException {
    survivors = term.settledSurvivors();
    beganAt = term.beganAt();
    believedBeginning = term.believedBeginning();
    rows = term.settings().fineRows();
    nodes = survivors.stream().map(Survivor::node).collect(Collectors.toSet());
  }

  /** For the survivors that the term has found so far. */
  static SurvivorCharge of(Recorder term) throws InterruptedException {
    return new SurvivorCharge(term);
  }

  /** Passes over the sources that are still being recorded. */
  void run(Store store, Predicate<Header> isOpen, Runnable progress) throws IOException {
    if (survivors.isEmpty()) {
      return;
    }
    if (believedBeginning < beganAt) {
      withdrawTimeThatNeverPassed(store, progress);
    }
    StoredFiles listing = store.list(progress);
    List<HistoryFile> files = listing.files();
    Spans rolledUp = Source.covered(Source.select(files, header -> header.tier().isRolledUp()));
    for (Claim claim : Claim.divide(Source.select(files, header -> !header.tier().isRolledUp()),
        Spans.ALL.minus(rolledUp))) {
      Header old = claim.source().header();
      if (old.nodes() != null && !isOpen.test(old)
          && !(old.isEstimate() && old.covered().overlaps(copied(files)))) {
        topUp(store, (HistoryFile) claim.source(), progress);
      }
    }
    for (Spans gap : gaps(listing)) {
      Batch charge = charge(new Header(Tier.SURVIVORS, gap, rows, beganAt, 0).setEstimated(gap)
          .setNodes(NodeSet.of(nodes)), survivor -> true);
      if (charge.rows() > 0) {
        store.write(charge, progress);
      }
    }
  }

  /** A term that began with its clock ahead took the lead for a part of the gap before it. */
  private void withdrawTimeThatNeverPassed(Store store, Runnable progress) throws IOException {
    Spans lead = Spans.of(believedBeginning, beganAt);
    for (HistoryFile file : Source.select(store.list(progress).files(), header ->
        header.isEstimate() && header.writer() == beganAt && header.covered().overlaps(lead))) {
      Header old = file.header();
      List<Claim> rest = Collections.singletonList(new Claim(file, old.covered().minus(lead)));
      if (old.tier() == Tier.SURVIVORS && !Claim.covered(rest).isEmpty()) {
        store.write(Header.of(Tier.SURVIVORS, rest, old.rows()).setNodes(old.nodes()),
            new Merge(rest, Buckets.AS_THEY_ARE, progress));
      }
      store.deleteReplaced(file);
    }
  }

  private static Spans copied(List<HistoryFile> files) {
    return Source.covered(
        Source.select(files, header -> header.isEstimate() && header.tier().isRolledUp()));
  }

  private void topUp(Store store, HistoryFile file, Runnable progress) throws IOException {
    Header old = file.header();
    Set<String> unheard = nodes.stream().filter(node -> !old.nodes().contains(node))
        .collect(Collectors.toSet());
    if (unheard.isEmpty()) {
      return;
    }
    Header header = new Header(old.tier(), old.covered(), old.rows(), old.writer(), old.sequence())
        .setEstimated(old.estimated()).setPrices(old.prices())
        .setNodes(old.nodes().plus(NodeSet.of(unheard)));
    // A term knows the containers that it gave out itself.
    Batch more = charge(header, survivor -> unheard.contains(survivor.node())
        && (old.isEstimate() || startOf(survivor) < old.writer()));
    if (more.rows() > 0) {
      store.write(header, new Merge(
          Arrays.asList(new Claim(file, old.covered()), new Claim(more, old.covered())),
          Buckets.AS_THEY_ARE, progress));
      store.deleteReplaced(file);
    }
  }

  /** The time with no record before this term, and before others that are not rolled up yet. */
  private List<Spans> gaps(StoredFiles listing) {
    Spans known = Source.covered(listing.files())
        .plus(Spans.union(listing.unreadable().stream().map(HistoryFile::spanInName)));
    return Stream.concat(Stream.of(believedBeginning), listing.files().stream().map(Source::header)
            .filter(header -> header.tier() == Tier.INCOMING).map(Header::writer))
        .distinct().filter(start -> start <= believedBeginning && !known.before(start).isEmpty())
        .map(start -> gapBetween(known.before(start).to(), start, listing.files()))
        .filter(gap -> !gap.isEmpty()).collect(Collectors.toList());
  }

  /** If the last term's clock jumped ahead, some of that time was measured, and lies later. */
  private static Spans gapBetween(long lastRow, long start, List<HistoryFile> files) {
    Set<Long> lastTerm = files.stream().map(Source::header)
        .filter(header -> !header.isEstimate() && header.covered().rangeAt(lastRow - 1) != null)
        .map(Header::writer).collect(Collectors.toSet());
    long ahead = Source.measured(Source.select(files, header -> lastTerm.contains(header.writer())))
        .within(Spans.of(start, Long.MAX_VALUE)).length();
    return Spans.of(lastRow + ahead, start);
  }

  /** A row begins when its containers did, so that it can be cut anywhere and stay exact. */
  private Batch charge(Header header, Predicate<Survivor> wanted) {
    Spans time = header.covered();
    ToLongFunction<Survivor> start = survivor -> Math.max(time.from(), startOf(survivor));
    List<String> names = CustomResources.names();
    PeekingIterator<Survivor> left = Iterators.peekingIterator(survivors.stream()
        .filter(survivor -> wanted.test(survivor) && startOf(survivor) < time.to())
        .sorted(Comparator.comparing(Survivor::key).thenComparingLong(start)).iterator());
    return new Batch(header, () -> {
      if (!left.hasNext()) {
        return null;
      }
      Row row =
          new Row(new Figures()).set(left.peek().key(), start.applyAsLong(left.peek()), time.to());
      long ms = time.within(Spans.of(row.from(), row.to())).length();
      while (left.hasNext() && left.peek().key().equals(row.key())
          && start.applyAsLong(left.peek()) == row.from()) {
        long[] size = left.next().size();
        for (int resource = 0; resource < size.length; resource++) {
          row.figures().add(Measure.AMOUNT, resource,
              BigInteger.valueOf(size[resource]).multiply(BigInteger.valueOf(ms)), names);
        }
      }
      return row;
    });
  }

  private long startOf(Survivor survivor) {
    return beganAt - survivor.ranMs();
  }
}
