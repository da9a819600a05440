/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.DAY;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.HOUR;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.MINUTE;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.at;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Measure;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Sums;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Use;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;

/** The samples are never written again: a release that cannot read one needs a migration. */
public class OlderFormatsTest {
  /** The sample's writer stopped right at a flush, and stored one millisecond with no usage. */
  private static final long BOB_MS = 45 * MINUTE - 1;

  @Rule
  public final StoreRule rule = new StoreRule();

  /** From 22:30 to 01:30: 2 GB, 2 vcores and a GPU, of which 1 GB was preempted after an hour. */
  @Test
  public void versionOneOpensWholeAndRollsUp() throws Exception {
    rule.openSample("history-v1");
    assertEquals(EnumSet.range(Tier.INCOMING, Tier.MONTHLY),
        rule.files().stream().map(file -> file.header().tier()).collect(Collectors.toSet()));
    for (String rolledUpAt : List.of("2026-12-01T01:00Z", "2027-06-01T00:00Z")) {
      ReportRow etl = rule.ask(at("2026-11-30T00:00Z"), at("2026-12-02T00:00Z")).rows().get(0);
      assertEquals("root.batch.etl", etl.key().queue());
      Figures usage = etl.figures(RowKey.USAGE);
      Sums queue = etl.figures(RowKey.QUEUE).columns();
      Sums lost = etl.figures("preempted").columns();
      assertEquals(List.of(4 * HOUR * 1024, 3 * HOUR, HOUR * 1024, 3 * HOUR * 4096),
          List.of(Answer.memoryMs(etl), usage.customResource("gpu").get(Measure.AMOUNT.number()),
              lost.get(Figures.MEMORY), queue.get(Figures.GUARANTEED_MEMORY)));
      assertEquals(List.of(1L, 2048L, 1500L), List.of(lost.get(Figures.CONTAINERS),
          queue.get(Figures.PEAK_MEMORY), usage.containerWaits().percentileMs(95)));
      assertFalse(etl.hasCustomDemand());
      rule.rollUp(at(rolledUpAt));
    }
    assertEquals(4 * HOUR * 1024, rule.ask(0, at("2027-01-01T00:00Z")).memoryMs());
  }

  /**
   * On the last two days of October, 8 million containers of 8 GB were pending, which overflowed
   * that month's row. On 1 December from 09:00 to 21:00 UTC, ann had 10 GB and a GPU, used a
   * quarter of the memory, and was preempted. The zone then became Los Angeles, whose November got
   * a third of that. On 2 December from 10:00 to 10:45, bob had 1 GB through a restart.
   */
  @Test
  public void versionTwoOpensWholeAndItsWrongMonthsAreMadeAnew() throws Exception {
    rule.openSample("history-v2");
    AtomicLong now = new AtomicLong(at("2026-12-02T10:50Z"));
    try (Manager manager = new Manager(rule.newFolder().toPath(), "rm1", now::get, now::get)
        .set(HistorySettings.DIRECTORY, rule.getRoot().toURI().toString())
        .set(HistorySettings.TIME_ZONE, "America/Los_Angeles").set(Prices.MEMORY, "2")
        .becomeActive()) {
      assertVersionTwo(manager.all());
      now.addAndGet(DAY);
      manager.flush();
      Await.until("October's new file", () -> rule.files(Tier.MONTHLY).stream()
          .map(file -> file.path().getParent().getName() + " " + file.header().format()).sorted()
          .toList().equals(List.of("month=2026-10 3", "month=2026-11 2")));
      assertVersionTwo(manager.all());
    }
    rule.rollUp(at("2027-06-01T00:00Z"));
    assertVersionTwo(rule.ask(0, at("2027-06-01T00:00Z")));
    assertEquals(120 * 1024 * HOUR + 1024 * BOB_MS,
        rule.asTable(Tier.MONTHLY).values().stream().mapToLong(sum -> sum).sum());
  }

  private static void assertVersionTwo(Answer answer) {
    ReportRow etl = answer.rows().get(0);
    assertEquals(List.of(120 * 1024 * HOUR, 0L, 1024 * BOB_MS),
        answer.rows().stream().map(Answer::memoryMs).toList());
    assertEquals(12 * HOUR,
        etl.figures("preempted").customResource("gpu").get(Measure.AMOUNT.number()));
    assertEquals(0.25, etl.used().efficiency(Use.MEMORY_MB_MS), 0);
    assertEquals(BigInteger.valueOf(8_000_000L * 8192).multiply(BigInteger.valueOf(2 * DAY)),
        answer.rows().get(1).figures(RowKey.QUEUE).columns().exact(Figures.PENDING_MEMORY));
    assertEquals("time before the first price takes the first", 2 * 120.75, answer.cost(), 1e-6);
  }
}
