/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Portion;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Used;

/** One row of an answer, added up from any number of stored ones. */
public final class ReportRow {
  private static final Figures NOTHING = new Figures();
  private static final BigDecimal MS_PER_HOUR = BigDecimal.valueOf(3_600_000);
  private static final int COST_DECIMALS = 6;

  private final RowKey key;
  private final Range<Long> time;
  private final List<Part> parts = new ArrayList<>(2);
  private RowKey peakOf;
  private boolean hasSeveralPeaks;
  private boolean lacksCustomDemand;
  private int heapBytes = 400;
  private Used used;

  ReportRow(RowKey key, Range<Long> time) {
    this.key = key;
    this.time = time;
  }

  void add(Row stored, Cutter.Piece piece, boolean isOfOlderFormat) {
    String kind = stored.key().kind();
    Figures sum = part(kind, piece.prices());
    heapBytes -= sum.heapBytes();
    sum.add(stored.figures(), piece.portion());
    heapBytes += sum.heapBytes();
    if (stored.figures().columns().get(Figures.PEAK_MEMORY) > 0) {
      hasSeveralPeaks |= peakOf != null && !peakOf.equals(stored.key());
      peakOf = stored.key();
    }
    lacksCustomDemand |= isOfOlderFormat && kind.equals(RowKey.QUEUE);
  }

  /** No less than it takes of the heap. */
  int heapBytes() {
    return heapBytes;
  }

  public RowKey key() {
    return key;
  }

  public long from() {
    return time.lowerEndpoint();
  }

  public long to() {
    return time.upperEndpoint();
  }

  /** The sum of the stored rows of that kind. Do not change it. */
  public Figures figures(String kind) {
    Figures found = NOTHING;
    for (Part part : parts) {
      if (part.kind.equals(kind) && found == NOTHING) {
        found = part.figures;
      } else if (part.kind.equals(kind)) {
        Figures both = new Figures();
        both.add(found, Portion.WHOLE);
        both.add(part.figures, Portion.WHOLE);
        found = both;
      }
    }
    return found;
  }

  /** The cost of its resource-time of those kinds, at the prices that were in force. */
  public BigDecimal cost(Set<String> kinds) {
    return parts.stream().filter(part -> kinds.contains(part.kind))
        .map(part -> part.prices.timesMillis(part.figures)).reduce(BigDecimal.ZERO, BigDecimal::add)
        .divide(MS_PER_HOUR, COST_DECIMALS, RoundingMode.HALF_UP);
  }

  public Used used() {
    if (used == null) {
      used = Used.of(figures(RowKey.USAGE));
    }
    return used;
  }

  /** False if several queues or partitions are added up: their peaks need not have coincided. */
  public boolean hasPeaks() {
    return !hasSeveralPeaks;
  }

  /** Formats 1 and 2 kept no demand, guarantee or peak of custom resources. */
  public boolean hasCustomDemand() {
    return !lacksCustomDemand;
  }

  private Figures part(String kind, Prices prices) {
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i).kind.equals(kind) && parts.get(i).prices.equals(prices)) {
        return parts.get(i).figures;
      }
    }
    Part part = new Part(kind, prices);
    parts.add(part);
    heapBytes += part.figures.heapBytes();
    return part.figures;
  }

  private static final class Part {
    private final String kind;
    private final Prices prices;
    private final Figures figures = new Figures();

    Part(String kind, Prices prices) {
      this.kind = kind;
      this.prices = prices;
    }
  }
}
