/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.Collectors;

import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.thirdparty.com.google.common.collect.Iterators;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/**
 * Adds up the rows of several claims, in order. It holds one key's rows at a time, however many
 * users a queue has. No row that it makes spans a change of prices.
 */
final class Merge implements Source.Cursor {
  /** Each open source takes a few hundred KB. More are first added up in groups, in memory. */
  private static final int SOURCES_AT_ONCE = 64;
  private static final Comparator<Range<Long>> BY_TIME =
      Comparator.<Range<Long>, Long>comparing(Range::lowerEndpoint)
          .thenComparing(Range::upperEndpoint);

  private final List<Claim> claims;
  private final Buckets buckets;
  private final PriceHistory prices;
  private final Runnable progress;
  private final List<Source.Cursor> cursors = new ArrayList<>();
  private PriorityQueue<Input> inputs;
  private Iterator<Row> ready = Collections.emptyIterator();

  Merge(List<Claim> claims, Buckets buckets, Runnable progress) {
    this(claims, buckets,
        new PriceHistory(claims.stream().map(Claim::source).collect(Collectors.toList())),
        progress);
  }

  private Merge(List<Claim> claims, Buckets buckets, PriceHistory prices, Runnable progress) {
    this.claims = claims;
    this.buckets = buckets;
    this.prices = prices;
    this.progress = progress;
  }

  @Override
  public Row next() throws IOException {
    if (inputs == null) {
      open();
    }
    while (!ready.hasNext() && !inputs.isEmpty()) {
      ready = Iterators.filter(addUp(inputs.peek().row.key()), row -> !row.figures().isEmpty());
    }
    return ready.hasNext() ? ready.next() : null;
  }

  @Override
  public void close() {
    cursors.forEach(IOUtils::closeStream);
  }

  private void open() throws IOException {
    List<Claim> left = new ArrayList<>(claims);
    while (left.size() > SOURCES_AT_ONCE) {
      List<Claim> some = left.subList(0, SOURCES_AT_ONCE);
      Header header = Header.of(Tier.INCOMING, some, some.get(0).source().header().rows());
      try (Merge sum = new Merge(some, buckets, prices, progress)) {
        Claim together = new Claim(new Batch(header, sum), header.covered());
        some.clear();
        left.add(0, together);
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    }
    inputs = new PriorityQueue<>(Comparator.comparing(input -> input.row.key()));
    for (Claim claim : left) {
      Input input =
          new Input(new Cutter(claim, buckets, prices), claim.source().open("", progress));
      cursors.add(input.cursor);
      input.row = input.cursor.next();
      if (input.row != null) {
        inputs.add(input);
      }
    }
  }

  private Iterator<Row> addUp(RowKey key) throws IOException {
    Map<Range<Long>, Row> sums = new TreeMap<>(BY_TIME);
    while (!inputs.isEmpty() && inputs.peek().row.key().equals(key)) {
      Input input = inputs.remove();
      for (; input.row != null && input.row.key().equals(key); input.row = input.cursor.next()) {
        for (Cutter.Piece piece : input.cutter.piecesOf(input.row)) {
          sums.computeIfAbsent(piece.pricedAlike(), time ->
                  new Row(new Figures()).set(key, time.lowerEndpoint(), time.upperEndpoint()))
              .figures().add(input.row.figures(), piece.portion());
        }
      }
      if (input.row != null) {
        inputs.add(input);
      }
    }
    return sums.values().iterator();
  }

  private static final class Input {
    private final Cutter cutter;
    private final Source.Cursor cursor;
    private Row row;

    Input(Cutter cutter, Source.Cursor cursor) {
      this.cutter = cutter;
      this.cursor = cursor;
    }
  }
}
