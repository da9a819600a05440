/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Portion;

/** The time that is taken from one source, and how its rows are cut to fit that and a grid. */
final class Claim {
  private final Source source;
  private final Spans time;
  private final Buckets buckets;
  /** By a row's start. A source has few different ones. */
  private final Map<Long, List<Piece>> pieces = new HashMap<>();

  private Claim(Source source, Spans time, Buckets buckets) {
    this.source = source;
    this.time = time;
    this.buckets = buckets;
  }

  /**
   * Gives each instant of {@code wanted} to the best source that offers it.
   *
   * @param offer the part of a source's time that it can serve, given the time that is still free
   */
  static List<Claim> divide(Collection<? extends Source> sources, Spans wanted,
      BiFunction<Header, Spans, Spans> offer, Buckets buckets) {
    List<Source> ranked = new ArrayList<>(sources);
    ranked.sort(Comparator.comparing(Source::header, Header.PRECEDENCE));
    List<Claim> claims = new ArrayList<>();
    Spans free = wanted;
    for (Source source : ranked) {
      if (!source.header().covered().within(free).isEmpty()) {
        Spans time = offer.apply(source.header(), free).within(free);
        if (!time.isEmpty()) {
          claims.add(new Claim(source, time, buckets));
          free = free.minus(time);
        }
      }
    }
    return claims;
  }

  /** Gives each instant of {@code wanted} to the best source that covers it. */
  static List<Claim> divide(Collection<? extends Source> sources, Spans wanted, Buckets buckets) {
    return divide(sources, wanted, (header, free) -> header.covered(), buckets);
  }

  static Spans covered(List<Claim> claims) {
    return claims.stream().map(claim -> claim.time).reduce(Spans.NONE, Spans::plus);
  }

  static Spans estimated(List<Claim> claims) {
    return claims.stream().map(claim -> claim.time.within(claim.source.header().estimated()))
        .reduce(Spans.NONE, Spans::plus);
  }

  Source source() {
    return source;
  }

  List<Piece> piecesOf(Row row) {
    List<Piece> found = pieces.get(row.from());
    if (found == null) {
      found = cut(source.header().covered().within(Spans.of(row.from(), row.to())));
      pieces.put(row.from(), found);
    }
    return found;
  }

  private List<Piece> cut(Spans rowTime) {
    List<Piece> result = new ArrayList<>(1);
    for (Range<Long> span : rowTime.within(time).list()) {
      for (long from = span.lowerEndpoint(); from < span.upperEndpoint();) {
        Range<Long> bucket = buckets.around(from);
        long to = Math.min(bucket.upperEndpoint(), span.upperEndpoint());
        result.add(new Piece(
            bucket, rowTime.before(from).length(), rowTime.before(to).length(), rowTime.length()));
        from = to;
      }
    }
    return result;
  }

  /** Where rows are added up. */
  interface Buckets {
    Range<Long> around(long instant);

    static Buckets of(Grid grid) {
      return instant -> Range.closedOpen(grid.floor(instant), grid.next(instant));
    }
  }

  /**
   * The part of a row that falls in one bucket. A row's sums are spread evenly over its time, and
   * rounded so that its pieces add up to it exactly.
   */
  static final class Piece {
    private final Range<Long> bucket;
    private final Portion portion;

    Piece(Range<Long> bucket, long start, long end, long length) {
      this.bucket = bucket;
      portion = new Portion(start, end, length);
    }

    Range<Long> bucket() {
      return bucket;
    }

    Portion portion() {
      return portion;
    }
  }
}
