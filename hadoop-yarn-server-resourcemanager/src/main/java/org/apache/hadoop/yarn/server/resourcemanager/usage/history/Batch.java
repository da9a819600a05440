/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Portion;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/** Rows in memory, all for one stretch of time. Immutable. */
final class Batch implements Source {
  private final Header header;
  private final NavigableMap<RowKey, Figures> rows;

  Batch(Header header, NavigableMap<RowKey, Figures> rows) {
    this.header = header;
    this.rows = rows;
  }

  /** One batch for this and the next together, which outranks both. */
  Batch mergeWith(Batch next) {
    NavigableMap<RowKey, Figures> merged = new TreeMap<>();
    for (Batch batch : Arrays.asList(this, next)) {
      batch.rows.forEach((key, figures) -> merged.computeIfAbsent(key, unused -> new Figures())
          .add(figures, Portion.WHOLE));
    }
    Header last = next.header;
    return new Batch(new Header(Tier.INCOMING, header.covered().plus(last.covered()), Spans.NONE,
        last.rows(), last.writer(), last.sequence()), merged);
  }

  int size() {
    return rows.size();
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Cursor open(String firstQueue) {
    Iterator<Map.Entry<RowKey, Figures>> entries = rows.entrySet().iterator();
    long from = header.covered().from();
    long to = header.covered().to();
    return () -> {
      if (!entries.hasNext()) {
        return null;
      }
      Map.Entry<RowKey, Figures> entry = entries.next();
      return new Row(entry.getValue()).set(entry.getKey(), from, to);
    };
  }
}
