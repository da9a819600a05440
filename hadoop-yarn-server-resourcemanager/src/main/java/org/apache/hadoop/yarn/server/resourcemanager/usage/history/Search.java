/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/**
 * Answers one query. Each stretch of time is read from the coarsest rows that fit inside a step,
 * one file at a time, so memory follows the answer.
 */
final class Search {
  private static final long DAY_MS = TimeUnit.DAYS.toMillis(1);

  private final Query query;
  private final HistorySettings settings;
  private final Collection<? extends Source> sources;
  private final long from;
  private final long to;
  private final Map<RowKey, Map<Long, ReportRow>> groups = new HashMap<>();
  private int rows;

  Search(Query query, HistorySettings settings, Collection<? extends Source> sources) {
    this.query = query;
    this.settings = settings;
    this.sources = sources;
    Spans known = Source.covered(sources);
    from = finestRowsAt(query.from()).floor(query.from());
    // Memory always covers the present, so the end of what is known is now.
    to = Math.max(from, Math.min(finestRowsAt(query.to() - 1).ceiling(query.to()), known.to()));
  }

  /** The ends of a query may move by up to a day, to where rows begin and end. */
  static Spans timeToList(Query query) {
    return Spans.of(query.from() - 2 * DAY_MS, query.to() + 2 * DAY_MS);
  }

  Report run() throws IOException {
    Spans all = Spans.of(from, to);
    List<Claim> claims = Claim.divide(sources, all, this::fittingTime, this::stepAt);
    Spans gaps = all.minus(Claim.covered(claims));
    // Where no whole row will do, as after a change of time zone, the finest one is cut.
    for (Tier tier : Tier.values()) {
      if (!gaps.isEmpty()) {
        List<Claim> cut = Claim.divide(sources.stream()
            .filter(source -> source.header().tier() == tier).collect(Collectors.toList()),
            gaps, this::stepAt);
        claims.addAll(cut);
        gaps = gaps.minus(Claim.covered(cut));
      }
    }
    Duration resolution = resolution();
    if (query.hasSteps() && query.steps().step().toMillis() % resolution.toMillis() != 0) {
      throw new IllegalArgumentException("step must be a multiple of "
          + SettingReader.format(resolution) + ", since part of that time has no finer rows");
    }
    for (Claim claim : claims) {
      try (Source.Cursor cursor = claim.source().open(query.subtree())) {
        read(claim, cursor);
      }
    }
    List<ReportRow> answer = new ArrayList<>(rows);
    new TreeMap<>(groups).values().forEach(byTime -> answer.addAll(new TreeMap<>(byTime).values()));
    return new Report(from, to, resolution, gaps, Claim.estimated(claims), answer);
  }

  private void read(Claim claim, Source.Cursor cursor) throws IOException {
    RowKey key = null;
    RowKey group = null;
    Map<Long, ReportRow> byTime = null;
    for (Row row = cursor.next(); row != null; row = cursor.next()) {
      if (!row.key().equals(key)) {
        key = row.key();
        if (query.isPast(key.queue())) {
          return;
        }
        group = query.groupOf(key);
        byTime = group == null ? null : groups.computeIfAbsent(group, unused -> new HashMap<>(2));
      }
      if (byTime != null) {
        for (Claim.Piece piece : claim.piecesOf(row)) {
          rowFor(group, byTime, piece.bucket()).add(key, row.figures(), piece.portion());
        }
      }
    }
  }

  private ReportRow rowFor(RowKey group, Map<Long, ReportRow> byTime, Range<Long> step) {
    ReportRow row = byTime.get(step.lowerEndpoint());
    if (row == null) {
      if (++rows > Query.MAX_ROWS) {
        throw new IllegalArgumentException("the answer would have over " + Query.MAX_ROWS
            + " rows; take a longer step, a shorter time, one queue, or less in groupBy");
      }
      row = new ReportRow(group, step.lowerEndpoint(), step.upperEndpoint());
      byTime.put(step.lowerEndpoint(), row);
    }
    return row;
  }

  private Range<Long> stepAt(long instant) {
    Grid steps = query.steps();
    return steps == null ? Range.closedOpen(from, to)
        : Range.closedOpen(Math.max(from, steps.floor(instant)), Math.min(to, steps.next(instant)));
  }

  /**
   * The time of the free rows that lie within one step. Incoming rows are short, and may be cut.
   */
  private Spans fittingTime(Header header, Spans free) {
    Spans covered = header.covered();
    if (header.tier() == Tier.INCOMING) {
      return covered;
    }
    Spans fitting = Spans.NONE;
    Grid grid = header.rows();
    for (long row = grid.floor(covered.from()); row < covered.to(); row = grid.next(row)) {
      Spans time = covered.within(Spans.of(row, grid.next(row)));
      if (!time.isEmpty() && time.minus(free).isEmpty()
          && time.to() <= stepAt(time.from()).upperEndpoint()) {
        fitting = fitting.plus(time);
      }
    }
    return fitting;
  }

  /** Monthly rows only repeat daily ones, so they never make an answer coarser. */
  private Stream<Header> headersUpToDaily() {
    return sources.stream().map(Source::header).filter(header -> header.tier() != Tier.MONTHLY);
  }

  private Grid finestRowsAt(long instant) {
    return headersUpToDaily()
        .filter(header -> header.rows().isIn(settings.zone()))
        .filter(header -> !header.covered().within(Spans.of(header.rows().floor(instant),
            header.rows().next(instant))).isEmpty())
        .map(Header::rows).min(Comparator.comparing(Grid::step)).orElse(settings.rows(Tier.FINE));
  }

  /** The shortest step in which all the known time of the query can be had. */
  private Duration resolution() {
    Map<Duration, Spans> byStep = new TreeMap<>();
    headersUpToDaily()
        .forEach(header -> byStep.merge(header.rows().step(), header.covered(), Spans::plus));
    Duration needed = settings.fineStep();
    Spans left = Spans.of(from, to);
    for (Map.Entry<Duration, Spans> step : byStep.entrySet()) {
      if (!left.within(step.getValue()).isEmpty()) {
        needed = step.getKey();
        left = left.minus(step.getValue());
      }
    }
    return needed;
  }
}
