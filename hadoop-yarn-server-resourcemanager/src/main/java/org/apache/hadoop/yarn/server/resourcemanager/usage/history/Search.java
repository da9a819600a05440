/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.thirdparty.com.google.common.primitives.Ints;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/**
 * Reads the rows of one query, one source at a time, in a fixed amount of memory. If they do not
 * all fit, it keeps the first ones, hands them on, and reads the sources again for the next.
 */
final class Search {
  static final int MEMORY_BYTES = 16 << 20;

  private final Query query;
  private final Plan plan;
  private final PriceHistory prices;
  private final int memoryBytes;
  private final Runnable progress;
  private final Set<String> customResources;
  private final NavigableMap<RowKey, Map<Long, ReportRow>> groups = new TreeMap<>();
  /** This pass takes the groups from the first key on, and before the second. Null is no limit. */
  private RowKey first;
  private RowKey end;
  private int mostGroups = Integer.MAX_VALUE;
  private long bytes;

  /** It adds each custom resource that it meets to the set. */
  Search(Query query, Plan plan, PriceHistory prices, Set<String> customResources, int memoryBytes,
      Runnable progress) {
    this.query = query;
    this.plan = plan;
    this.prices = prices;
    this.customResources = customResources;
    this.memoryBytes = memoryBytes;
    this.progress = progress;
  }

  /** Null if it must begin again, because a resource turned up after the columns were fixed. */
  <T extends ReportSink> T run(Report report, Report.Reader<T> reader) throws IOException {
    T sink = null;
    try {
      int rows = 0;
      do {
        int resources = customResources.size();
        readPass();
        if (sink != null && customResources.size() > resources) {
          return null;
        }
        rows += groups.values().stream().mapToInt(Map::size).sum();
        if (rows > Query.MAX_ROWS) {
          throw new IllegalArgumentException("the answer would have over " + Query.MAX_ROWS
              + " rows; take a longer step, a shorter time, one queue, or less in groupBy");
        }
        sink = sink == null ? reader.open(report) : sink;
        handOn(sink);
      } while (first != null);
      sink.finish();
      T whole = sink;
      sink = null;
      return whole;
    } finally {
      IOUtils.closeStream(sink);
    }
  }

  private void readPass() throws IOException {
    // No row sorts before its group, if groups have queues.
    boolean byQueue = query.groupBy().contains(Query.Dimension.QUEUE);
    String queue = byQueue && first != null && first.queue().compareTo(query.subtree()) > 0
        ? first.queue() : query.subtree();
    for (Claim claim : plan.claims()) {
      try (Source.Cursor cursor = claim.source().open(queue, progress)) {
        read(cursor, new Cutter(claim, (instant, row) -> plan.stepAt(instant), prices),
            claim.source().header().hasOlderTime());
      }
    }
  }

  private void read(Source.Cursor cursor, Cutter cutter, boolean isOlder) throws IOException {
    RowKey key = null;
    RowKey group = null;
    Map<Long, ReportRow> byTime = null;
    for (Row row = cursor.next(); row != null; row = cursor.next()) {
      if (!row.key().equals(key)) {
        trim();
        key = row.key();
        if (query.isPast(key.queue())
            || (end != null && query.groupsByLeaf() && key.queue().compareTo(end.queue()) > 0)) {
          break;
        }
        group = query.groupOf(key);
        boolean isWanted = group != null && (first == null || group.compareTo(first) >= 0)
            && (end == null || group.compareTo(end) < 0);
        byTime = isWanted ? groups.get(group) : null;
        group = isWanted ? group : null;
      }
      if (group != null) {
        for (Cutter.Piece piece : cutter.piecesOf(row)) {
          if (byTime == null) {
            byTime = new HashMap<>(2);
            groups.put(group, byTime);
          }
          ReportRow sum = byTime.get(piece.bucket().lowerEndpoint());
          if (sum == null) {
            sum = new ReportRow(group, piece.bucket());
            byTime.put(sum.from(), sum);
          } else {
            bytes -= sum.heapBytes();
          }
          sum.add(row, piece, isOlder);
          bytes += sum.heapBytes();
          if (!row.figures().customResources().isEmpty()) {
            customResources.addAll(row.figures().customResources().keySet());
          }
        }
      }
    }
    trim();
  }

  /** Leaves the last groups to a later pass. */
  private void trim() {
    while (groups.size() > mostGroups || (bytes > memoryBytes && groups.size() > 1)) {
      Map.Entry<RowKey, Map<Long, ReportRow>> last = groups.pollLastEntry();
      end = last.getKey();
      last.getValue().values().forEach(row -> bytes -= row.heapBytes());
    }
  }

  private void handOn(ReportSink sink) throws IOException {
    // Groups are much alike, so the next pass need not begin more than will fit in the end.
    mostGroups = Ints.saturatedCast(Math.max(1, groups.size() * (long) memoryBytes / (bytes + 1)));
    for (Map<Long, ReportRow> byTime : groups.values()) {
      progress.run();
      for (ReportRow row : new TreeMap<>(byTime).values()) {
        sink.add(row);
      }
    }
    groups.clear();
    bytes = 0;
    first = end;
    end = null;
  }
}
