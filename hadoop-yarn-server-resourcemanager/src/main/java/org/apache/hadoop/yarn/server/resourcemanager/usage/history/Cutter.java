/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Portion;

/** Cuts one claim's rows to fit its time, some buckets, and the changes of prices. */
final class Cutter {
  /** A source's rows have few different times, unless it is an estimate. */
  private static final int PIECES_KEPT = 4096;

  private final Claim claim;
  private final Buckets buckets;
  private final PriceHistory prices;
  private final Map<Range<Long>, List<Piece>> pieces = new HashMap<>();
  private int kept;

  Cutter(Claim claim, Buckets buckets, PriceHistory prices) {
    this.claim = claim;
    this.buckets = buckets;
    this.prices = prices;
  }

  List<Piece> piecesOf(Row row) {
    Range<Long> span = Range.closedOpen(row.from(), row.to());
    List<Piece> found = pieces.get(span);
    if (found == null) {
      if (kept > PIECES_KEPT) {
        pieces.clear();
        kept = 0;
      }
      found = cut(span);
      pieces.put(span, found);
      kept += found.size() + 1;
    }
    return found;
  }

  private List<Piece> cut(Range<Long> row) {
    Spans rowTime = claim.source().header().covered()
        .within(Spans.of(row.lowerEndpoint(), row.upperEndpoint()));
    List<Piece> result = new ArrayList<>(1);
    for (Range<Long> span : rowTime.within(claim.time()).list()) {
      for (long from = span.lowerEndpoint(); from < span.upperEndpoint();) {
        Range<Long> bucket = buckets.around(from, row);
        Range<Long> priced = bucket.intersection(prices.around(from));
        long to = Math.min(priced.upperEndpoint(), span.upperEndpoint());
        result.add(new Piece(bucket, priced, prices.at(from), new Portion(
            rowTime.before(from).length(), rowTime.before(to).length(), rowTime.length())));
        from = to;
      }
    }
    return result;
  }

  /** The part of a row that falls in one bucket, under one list of prices. */
  static final class Piece {
    private final Range<Long> bucket;
    private final Range<Long> pricedAlike;
    private final Prices prices;
    private final Portion portion;

    Piece(Range<Long> bucket, Range<Long> pricedAlike, Prices prices, Portion portion) {
      this.bucket = bucket;
      this.pricedAlike = pricedAlike;
      this.prices = prices;
      this.portion = portion;
    }

    Range<Long> bucket() {
      return bucket;
    }

    /** The part of the bucket that has the same prices. */
    Range<Long> pricedAlike() {
      return pricedAlike;
    }

    Prices prices() {
      return prices;
    }

    Portion portion() {
      return portion;
    }
  }
}
