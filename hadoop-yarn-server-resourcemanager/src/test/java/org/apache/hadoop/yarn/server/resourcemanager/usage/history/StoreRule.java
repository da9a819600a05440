/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query.Dimension;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.usage.SettingReader;
import org.junit.rules.TemporaryFolder;

/** A store on the local disk, and short ways to fill it and to ask it. */
final class StoreRule extends TemporaryFolder {
  static final long MINUTE = 60_000;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;

  private final Map<String, String> values = new HashMap<>();
  private final AtomicLong sequence = new AtomicLong();
  private final Configuration conf = new Configuration();
  private HistorySettings settings;
  private Store store;

  static long at(String time) {
    return OffsetDateTime.parse(time).toInstant().toEpochMilli();
  }

  static RowKey usage(String queue) {
    return new RowKey(queue, "ann", "", RowKey.USAGE, "", "", "");
  }

  /** Opens the store, again if need be, with these settings: keys and values in turn. */
  Store open(String... changes) throws IOException {
    values.put(HistorySettings.DIRECTORY, getRoot().toURI().toString());
    for (int i = 0; i < changes.length; i += 2) {
      values.put(changes[i], changes[i + 1]);
    }
    settings = new HistorySettings(new SettingReader("", values::get));
    store = new Store(conf, settings);
    return store;
  }

  Configuration conf() {
    return conf;
  }

  HistorySettings settings() {
    return settings;
  }

  /** So many MB-milliseconds for each queue. */
  Batch batch(long writer, long from, long to, Map<String, Long> memory) {
    NavigableMap<RowKey, Figures> rows = new TreeMap<>();
    memory.forEach((queue, millis) ->
        rows.computeIfAbsent(usage(queue), key -> new Figures()).add(Figures.MEMORY, millis));
    return new Batch(new Header(Tier.INCOMING, Spans.of(from, to), Spans.NONE,
        settings.rows(Tier.FINE), writer, sequence.incrementAndGet()), rows);
  }

  void write(Batch batch) throws IOException {
    store.write(batch.header(), batch.open(""));
  }

  /** One MB for the whole time. */
  void writeSteady(long writer, long from, long to) throws IOException {
    write(batch(writer, from, to, Map.of("root.a", to - from)));
  }

  /** Takes at most that many steps, and returns how many. */
  int rollUp(long now, int steps) throws IOException {
    RollUp rollUp = new RollUp(store, settings, 1, sequence::incrementAndGet);
    int done = 0;
    while (done < steps && rollUp.step(now)) {
      done++;
    }
    return done;
  }

  List<HistoryFile> files() throws IOException {
    return store.list(Spans.ALL).files();
  }

  Report ask(Query query) throws IOException {
    return new Search(query, settings, files()).run();
  }

  Report ask(long from, long to) throws IOException {
    return ask(new Query(from, to, EnumSet.of(Dimension.QUEUE)));
  }

  static long memoryMs(Report report) {
    return report.rows().stream()
        .mapToLong(row -> row.seconds(RowKey.USAGE, Figures.MEMORY).millis()).sum();
  }
}
