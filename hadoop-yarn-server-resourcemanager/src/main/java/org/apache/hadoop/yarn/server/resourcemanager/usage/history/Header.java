/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.Comparator;

/** What a source says of its rows. Immutable. */
final class Header {
  /**
   * Best first: rolled up before raw, measured before estimated, and then the newer. Coarser files
   * are made from finer ones, so they are newer unless late rows have yet to reach them.
   */
  static final Comparator<Header> PRECEDENCE = Comparator
      .<Header, Boolean>comparing(header -> header.tier != Tier.INCOMING)
      .thenComparing(header -> header.tier != Tier.INCOMING || header.estimated.isEmpty())
      .thenComparingLong(Header::writer).thenComparingLong(Header::sequence).reversed();

  private final Tier tier;
  private final Spans covered;
  private final Spans estimated;
  private final Grid rows;
  private final long writer;
  private final long sequence;

  /**
   * Describes a source.
   *
   * @param estimated the part of {@code covered} for which only surviving containers are known
   * @param rows the grid that its rows lie on; incoming rows lie on none
   * @param writer when its ResourceManager became active
   * @param sequence rises with each source of one writer
   */
  Header(Tier tier, Spans covered, Spans estimated, Grid rows, long writer, long sequence) {
    this.tier = tier;
    this.covered = covered;
    this.estimated = estimated;
    this.rows = rows;
    this.writer = writer;
    this.sequence = sequence;
  }

  Tier tier() {
    return tier;
  }

  Spans covered() {
    return covered;
  }

  Spans estimated() {
    return estimated;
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
}
