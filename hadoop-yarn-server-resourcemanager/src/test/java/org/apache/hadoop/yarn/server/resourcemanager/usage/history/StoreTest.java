/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.DAY;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.HOUR;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.MINUTE;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.at;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.CRC32;

import org.apache.avro.file.DataFileWriter;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query.Dimension;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.junit.Rule;
import org.junit.Test;

/** Roll-up, expiry, overlap and the file format, without a ResourceManager. */
public class StoreTest {
  private static final long START = at("2026-10-31T21:40Z");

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
          rule.rollUp(now);
          rule.write(batches.get(random.nextInt(i + 1)));
        }
        now += random.nextInt(3) * HOUR;
        rule.rollUpPartly(now, 1 + random.nextInt(7));
        assertEquals("seed " + seed, written, rule.ask(START - DAY, end + DAY).memoryMs());
      }
      rule.rollUp(now + 200 * DAY);
      assertEquals("seed " + seed, written, rule.ask(START - DAY, end + DAY).memoryMs());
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
    assertEquals(4 * MINUTE, rule.ask(START, START + HOUR).memoryMs());
    rule.rollUp(START + DAY);
    assertEquals(4 * MINUTE, rule.ask(START, START + HOUR).memoryMs());
  }

  @Test
  public void billingMonthFollowsDaylightSaving() throws IOException {
    rule.open(HistorySettings.TIME_ZONE, "Europe/Paris", HistorySettings.KEEP_FINE, "1h",
        HistorySettings.KEEP_HOURLY, "1d");
    long from = at("2026-10-24T00:00+02:00");
    long to = at("2026-10-27T00:00+01:00");
    rule.writeSteady(1, from, to);
    rule.rollUp(to + 3 * DAY);
    assertEquals(List.of(Tier.DAILY, Tier.DAILY, Tier.DAILY),
        rule.files().stream().map(file -> file.header().tier()).toList());

    Query days = new Query(from + HOUR, to, EnumSet.noneOf(Dimension.class));
    days.setSteps(Grid.of(Duration.ofDays(1), rule.settings().zone()));
    Answer report = rule.ask(days);
    assertEquals("only whole days are left", from, report.report().from());
    assertEquals(List.of(24 * HOUR, 25 * HOUR, 24 * HOUR), report.rows().stream()
        .map(Answer::memoryMs).toList());
    assertEquals(Duration.ofDays(1), report.report().resolution());
  }

  @Test
  public void changeOfTimeZoneKeepsTheTotal() throws IOException {
    rule.open();
    rule.writeSteady(1, START, START + 5 * HOUR);
    rule.rollUp(START + 5 * HOUR);
    rule.open(HistorySettings.TIME_ZONE, "+05:30");
    rule.writeSteady(2, START + 5 * HOUR, START + 8 * HOUR);
    rule.rollUp(START + 100 * DAY);
    assertEquals(8 * HOUR, rule.ask(START - DAY, START + 2 * DAY).memoryMs());
  }

  @Test
  public void oldDaysAreSharedOutAtTheNewMidnight() throws IOException {
    rule.open();
    rule.writeSteady(1, at("2026-10-29T00:00Z"), at("2026-11-03T00:00Z"));
    rule.rollUp(START + 100 * DAY);
    rule.open(HistorySettings.TIME_ZONE, "Europe/Paris");
    long november = at("2026-11-01T00:00+01:00");
    assertEquals(3 * DAY - HOUR, rule.ask(at("2026-10-01T00:00+02:00"), november).memoryMs());
    assertEquals(2 * DAY + HOUR, rule.ask(november, november + 30 * DAY).memoryMs());
  }

  @Test
  public void anotherNameOfTheSameZoneKeepsOneFileForTheMonth() throws IOException {
    for (List<String> names : List.of(List.of("Z", "UTC"), List.of("GB", "Europe/London"))) {
      String directory = rule.newFolder().toURI().toString();
      for (int day = 0; day < 2; day++) {
        rule.open(HistorySettings.DIRECTORY, directory, HistorySettings.TIME_ZONE, names.get(day));
        rule.writeSteady(1, START + (day + 2) * DAY, START + (day + 2) * DAY + MINUTE);
        rule.rollUp(START + (day == 0 ? 9 : 40) * DAY);
      }
      assertEquals(1, rule.files(Tier.MONTHLY).size());
    }
  }

  @Test
  public void monthExpiresWholeOnceItsEndIsOlderThanKeepDaily() throws IOException {
    rule.open(HistorySettings.KEEP_HOURLY, "2d", HistorySettings.KEEP_DAILY, "31d");
    long november = at("2026-11-01T00:00Z");
    rule.writeSteady(1, november - HOUR, november + 2 * HOUR);
    rule.rollUp(november + 31 * DAY - 1);
    assertEquals(3 * HOUR, rule.ask(START - DAY, START + DAY).memoryMs());

    rule.rollUp(november + 31 * DAY);
    assertEquals(2 * HOUR, rule.ask(START - DAY, START + DAY).memoryMs());
    assertEquals(november, Source.covered(rule.files()).from());

    rule.writeSteady(1, november - 2 * HOUR, november - HOUR);
    rule.rollUp(november + 61 * DAY);
    assertEquals("late rows expire too", List.of(), rule.files());
  }

  @Test
  public void dayIsNotChargedAgainAfterAChangeOfZone() throws IOException {
    rule.open();
    long day = at("2026-12-01T00:00Z");
    rule.write(rule.batch(1, day - DAY, day + 9 * HOUR, Map.of()));
    rule.writeSteady(1, day + 9 * HOUR, day + 21 * HOUR);
    rule.write(rule.batch(1, day + 21 * HOUR, day + 25 * HOUR, Map.of()));
    rule.rollUp(day + 25 * HOUR);
    rule.open(HistorySettings.TIME_ZONE, "America/Los_Angeles");
    rule.write(rule.batch(2, day + 25 * HOUR, day + 2 * DAY, Map.of()));
    for (long later : List.of(2 * DAY, 40 * DAY, 200 * DAY)) {
      rule.rollUp(day + later);
      Query query = new Query(day - 40 * DAY, day + 40 * DAY, Set.of());
      assertEquals(12 * HOUR, rule.ask(query).memoryMs());
      query.setSteps(Grid.months(rule.settings().zone()));
      assertEquals(12 * HOUR, rule.ask(query).memoryMs());
    }
  }

  @Test
  public void periodThatIsOverReadsTheSameAsATableAtAnyMoment() throws IOException {
    rule.open();
    // More flushes in the first hour than are merged at once.
    for (int i = 0; i < 150; i++) {
      rule.writeSteady(1, START + i, START + i + 1);
    }
    Map<Tier, Map<Long, Long>> firstRead = new HashMap<>();
    for (long from = START + 150; from < START + 2 * DAY; from += 5 * HOUR) {
      rule.writeSteady(1, from, from + 5 * HOUR);
      rule.rollUp(from + 5 * HOUR, () -> {
        for (Tier tier : List.of(Tier.HOURLY, Tier.DAILY, Tier.MONTHLY)) {
          Map<Long, Long> before = firstRead.computeIfAbsent(tier, unused -> new HashMap<>());
          Map<Long, Long> now = rule.asTable(tier);
          now.forEach(before::putIfAbsent);
          assertEquals(before, now);
        }
      });
    }
    long october = at("2026-10-01T00:00Z");
    assertEquals(Map.of(october, 2 * HOUR + 20 * MINUTE), firstRead.get(Tier.MONTHLY));
  }

  @Test
  public void secondWriterThatRollsUpAtOnceAddsNoFile() throws IOException {
    rule.open();
    rule.writeSteady(1, START, START + 3 * HOUR);
    AtomicBoolean hasRun = new AtomicBoolean();
    assertThrows(CancellationException.class, () -> rule.rollUp(START + DAY, () -> {
      if (!hasRun.getAndSet(true)) {
        new RollUp(rule.open(), rule.settings(), StoreRule.NOTHING, () -> {
          throw new CancellationException();
        }).run(START + DAY, START + DAY);
      }
    }));
    HistoryFile first = rule.files(Tier.FINE).get(0);
    rule.open().write(first.header(), first.open("", StoreRule.NOTHING));
    rule.rollUp(START + DAY);
    assertEquals(3 * HOUR, rule.asTable(Tier.FINE).values().stream().mapToLong(ms -> ms).sum());
  }

  @Test
  public void answerThatDoesNotFitInMemoryIsTheSame() throws IOException {
    rule.open();
    Random random = new Random(1);
    for (int hour = 0; hour < 5; hour++) {
      Map<String, Long> queues = new HashMap<>();
      random.ints(400, 0, 600).forEach(i ->
          queues.put("root.t" + i / 20 + (i % 2 == 0 ? "." : "-x.") + i, (long) i * HOUR + 1));
      rule.write(rule.batch(1, START + hour * HOUR, START + (hour + 1) * HOUR, queues));
    }
    for (int depth : List.of(1, Integer.MAX_VALUE)) {
      Query query = new Query(START, START + DAY, EnumSet.of(Dimension.QUEUE, Dimension.USER));
      query.setSteps(Grid.of(Duration.ofHours(1), ZoneOffset.UTC));
      query.setDepth(depth);
      assertEquals(rule.ask(query).lines(), rule.ask(query, rule.files(), 40_000).lines());
    }
  }

  @Test
  public void monthThatOutgrowsALongIsExact() throws IOException {
    rule.open(HistorySettings.KEEP_FINE, "1h", HistorySettings.KEEP_HOURLY, "1d");
    long november = at("2026-11-01T00:00Z");
    for (int day = 0; day < 3; day++) {
      rule.write(rule.batch(1, november + day * DAY, november + (day + 1) * DAY,
          Map.of("root.a", Long.MAX_VALUE - day)));
    }
    rule.rollUp(november + 40 * DAY);
    Answer month = rule.ask(new Query(november, november + 30 * DAY, Set.of()),
        rule.files(Tier.MONTHLY), Search.MEMORY_BYTES);
    assertEquals(BigInteger.valueOf(Long.MAX_VALUE - 1).multiply(BigInteger.valueOf(3)),
        month.rows().get(0).figures(RowKey.USAGE).columns().exact(Figures.MEMORY));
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
          .startsWith(top + ".")).mapToLong(Map.Entry::getValue).sum(), rule.ask(query).memoryMs());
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
    Answer report = rule.ask(new Query(START, START + 7 * DAY, EnumSet.of(Dimension.QUEUE)),
        backlog.all(), Search.MEMORY_BYTES);
    assertEquals(7 * 7 * 24 * 60, report.memoryMs());
    assertTrue(report.report().unknown().isEmpty());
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
    rule.rollUp(START);
    assertEquals(List.of("it has format version 4, and this release reads up to version 3"),
        store.list(StoreRule.NOTHING).unreadable().stream().map(HistoryFile::problem).toList());
    assertTrue(Files.exists(file));
  }

  @Test
  public void headerWithAnAbsurdLengthIsDamageAndNoAllocation() throws IOException {
    Store store = rule.open();
    Files.write(rule.newFolder("default", "_incoming").toPath().resolve("1-2-3-00000000.avro"),
        new byte[] {'O', 'b', 'j', 1, 2, -16, -1, -1, -1, 15, 0});
    assertTrue(store.list(StoreRule.NOTHING).unreadable().get(0).problem().contains("damaged"));
  }
}
