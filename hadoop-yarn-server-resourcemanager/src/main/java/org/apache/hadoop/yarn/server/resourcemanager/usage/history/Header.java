/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a source says of its rows. It is not changed once it is handed on. */
final class Header {
  /**
   * Best first. Measured rows come before estimates, and coarse before fine. Of two writers, the
   * later one measured better, but the earlier one knew more survivors of a gap.
   */
  static final Comparator<Header> PRECEDENCE = Comparator
      .<Header, Boolean>comparing(header -> !header.isEstimate())
      .thenComparing(header -> header.tier == Tier.SURVIVORS)
      .thenComparing(Header::tier)
      .thenComparingLong(header -> header.tier.isRolledUp() ? header.coveredMs : 0)
      .thenComparingLong(header -> header.isEstimate() ? -header.writer : header.writer)
      .thenComparingLong(Header::sequence)
      .thenComparingLong(header -> header.coveredMs)
      .thenComparingInt(header -> header.nodes == null ? 0 : header.nodes.size()).reversed();

  private final Tier tier;
  private final Spans covered;
  private final long coveredMs;
  private final Grid rows;
  private final long writer;
  private final long sequence;
  private int format = RowFormat.VERSION;
  private Spans estimated = Spans.NONE;
  private boolean survivorsOnly;
  private Map<Prices, Spans> prices = Collections.emptyMap();
  private NodeSet nodes;

  /**
   * Describes a source.
   *
   * @param rows the grid that its rows lie on, or that they will be rolled up to
   * @param writer when its ResourceManager became active
   * @param sequence rises with each source of one writer
   */
  Header(Tier tier, Spans covered, Grid rows, long writer, long sequence) {
    this.tier = tier;
    this.covered = covered;
    this.rows = rows;
    this.writer = writer;
    this.sequence = sequence;
    coveredMs = covered.length();
  }

  /** For the sum of the claims' rows. It ranks no lower than any of their sources. */
  static Header of(Tier tier, List<Claim> claims, Grid rows) {
    Header best = claims.stream().map(claim -> claim.source().header())
        .max(Comparator.comparingLong(Header::writer).thenComparingLong(Header::sequence)).get();
    Map<Prices, Spans> prices = new HashMap<>();
    for (Claim claim : claims) {
      claim.source().header().prices
          .forEach((list, time) -> prices.merge(list, time.within(claim.time()), Spans::plus));
    }
    prices.values().removeIf(Spans::isEmpty);
    return new Header(tier, Claim.covered(claims), rows, best.writer, best.sequence)
        .setEstimated(Claim.estimated(claims)).setPrices(prices)
        .setSurvivorsOnly(claims.stream().allMatch(claim -> claim.source().header().isEstimate()));
  }

  Header setFormat(int version) {
    format = version;
    return this;
  }

  Header setEstimated(Spans time) {
    estimated = time;
    return this;
  }

  Header setSurvivorsOnly(boolean only) {
    survivorsOnly = only;
    return this;
  }

  Header setPrices(Map<Prices, Spans> inForce) {
    prices = inForce;
    return this;
  }

  Header setNodes(NodeSet heardFrom) {
    nodes = heardFrom;
    return this;
  }

  Tier tier() {
    return tier;
  }

  Spans covered() {
    return covered;
  }

  Grid rows() {
    return rows;
  }

  long writer() {
    return writer;
  }

  long sequence() {
    return sequence;
  }

  int format() {
    return format;
  }

  /** The part of its time for which only surviving containers are known. */
  Spans estimated() {
    return estimated;
  }

  /**
   * Whether it has only survivors' rows, which any measured ones replace. Before format 3, rolling
   * up mixed the two, so such files count as measured.
   */
  boolean isEstimate() {
    return tier == Tier.SURVIVORS || survivorsOnly;
  }

  /** When each list of prices was in force. Estimates, and time of older formats, have none. */
  Map<Prices, Spans> prices() {
    return prices;
  }

  /** Whether some of its time was recorded before format 3, which began to keep prices. */
  boolean hasOlderTime() {
    return prices.values().stream().mapToLong(Spans::length).sum() < coveredMs;
  }

  /** The only nodes whose surviving containers it charges; null if it lacks no node. */
  NodeSet nodes() {
    return nodes;
  }
}
