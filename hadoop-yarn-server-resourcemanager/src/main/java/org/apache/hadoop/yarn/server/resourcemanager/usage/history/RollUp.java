/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import org.apache.hadoop.thirdparty.com.google.common.collect.Range;

/**
 * Moves rows to coarser tiers, and deletes what has expired. Each step writes one file and then
 * deletes only what files in the store cover, so it can be killed, or run twice at once, anywhere.
 */
final class RollUp {
  private static final int FILES_AT_ONCE = 100;

  private final Store store;
  private final HistorySettings settings;
  private final long writer;
  private final LongSupplier sequence;

  RollUp(Store store, HistorySettings settings, long writer, LongSupplier sequence) {
    this.store = store;
    this.settings = settings;
    this.writer = writer;
    this.sequence = sequence;
  }

  /**
   * Does one step, so that a flush never waits behind a long backlog.
   *
   * @param now up to when this writer's own rows are stored
   * @return whether there may be more to do
   */
  boolean step(long now) throws IOException {
    List<HistoryFile> files = store.list(Spans.ALL).files();
    // Expiry comes first: late rows must not join a file that holds only part of a coarser row.
    for (Tier tier : Tier.values()) {
      if (expire(files, tier, now)) {
        return true;
      }
    }
    // A day joins its month's file only when it is whole, so that file is rewritten once a day.
    if (promote(files, Tier.INCOMING, Tier.FINE, settings.files(Tier.FINE).floor(now))
        || promote(files, Tier.FINE, Tier.HOURLY, now)
        || promote(files, Tier.HOURLY, Tier.DAILY, settings.rows(Tier.DAILY).floor(now))
        || promote(files, Tier.DAILY, Tier.MONTHLY, settings.rows(Tier.MONTHLY).floor(now))) {
      return true;
    }
    store.sweep();
    return false;
  }

  private boolean promote(List<HistoryFile> files, Tier from, Tier to, long until)
      throws IOException {
    List<HistoryFile> targets = select(files, tier -> tier == to);
    Spans due = Source.covered(select(files, tier -> tier == from)).before(until)
        .minus(Source.covered(select(files, tier -> tier.compareTo(to) >= 0)));
    Grid periods = settings.files(to);
    Long instant = due.isEmpty() ? inTwoFiles(targets, to) : Long.valueOf(due.from());
    if (instant == null) {
      return false;
    }
    Spans period = Spans.of(periods.floor(instant), periods.next(instant));
    List<HistoryFile> replaced = targets.stream()
        .filter(file -> isOnOurGrid(file) && periods.floor(file.header().covered().from())
            == period.from()).collect(Collectors.toList());
    List<HistoryFile> finer = select(files, tier -> tier == from);
    List<Claim> claims = divide(finer, replaced, firstPart(due.within(period), finer), to);
    try (Merge merge = new Merge()) {
      merge.open(claims);
      store.write(new Header(to, Claim.covered(claims), Claim.estimated(claims), settings.rows(to),
          writer, sequence.getAsLong()), merge);
    }
    for (HistoryFile file : replaced) {
      store.delete(file);
    }
    return true;
  }

  /** A merge opens all its files at once, so many are taken in several steps. */
  private static Spans firstPart(Spans due, List<HistoryFile> files) {
    return due.before(files.stream().map(file -> file.header().covered())
        .filter(covered -> !covered.within(due).isEmpty()).mapToLong(Spans::to).sorted()
        .skip(FILES_AT_ONCE).findFirst().orElse(Long.MAX_VALUE));
  }

  /**
   * Late rows may have changed a finer row that is in the target already. Taking a part of it would
   * be a guess, so each target row that gains time is made anew from the finer ones.
   */
  private List<Claim> divide(List<HistoryFile> finer, List<HistoryFile> replaced, Spans due,
      Tier to) {
    Grid rows = settings.rows(to);
    Spans kept = Source.covered(replaced);
    Spans fromFiner = due;
    if (to != Tier.FINE) {
      for (Range<Long> span : due.list()) {
        fromFiner = fromFiner.plus(kept.within(
            Spans.of(rows.floor(span.lowerEndpoint()), rows.ceiling(span.upperEndpoint()))));
      }
    }
    List<Claim> claims = Claim.divide(finer, fromFiner, Claim.Buckets.of(rows));
    claims.addAll(Claim.divide(
        replaced, kept.minus(Claim.covered(claims)), Claim.Buckets.of(rows)));
    return claims;
  }

  /** A period that a crash or a second writer left with two files; null if there is none. */
  private Long inTwoFiles(List<HistoryFile> targets, Tier tier) {
    Set<Long> periods = new HashSet<>();
    for (HistoryFile file : targets) {
      long period = settings.files(tier).floor(file.header().covered().from());
      if (isOnOurGrid(file) && !periods.add(period)) {
        return period;
      }
    }
    return null;
  }

  /** A file from before a change of time zone or step stays as it is, beside the new ones. */
  private boolean isOnOurGrid(HistoryFile file) {
    Grid ours = settings.rows(file.header().tier());
    Grid its = file.header().rows();
    return its.isIn(ours.zone()) && its.step().equals(ours.step());
  }

  /** Returns whether a file went. */
  private boolean expire(List<HistoryFile> files, Tier tier, long now) throws IOException {
    boolean deleted = false;
    Spans coarser = Source.covered(select(files, other -> other.compareTo(tier) > 0));
    Spans finer = Source.covered(select(files, other -> other.compareTo(tier) < 0));
    for (HistoryFile file : select(files, other -> other == tier)) {
      Spans covered = file.header().covered();
      boolean isOld = tier == Tier.INCOMING
          || settings.files(tier).ceiling(covered.to()) <= now - settings.keptMs(tier);
      // The last tiers wait for the finer ones, from which they would be made again without end.
      Spans needed =
          tier.compareTo(Tier.DAILY) >= 0 ? covered.within(finer) : covered.minus(coarser);
      if (isOld && needed.isEmpty()) {
        store.delete(file);
        deleted = true;
      }
    }
    return deleted;
  }

  private static List<HistoryFile> select(List<HistoryFile> files, Predicate<Tier> tiers) {
    return files.stream().filter(file -> tiers.test(file.header().tier()))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
