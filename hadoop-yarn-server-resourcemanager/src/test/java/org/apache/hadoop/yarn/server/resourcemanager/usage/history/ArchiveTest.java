/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.DAY;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.HOUR;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.MINUTE;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

import org.apache.commons.io.FileUtils;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.After;
import org.junit.Assume;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;

/** Rows on their way to the store, through outages, kills, wrong clocks and other clusters. */
public class ArchiveTest {
  private static final long START = StoreRule.at("2026-12-01T00:00Z");

  @Rule
  public final StoreRule rule = new StoreRule();
  private final AtomicLong now = new AtomicLong(START);
  private final AtomicLong wallLead = new AtomicLong();
  private final List<Manager> managers = new ArrayList<>();

  @Before
  public void open() throws IOException {
    rule.open(HistorySettings.DIRECTORY, new File(rule.getRoot(), "history").toURI().toString());
  }

  @After
  public void stop() {
    Faulty.mend();
    managers.forEach(Manager::close);
  }

  private Manager on(String host) {
    Manager manager =
        new Manager(rule.getRoot().toPath(), host, now::get, () -> now.get() + wallLead.get());
    managers.add(manager);
    return manager;
  }

  private Manager ofPair(String host) {
    return on(host).set(YarnConfiguration.RM_CLUSTER_ID, "default");
  }

  /** Time passes, in the steps in which the service's timer would see it. */
  private void pass(Manager manager, long ms, long step) throws Exception {
    for (long left = ms; left > 0; left -= step) {
      manager.history().tick();
      now.addAndGet(Math.min(step, left));
      manager.flush();
    }
  }

  private static void awaitTotal(Manager manager, long mbMs) throws Exception {
    Await.until(mbMs + " MB-ms", () -> {
      manager.hurry();
      return manager.hasTotal(mbMs);
    });
  }

  @Test
  public void rowsOutliveStopsWhileTheStoreCannotBeMade() throws Exception {
    Path obstacle = Files.writeString(rule.getRoot().toPath().resolve("history"), "no folder");
    Manager manager = on("rm1");
    for (int life = 1; life <= 3; life++) {
      manager.becomeActive().run("root.a", "node1", 1);
      now.addAndGet(90_000);
      assertEquals(life * 90_000, manager.all().memoryMs());
      manager.close();
    }
    assertEquals("rwx------", PosixFilePermissions.toString(
        Files.getPosixFilePermissions(rule.getRoot().toPath().resolve("rm1/yarn-usage-spool"))));
    Files.delete(obstacle);
    manager.becomeActive().flush();
    Await.until("the rows to be stored", () -> rule.files().size() == 3);
    assertEquals(270_000, rule.ask(START, START + HOUR).memoryMs());
  }

  @Test
  public void longOutageKeepsFewFilesAndEachHoursUsage() throws Exception {
    Manager manager = on("rm1").becomeActive();
    pass(manager, MINUTE, MINUTE);
    Faulty.setDown(true);
    manager.run("root.a", "node1", 1);
    for (int minute = 1; minute < 135; minute++) {
      now.addAndGet(MINUTE);
      manager.history().tick();
      Await.until("the spool", () -> manager.archive().backlog().oldest() == null);
    }
    // The oldest, one for each finished hour, the last 15 minutes, and perhaps a checkpoint.
    Await.until("few files", () ->
        manager.archive().spool().waiting(StoreRule.NOTHING).size() <= 1 + 2 + 15 + 1);
    assertThrows(Unavailable.class, manager::all);
    Faulty.setDown(false);
    manager.flush();
    Query hours = new Query(START, START + 2 * HOUR, Set.of());
    hours.setSteps(Grid.of(Duration.ofHours(1), ZoneOffset.UTC));
    assertEquals(List.of(59 * MINUTE, HOUR),
        manager.ask(hours).rows().stream().map(Answer::memoryMs).toList());
  }

  @Test
  public void checkpointComesUnaskedAndIsAllThatTheNextProcessNeeds() throws Exception {
    Manager manager = on("rm1").becomeActive();
    manager.run("root.a", "node1", 1);
    manager.flush();
    now.addAndGet(50_000);
    Await.until("a checkpoint alone", () -> manager.archive().spool().waiting(StoreRule.NOTHING)
        .stream().map(file -> file.header().covered().length()).toList().equals(List.of(50_000L)));
    FileUtils.copyDirectory(new File(rule.getRoot(), "rm1"), new File(rule.getRoot(), "copy"),
        file -> !file.getName().equals("_temporary"));
    Manager next = on("copy").becomeActive();
    assertEquals(50_000, next.all().memoryMs());
  }

  @Test
  public void withNoSpoolRowsGoStraightToTheStore() throws Exception {
    rule.newFile("rm1");
    Manager manager = on("rm1").becomeActive();
    manager.run("root.a", "node1", 1);
    pass(manager, 2 * MINUTE, MINUTE);
    assertEquals(2 * MINUTE, rule.ask(START, START + HOUR).memoryMs());
    assertTrue(manager.all().report().problems().get(0).contains("yarn-usage-spool"));
  }

  @Test
  public void killedActivesLastSecondsReplaceTheOthersEstimateDaysLater() throws Exception {
    Manager first = ofPair("rm1").becomeActive();
    pass(first, MINUTE, MINUTE);
    Runnable brief = first.run("root.brief", "node1", 1000);
    now.addAndGet(40_000);
    brief.run();
    first.run("root.a", "node1", 7);
    now.addAndGet(10_000);
    first.kill();
    now.addAndGet(30_000);
    Manager second = ofPair("rm2").becomeActive();
    second.recover("root.a", "node1", 7, 40_000);
    awaitTotal(second, 7 * 40_000);
    pass(second, 4 * DAY, DAY);
    Await.until("the first fine rows to expire",
        () -> rule.files(Tier.DAILY).size() == 5 && rule.files(Tier.FINE).size() < 50);

    first.startAsStandby();
    long expected = 1000 * 40_000 + 7 * (40_000 + 4 * DAY);
    awaitTotal(second, expected);
    pass(second, HOUR, HOUR);
    long firstDay = 1000 * 40_000 + 7 * (DAY - 100_000);
    Await.until("the table", () -> {
      try {
        return rule.asTable(Tier.DAILY).get(START) == firstDay;
      } catch (IOException | UncheckedIOException deletedMeanwhile) {
        return false;
      }
    });
    assertEquals(expected + 7 * HOUR, second.all().memoryMs());
    assertEquals((START + 110_000) + "-" + (START + 140_000),
        second.all().report().estimated().toString());
  }

  @Test
  public void nodeThatMissesAShortTermIsChargedForItAndForTheGapBefore() throws Exception {
    Manager manager = on("rm1").becomeActive();
    manager.run("root.a", "node1", 1);
    manager.run("root.a", "node2", 1000);
    now.addAndGet(MINUTE);
    manager.close();
    now.addAndGet(MINUTE);
    manager.becomeActive().recover("root.a", "node1", 1, 2 * MINUTE);
    pass(manager, MINUTE, MINUTE);
    now.addAndGet(MINUTE);
    manager.close();
    now.addAndGet(MINUTE);
    manager.becomeActive();
    pass(manager, MINUTE, MINUTE);
    manager.recover("root.a", "node1", 1, 6 * MINUTE);
    manager.recover("root.a", "node2", 1000, 6 * MINUTE);
    awaitTotal(manager, 1001 * 6 * MINUTE);
  }

  @Test
  public void clockThatIsDaysAheadForAMinuteChangesNothing() throws Exception {
    Manager manager = on("rm1").becomeActive();
    manager.run("root.a", "node1", 1);
    pass(manager, 2 * HOUR, HOUR);
    wallLead.set(3 * DAY);
    pass(manager, MINUTE, 20_000);
    assertTrue(manager.all().report().problems().get(0).contains("4320 minutes ahead"));
    wallLead.set(0);
    pass(manager, 2 * HOUR, HOUR);
    Answer since = manager.ask(new Query(START + 2 * HOUR, now.get() + 1, Set.of()));
    assertEquals(2 * HOUR + MINUTE, since.memoryMs());
    assertEquals(List.of(), since.report().problems());
    Await.until("four hours of fine rows", () -> rule.files(Tier.FINE).size() == 4);
  }

  @Test
  public void clockThatStaysWrongIsBelievedButExpiresNothingAndLosesNothing() throws Exception {
    Manager manager = on("rm1").becomeActive();
    manager.run("root.a", "node1", 1);
    pass(manager, 2 * HOUR, HOUR);
    wallLead.set(400 * DAY);
    pass(manager, 2 * HOUR, 10 * MINUTE);
    assertEquals(now.get() + 400 * DAY, manager.history().now());
    Await.until("the month's roll-up", () -> !rule.files(Tier.MONTHLY).isEmpty());
    wallLead.set(0);
    pass(manager, HOUR, 10 * MINUTE);
    assertEquals(now.get(), manager.history().now());
    assertEquals(5 * HOUR, manager.all().memoryMs());
    assertEquals(START, Source.covered(rule.files(Tier.FINE)).from());
  }

  @Test
  public void clockSetBackBetweenTwoRunsLosesNothingEvenWhileTheStoreIsDown() throws Exception {
    Manager manager = on("rm1").becomeActive();
    manager.run("root.a", "node1", 1);
    pass(manager, HOUR, HOUR);
    manager.close();
    wallLead.set(-HOUR / 2);
    Faulty.setDown(true);
    manager.becomeActive().run("root.a", "node1", 1);
    Await.until("the spool's memory", () -> manager.history().now() >= START + HOUR);
    for (int i = 0; i < 9; i++) {
      now.addAndGet(10 * MINUTE);
      manager.history().tick();
    }
    assertEquals("it has caught up", now.get() - HOUR / 2, manager.history().now());
    Faulty.setDown(false);
    awaitTotal(manager, 150 * MINUTE);
  }

  @Test
  public void startWithTheClockAheadChargesSurvivorsForTheTrueGap() throws Exception {
    Manager manager = on("rm1").becomeActive();
    manager.run("root.a", "node1", 1);
    now.addAndGet(MINUTE);
    manager.close();
    now.addAndGet(MINUTE);
    wallLead.set(DAY);
    manager.becomeActive().recover("root.a", "node1", 1, DAY + 2 * MINUTE);
    awaitTotal(manager, DAY + 2 * MINUTE);
    wallLead.set(0);
    pass(manager, HOUR, 10 * MINUTE);
    awaitTotal(manager, HOUR + 2 * MINUTE);
  }

  @Test
  public void restartWithTheClockPutRightChargesNoMeasuredTimeAsAGap() throws Exception {
    Manager manager = on("rm1").becomeActive();
    manager.run("root.a", "node1", 1);
    wallLead.set(3 * DAY);
    pass(manager, 2 * HOUR, 10 * MINUTE);
    now.addAndGet(MINUTE / 2);
    manager.close();
    wallLead.set(0);
    now.addAndGet(MINUTE / 2);
    manager.becomeActive().recover("root.a", "node1", 1, 2 * HOUR + MINUTE);
    awaitTotal(manager, 2 * HOUR + MINUTE);
  }

  @Test
  public void storeWhoseDiskIsNotMountedIsNotMadeAnew() throws Exception {
    Manager manager = on("rm1").becomeActive();
    manager.run("root.a", "node1", 1);
    pass(manager, MINUTE, MINUTE);
    Path history = rule.getRoot().toPath().resolve("history");
    Path away = Files.move(history, history.resolveSibling("away"));
    manager.hurry();
    Await.until("the report", () -> manager.history().problem() != null);
    now.addAndGet(MINUTE);
    manager.history().tick();
    Await.until("the spool", () -> manager.archive().backlog().oldest() == null);
    assertThrows(Unavailable.class, manager::all);
    Files.move(away, history);
    awaitTotal(manager, 2 * MINUTE);
  }

  @Test
  public void folderThatMayNotBeReadIsNotEmpty() throws Exception {
    Path folder = rule.newFolder("history", "default").toPath();
    Files.setPosixFilePermissions(folder, Set.of());
    Assume.assumeFalse("root may read everything", Files.isReadable(folder));
    assertThrows(AccessDeniedException.class, rule::files);
  }

  @Test
  public void storeThatHangsDuringARollUpIsReported() throws Exception {
    Manager manager = on("rm1").withStall(Duration.ofMillis(500)).becomeActive();
    manager.run("root.a", "node1", 1);
    pass(manager, MINUTE, MINUTE);
    CountDownLatch mended = new CountDownLatch(1);
    AtomicBoolean hangs = new AtomicBoolean();
    Faulty.onWrite(() -> {
      if (Stream.of(new Throwable().getStackTrace())
          .anyMatch(frame -> frame.getClassName().equals(RollUp.class.getName()))) {
        hangs.set(true);
        mended.await();
      }
      return null;
    });
    now.addAndGet(HOUR);
    manager.history().tick();
    Await.until("the report", () -> hangs.get() && manager.history().problem() != null);
    assertTrue(manager.history().problem().endsWith("has not answered for over 500ms"));
    mended.countDown();
    awaitTotal(manager, HOUR + MINUTE);
  }

  @Test
  public void clustersWithoutAnIdKeepApart() throws Exception {
    Manager east = on("east").withNodes("e1", "e2").becomeActive();
    Manager west = on("west").withNodes("w1", "w2").becomeActive();
    for (int life = 1; life <= 2; life++) {
      east.run("root.east", "e1", 1);
      west.run("root.west", "w1", 1000);
      now.addAndGet(MINUTE);
      // The later one to start waits until it sees the other write.
      west.history().tick();
      east.flush();
      west.flush();
      assertEquals(List.of("root.east 0 " + life * MINUTE), east.all().lines());
      assertEquals(List.of("root.west 0 " + life * 1000 * MINUTE), west.all().lines());
      west.close();
      east.close();
      west.becomeActive();
      east.becomeActive();
    }
  }

  @Test
  public void runningClusterIsNotTakenOverByOneWithTheSameAddress() throws Exception {
    Manager first = on("rm").withNodes("a1").becomeActive();
    first.run("root.a", "a1", 1);
    pass(first, MINUTE, MINUTE);
    Manager twin =
        on("rm").set("hadoop.tmp.dir", rule.newFolder().toString()).withNodes("b1").becomeActive();
    twin.run("root.b", "b1", 1000);
    pass(first, 2 * MINUTE, MINUTE);
    awaitTotal(twin, 2000 * MINUTE);
    assertEquals(3 * MINUTE, first.all().memoryMs());
  }

  @Test
  public void clusterThatMovesIsKnownByItsStateStoreOrItsNodes() throws Exception {
    try (Manager first = on("old").withNodes("n1", "n2", "n3").withStarts(7).becomeActive()) {
      first.run("root.a", "n1", 1);
      pass(first, MINUTE, MINUTE);
    }
    try (Manager recovered = on("newer").withStarts(7, 8).becomeActive()) {
      assertEquals(MINUTE, recovered.all().memoryMs());
    }
    try (Manager heir = on("old").set("hadoop.tmp.dir", rule.newFolder().toString())
        .withNodes("x1").withStarts(9).becomeActive()) {
      assertEquals("another cluster has the old host now", 0, heir.all().memoryMs());
    }
    Manager bare = on("newest").withStarts(10).becomeActive();
    assertTrue(assertThrows(Unavailable.class, bare::all).getMessage().contains("its nodes"));
    now.addAndGet(5 * MINUTE);
    bare.withNodes("new", "n1", "n2");
    awaitTotal(bare, MINUTE);
  }
}
