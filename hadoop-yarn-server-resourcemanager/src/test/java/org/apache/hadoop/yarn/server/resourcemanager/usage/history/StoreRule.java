/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.junit.Assert.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.io.FileUtils;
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
  static final Runnable NOTHING = () -> { };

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
    org.apache.hadoop.fs.Path directory = settings.directory();
    store = new Store(Store.fileSystem(conf, directory, "077"),
        new org.apache.hadoop.fs.Path(directory, ClusterFolder.DEFAULT));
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
    Spans time = Spans.of(from, to);
    return new Batch(
        new Header(Tier.INCOMING, time, settings.fineRows(), writer, sequence.incrementAndGet())
            .setPrices(Map.of(Prices.NONE, time)),
        Source.Cursor.of(new TreeMap<>(memory).entrySet().stream().map(queue -> {
          Row row = new Row(new Figures()).set(usage(queue.getKey()), from, to);
          row.figures().add(Figures.MEMORY, queue.getValue());
          return row;
        }).iterator()));
  }

  void write(Batch batch) throws IOException {
    store.write(batch, NOTHING);
  }

  /** One MB for the whole time. */
  void writeSteady(long writer, long from, long to) throws IOException {
    write(batch(writer, from, to, Map.of("root.a", to - from)));
  }

  void rollUp(long now) throws IOException {
    rollUp(now, () -> { });
  }

  void rollUp(long now, RollUp.Pause afterEachChange) throws IOException {
    new RollUp(store, settings, NOTHING, afterEachChange).run(now, now);
  }

  /** A roll-up that is killed after that many changes. */
  void rollUpPartly(long now, int changes) throws IOException {
    AtomicInteger left = new AtomicInteger(changes);
    try {
      rollUp(now, () -> {
        if (left.decrementAndGet() <= 0) {
          throw new CancellationException();
        }
      });
    } catch (CancellationException e) {
      assertEquals(0, left.get());
    }
  }

  List<HistoryFile> files() throws IOException {
    return store.list(NOTHING).files();
  }

  List<HistoryFile> files(Tier tier) throws IOException {
    return Source.select(files(), header -> header.tier() == tier);
  }

  Answer ask(Query query) throws IOException {
    return ask(query, files(), Search.MEMORY_BYTES);
  }

  Answer ask(Query query, List<? extends Source> sources, int memoryBytes) throws IOException {
    Plan plan = new Plan(query, settings, List.copyOf(sources), Source.covered(sources).to());
    PriceHistory prices = new PriceHistory(sources);
    Set<String> resources = new TreeSet<>();
    return new Search(query, plan, prices, resources, memoryBytes, NOTHING)
        .run(new Report(plan, prices, resources, List.of()), Answer::new);
  }

  Answer ask(long from, long to) throws IOException {
    return ask(new Query(from, to, EnumSet.of(Dimension.QUEUE)));
  }

  /** Allocated MB-milliseconds by the rows' start, as a reader that ignores headers adds them. */
  Map<Long, Long> asTable(Tier tier) throws IOException {
    Map<Long, Long> sums = new TreeMap<>();
    Path folder = Path.of(store.root().toUri().getPath(), tier.folder());
    try (Stream<Path> all = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        try (DataFileReader<GenericRecord> rows =
            new DataFileReader<>(file.toFile(), new GenericDatumReader<GenericRecord>())) {
          for (GenericRecord row : rows) {
            if (row.get("kind").toString().equals("usage")) {
              sums.merge((Long) row.get("from_ms"), (Long) row.get("memory_mb_ms"), Long::sum);
            }
          }
        }
      }
    }
    return sums;
  }

  /** Opens a copy of a sample store. */
  Store openSample(String name, String... changes) throws Exception {
    FileUtils.copyDirectory(new File(getClass().getResource("/" + name).toURI()), getRoot());
    return open(changes);
  }
}
