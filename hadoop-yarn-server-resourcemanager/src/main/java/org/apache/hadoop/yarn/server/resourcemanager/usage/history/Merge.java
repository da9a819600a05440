/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/** Adds up the rows of several claims, in order. It holds one queue's rows at a time. */
final class Merge implements Source.Cursor {
  private final List<Input> inputs = new ArrayList<>();
  private Iterator<Row> ready = Collections.emptyIterator();

  /** Close it even if this throws. */
  void open(List<Claim> claims) throws IOException {
    for (Claim claim : claims) {
      Input input = new Input(claim, claim.source().open(""));
      inputs.add(input);
      input.row = input.cursor.next();
    }
  }

  @Override
  public Row next() throws IOException {
    while (!ready.hasNext()) {
      String queue = inputs.stream().filter(input -> input.row != null)
          .map(input -> input.row.key().queue()).min(Comparator.naturalOrder()).orElse(null);
      if (queue == null) {
        return null;
      }
      ready = addUp(queue).values().stream().flatMap(byTime -> byTime.values().stream())
          .filter(row -> !row.figures().isEmpty()).collect(Collectors.toList()).iterator();
    }
    return ready.next();
  }

  @Override
  public void close() {
    inputs.forEach(input -> IOUtils.closeStream(input.cursor));
  }

  private Map<RowKey, Map<Long, Row>> addUp(String queue) throws IOException {
    Map<RowKey, Map<Long, Row>> sums = new TreeMap<>();
    for (Input input : inputs) {
      for (; input.row != null && input.row.key().queue().equals(queue);
          input.row = input.cursor.next()) {
        RowKey key = input.row.key();
        Map<Long, Row> byTime = sums.computeIfAbsent(key, unused -> new TreeMap<>());
        for (Claim.Piece piece : input.claim.piecesOf(input.row)) {
          byTime.computeIfAbsent(piece.bucket().lowerEndpoint(),
                  from -> new Row(new Figures()).set(key, from, piece.bucket().upperEndpoint()))
              .figures().add(input.row.figures(), piece.portion());
        }
      }
    }
    return sums;
  }

  private static final class Input {
    private final Claim claim;
    private final Source.Cursor cursor;
    private Row row;

    Input(Claim claim, Source.Cursor cursor) {
      this.claim = claim;
      this.cursor = cursor;
    }
  }
}
