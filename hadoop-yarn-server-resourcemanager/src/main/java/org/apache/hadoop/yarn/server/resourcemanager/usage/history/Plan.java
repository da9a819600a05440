/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

import org.apache.hadoop.thirdparty.com.google.common.collect.Range;

/**
 * Which source answers which part of a query's time: the coarsest rows that fit inside a step. A
 * row is cut only if no finer ones have all its time, and then no finer one is used for any of it,
 * so no instant counts twice. Immutable.
 */
final class Plan {
  /** The ends of a query move by less than this, to where rows begin and end. */
  static final long NEAR_MS = TimeUnit.DAYS.toMillis(2);

  private final Query query;
  private final HistorySettings settings;
  private final List<Source> measured;
  /** For each tier, the time that the tiers below it have measured. */
  private final Map<Tier, Spans> finer = new EnumMap<>(Tier.class);
  private final long from;
  private final long to;
  private final List<Claim> claims;

  Plan(Query query, HistorySettings settings, List<Source> all, long now) {
    this.query = query;
    this.settings = settings;
    // After a wrong clock was put right, some rows may lie in the future.
    long end = query.reachesNow() ? Long.MAX_VALUE - NEAR_MS : query.to();
    Spans near = Spans.of(query.from() - NEAR_MS, end + NEAR_MS);
    List<Source> sources = Source.select(all, header -> header.covered().overlaps(near));
    measured = Source.select(sources, header -> !header.isEstimate());
    Spans below = Spans.NONE;
    for (Tier tier : Tier.values()) {
      finer.put(tier, below);
      below = below.plus(Source.covered(Source.select(measured, header -> header.tier() == tier)));
    }
    from = rowsAt(query.from()).floor(query.from());
    long last = below.isEmpty() ? now : Math.max(now, below.to());
    to = Math.max(from,
        query.reachesNow() ? last : Math.min(rowsAt(end - 1).ceiling(end), last));
    claims = Claim.divide(measured, Spans.of(from, to), this::timeToTake);
    claims.addAll(Claim.divide(Source.select(sources, Header::isEstimate),
        Spans.of(from, Math.min(to, now)).minus(Claim.covered(claims))));
  }

  long from() {
    return from;
  }

  long to() {
    return to;
  }

  List<Claim> claims() {
    return claims;
  }

  Range<Long> stepAt(long instant) {
    Grid steps = query.steps();
    return steps == null ? Range.closedOpen(from, to)
        : Range.closedOpen(Math.max(from, steps.floor(instant)), Math.min(to, steps.next(instant)));
  }

  /** The shortest step in which all the known time of the query can be had. */
  Duration resolution() {
    Map<Duration, List<Source>> byStep = measured.stream()
        .filter(source -> source.header().tier() != Tier.MONTHLY).collect(Collectors.groupingBy(
            source -> source.header().rows().step(), TreeMap::new, Collectors.toList()));
    Duration needed = settings.fineStep();
    Spans left = Spans.of(from, to);
    for (Map.Entry<Duration, List<Source>> step : byStep.entrySet()) {
      Spans covered = Source.covered(step.getValue());
      if (left.overlaps(covered)) {
        needed = step.getKey();
        left = left.minus(covered);
      }
    }
    return needed;
  }

  /** Incoming rows are short, and may be cut. Monthly ones only repeat days, and never are. */
  private Spans timeToTake(Header header) {
    Spans covered = header.covered();
    if (header.tier() == Tier.INCOMING || fits(covered)) {
      return covered;
    }
    List<Spans> taken = new ArrayList<>();
    Grid grid = header.rows();
    for (long row = grid.floor(covered.from()); row < covered.to(); row = grid.next(row)) {
      Spans time = covered.within(Spans.of(row, grid.next(row)));
      if (!time.isEmpty() && (fits(time)
          || (header.tier() != Tier.MONTHLY && !finer.get(header.tier()).encloses(time)))) {
        taken.add(time);
      }
    }
    return Spans.union(taken.stream());
  }

  private boolean fits(Spans time) {
    return time.from() >= from && time.from() < to
        && time.to() <= stepAt(time.from()).upperEndpoint();
  }

  /** The finest grid that cuts no row near that instant. An end of a query moves out to it. */
  private Grid rowsAt(long instant) {
    Grid found = settings.fineRows();
    Spans near = Spans.of(instant - NEAR_MS, instant + NEAR_MS);
    for (Source source : measured) {
      Header header = source.header();
      Grid rows = header.rows();
      if (header.tier() != Tier.MONTHLY && rows.step().compareTo(found.step()) > 0
          && header.covered().overlaps(near) && rows.isIn(settings.zone())
          && !finer.get(header.tier()).encloses(
              header.covered().within(Spans.of(rows.floor(instant), rows.next(instant))))) {
        found = rows;
      }
    }
    return found;
  }
}
