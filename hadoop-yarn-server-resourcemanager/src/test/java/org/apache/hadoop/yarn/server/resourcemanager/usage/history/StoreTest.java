/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.DAY;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.HOUR;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.MINUTE;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.at;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.memoryMs;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;

import org.apache.avro.file.DataFileWriter;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query.Dimension;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.junit.Rule;
import org.junit.Test;

/** Roll-up, expiry, overlap and the file format, without a ResourceManager. */
public class StoreTest {
  private static final long START = at("2026-10-31T21:40Z");
  private static final int ALL = Integer.MAX_VALUE;

  @Rule
  public final StoreRule rule = new StoreRule();

  @Test
  public void noOrderOfWritesRepeatsAndRollUpsChangesATotal() throws IOException {
    for (int seed = 0; seed < 18; seed++) {
      Random random = new Random(seed);
      rule.open(HistorySettings.DIRECTORY, rule.newFolder().toURI().toString(),
          HistorySettings.KEEP_FINE, "1h", HistorySettings.TIME_ZONE,
          List.of("UTC", "Asia/Kathmandu", "America/New_York").get(seed % 3));
      List<Batch> batches = new ArrayList<>();
      Map<Batch, Long> amounts = new HashMap<>();
      long end = START;
      for (int i = 0; i < 10; i++) {
        long from = end;
        end += 1 + random.nextInt((int) (random.nextBoolean() ? 2 * MINUTE : 90 * MINUTE));
        long amount = random.nextLong() >>> (12 + random.nextInt(52));
        batches.add(rule.batch(1, from, end, Map.of("root.q" + random.nextInt(3), amount)));
        amounts.put(batches.get(i), amount);
      }
      Collections.shuffle(batches, random);
      long written = 0;
      long now = end;
      for (int i = 0; i < batches.size(); i++) {
        rule.write(batches.get(i));
        written += amounts.get(batches.get(i));
        if (random.nextInt(4) == 0) {
          // A write that seemed to fail, and is tried again after its file was rolled up.
          now += random.nextBoolean() ? DAY : 31 * DAY;
          rule.rollUp(now, ALL);
          rule.write(batches.get(random.nextInt(i + 1)));
        }
        now += random.nextInt(3) * HOUR;
        rule.rollUp(now, random.nextInt(7));
        assertEquals("seed " + seed, written, memoryMs(rule.ask(START - DAY, end + DAY)));
      }
      rule.rollUp(now + 200 * DAY, ALL);
      assertEquals("seed " + seed, written, memoryMs(rule.ask(START - DAY, end + DAY)));
      assertTrue(rule.files().stream()
          .allMatch(file -> file.header().tier().compareTo(Tier.DAILY) >= 0));
    }
  }

  @Test
  public void deposedWriterAddsOnlyTimeThatItsSuccessorLacks() throws IOException {
    rule.open();
    rule.writeSteady(START + MINUTE, START + MINUTE, START + 3 * MINUTE);
    rule.writeSteady(START, START, START + 2 * MINUTE);
    rule.writeSteady(START, START + 2 * MINUTE, START + 4 * MINUTE);
    assertEquals(4 * MINUTE, memoryMs(rule.ask(START, START + HOUR)));
    rule.rollUp(START + DAY, ALL);
    assertEquals(4 * MINUTE, memoryMs(rule.ask(START, START + HOUR)));
  }

  @Test
  public void billingMonthFollowsDaylightSavingAndFilesStayFew() throws IOException {
    rule.open(HistorySettings.TIME_ZONE, "Europe/Paris", HistorySettings.KEEP_FINE, "1h",
        HistorySettings.KEEP_HOURLY, "1d");
    long from = at("2026-10-24T00:00+02:00");
    long to = at("2026-10-27T00:00+01:00");
    rule.writeSteady(1, from, to);
    rule.rollUp(to + 3 * DAY, ALL);
    assertEquals(1, rule.files().size());

    Query days = new Query(from + HOUR, to, EnumSet.noneOf(Dimension.class));
    days.setSteps(Grid.of(Duration.ofDays(1), rule.settings().zone()));
    Report report = rule.ask(days);
    assertEquals("only whole days are left", from, report.from());
    assertEquals(List.of(24 * HOUR, 25 * HOUR, 24 * HOUR), report.rows().stream()
        .map(row -> row.seconds(RowKey.USAGE, Figures.MEMORY).millis()).toList());
    days.setSteps(Grid.of(Duration.ofHours(1), rule.settings().zone()));
    assertEquals("step must be a multiple of 1d, since part of that time has no finer rows",
        assertThrows(IllegalArgumentException.class, () -> rule.ask(days)).getMessage());
  }

  @Test
  public void changeOfTimeZoneKeepsTheTotal() throws IOException {
    rule.open();
    rule.writeSteady(1, START, START + 5 * HOUR);
    rule.rollUp(START + 5 * HOUR, ALL);
    rule.open(HistorySettings.TIME_ZONE, "+05:30");
    rule.writeSteady(2, START + 5 * HOUR, START + 8 * HOUR);
    rule.rollUp(START + 100 * DAY, ALL);
    assertEquals(8 * HOUR, memoryMs(rule.ask(START - DAY, START + 2 * DAY)));
  }

  @Test
  public void oldDaysAreSharedOutAtTheNewMidnight() throws IOException {
    rule.open();
    rule.writeSteady(1, at("2026-10-29T00:00Z"), at("2026-11-03T00:00Z"));
    rule.rollUp(START + 100 * DAY, ALL);
    rule.open(HistorySettings.TIME_ZONE, "Europe/Paris");
    long november = at("2026-11-01T00:00+01:00");
    assertEquals(3 * DAY - HOUR, memoryMs(rule.ask(at("2026-10-01T00:00+02:00"), november)));
    assertEquals(2 * DAY + HOUR, memoryMs(rule.ask(november, november + 30 * DAY)));
  }

  @Test
  public void anotherNameOfTheSameZoneKeepsOneFileForTheMonth() throws IOException {
    for (List<String> names : List.of(List.of("Z", "UTC"), List.of("GB", "Europe/London"))) {
      String directory = rule.newFolder().toURI().toString();
      for (int day = 0; day < 2; day++) {
        rule.open(HistorySettings.DIRECTORY, directory, HistorySettings.TIME_ZONE, names.get(day));
        rule.writeSteady(1, START + (day + 2) * DAY, START + (day + 2) * DAY + MINUTE);
        rule.rollUp(START + 9 * DAY, ALL);
      }
      assertEquals(1, rule.files().stream().filter(file -> file.header().tier() == Tier.DAILY)
          .count());
    }
  }

  @Test
  public void monthExpiresWholeOnceItsEndIsOlderThanKeepDaily() throws IOException {
    rule.open(HistorySettings.KEEP_HOURLY, "2d", HistorySettings.KEEP_DAILY, "31d");
    long november = at("2026-11-01T00:00Z");
    rule.writeSteady(1, november - HOUR, november + 2 * HOUR);
    rule.rollUp(november + 31 * DAY - 1, ALL);
    assertEquals(3 * HOUR, memoryMs(rule.ask(START - DAY, START + DAY)));

    rule.rollUp(november + 31 * DAY, ALL);
    assertEquals(2 * HOUR, memoryMs(rule.ask(START - DAY, START + DAY)));
    assertEquals(november, Source.covered(rule.files()).from());

    rule.writeSteady(1, november - 2 * HOUR, november - HOUR);
    assertTrue("late rows expire too", rule.rollUp(november + 61 * DAY, 50) < 50);
    assertEquals(List.of(), rule.files());
  }

  @Test
  public void expiryEndsWhenADayOfAnOldZoneLiesInTwoMonths() throws IOException {
    rule.open(HistorySettings.KEEP_HOURLY, "31d", HistorySettings.KEEP_DAILY, "31d");
    long november = at("2026-11-01T00:00+05:00");
    rule.writeSteady(1, november - HOUR, november + HOUR);
    rule.rollUp(november + HOUR, ALL);
    rule.open(HistorySettings.TIME_ZONE, "+05:00");
    assertTrue(rule.rollUp(november + 31 * DAY, 50) < 50);
    rule.rollUp(november + 32 * DAY, ALL);
    assertEquals(november, Source.covered(rule.files()).from());
  }

  @Test
  public void manyFlushesInOneHourRollUpWhole() throws IOException {
    rule.open();
    for (int i = 0; i < 250; i++) {
      rule.writeSteady(1, START + i, START + i + 1);
    }
    rule.rollUp(START + HOUR, 1);
    assertEquals(101, rule.files().stream().filter(file -> file.header().tier() == Tier.FINE)
        .mapToLong(file -> file.header().covered().length()).sum());
    rule.rollUp(START + HOUR, ALL);
    assertEquals(250, memoryMs(rule.ask(START, START + HOUR)));
  }

  @Test
  public void clockSetBackFlushesNoMoreOften() throws IOException {
    rule.open();
    AtomicLong clock = new AtomicLong(START);
    Recorder recorder = new Recorder(new Ledger(() -> 0, 1000, 0).journal(),
        rule.settings(), clock::get);
    clock.addAndGet(-HOUR);
    int cuts = 0;
    for (; clock.get() < START; clock.addAndGet(200)) {
      cuts += recorder.cutIfDue() ? 1 : 0;
    }
    assertEquals(60, cuts);
  }

  @Test
  public void subtreeIsFoundAnywhereInALargeFile() throws IOException {
    rule.open();
    Map<String, Long> queues = new HashMap<>();
    Random random = new Random(1);
    for (int i = 0; i < 30_000; i++) {
      queues.put("root.t" + i / 100 + (i % 2 == 0 ? "." : "-x.")
          + i, (long) random.nextInt(1 << 30));
    }
    rule.write(rule.batch(1, START, START + MINUTE, queues));
    for (int team = 0; team < 300; team += 23) {
      String top = "root.t" + team;
      Query query = new Query(START, START + HOUR, EnumSet.of(Dimension.QUEUE));
      query.setSubtree(top);
      assertEquals(top, queues.entrySet().stream().filter(queue -> queue.getKey()
          .startsWith(top + ".")).mapToLong(Map.Entry::getValue).sum(), memoryMs(rule.ask(query)));
    }
  }

  @Test
  public void backlogStaysBoundedAndWhole() throws IOException {
    rule.open();
    Backlog backlog = new Backlog();
    for (long from = START; from < START + 7 * DAY; from += MINUTE) {
      backlog.add(rule.batch(1, from, from + MINUTE, Map.of("root.a", 7L)));
      assertTrue(backlog.all().size() <= Backlog.MAX_BATCHES);
    }
    Report report = new Search(new Query(START, START + 7 * DAY, EnumSet.of(Dimension.QUEUE)),
        rule.settings(), backlog.all()).run();
    assertEquals(7 * 7 * 24 * 60, memoryMs(report));
    assertTrue(report.unknown().isEmpty());
  }

  @Test
  public void newerFormatIsNamedAndLeftAlone() throws IOException {
    Store store = rule.open();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new DataFileWriter<>(new RowFormat()).setMeta("yarn.usage.format", 4)
        .create(RowFormat.SCHEMA, bytes).close();
    CRC32 crc = new CRC32();
    crc.update(bytes.toByteArray());
    Path file = Files.write(rule.newFolder("default", "_incoming").toPath()
        .resolve("1-2-3-%08x.avro".formatted(crc.getValue())), bytes.toByteArray());
    rule.rollUp(START, ALL);
    assertEquals(
        Map.of("file:" + file, "it has format version 4, and this release reads up to version 3"),
        store.list(Spans.of(0, START)).unreadable());
  }

  /** The sample is never written again: a release that cannot read it needs a migration. */
  @Test
  public void versionOneSampleOpensWhole() throws Exception {
    rule.open(HistorySettings.DIRECTORY, getClass().getResource("/history-v1").toURI().toString());
    assertEquals(EnumSet.allOf(Tier.class),
        rule.files().stream().map(file -> file.header().tier()).collect(Collectors.toSet()));
    Report report = rule.ask(at("2026-11-30T00:00Z"), at("2026-12-02T00:00Z"));
    ReportRow etl = report.rows().get(0);
    // From 22:30 until 01:30: 2 GB, 2 vcores and a GPU, of which 1 GB was preempted after an hour.
    assertEquals("root.batch.etl", etl.key().queue());
    assertEquals(List.of(4 * 3600 * 1024L, 3 * 3600L, 3600 * 1024L, 3 * 3600 * 4096L),
        Stream.of(etl.seconds(RowKey.USAGE, Figures.MEMORY), etl.seconds(RowKey.USAGE, "gpu"),
            etl.seconds("preempted", Figures.MEMORY),
            etl.seconds(RowKey.QUEUE, Figures.GUARANTEED_MEMORY)).map(Number::longValue).toList());
    assertEquals(List.of(1L, 2048L, 1500L), List.of(
        etl.containers("preempted"), etl.peakMemory(), etl.containerWaits().percentileMs(95)));
  }
}
