/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.DAY;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.HOUR;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.MINUTE;
import static org.junit.Assert.assertEquals;

import java.io.File;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import yarn.usage.cluster.Await;

/**
 * Random lives of an HA pair's history, against a model that adds up size times time. Its
 * ResourceManagers stop, are killed and are deposed, and start with other zones and prices; its
 * store goes down, its nodes register late, and its wall clock steps. -Dseeds=N runs more.
 */
@RunWith(Parameterized.class)
public class HistoryModelTest {
  private static final long START = StoreRule.at("2026-11-30T18:00Z");
  private static final int STEPS = 60;
  private static final List<String> NODES = List.of("node1", "node2", "node3");
  private static final List<String> ZONES = List.of("UTC", "America/Los_Angeles", "Asia/Kathmandu");

  @Rule
  public final StoreRule rule = new StoreRule();
  private final Random random;
  /** While a clock is wrong, a gap's length is unknown, so then no container outlives a term. */
  private final boolean hasWildClock;
  private final AtomicLong now = new AtomicLong(START);
  private final AtomicLong wallLead = new AtomicLong();
  private final List<Manager> pair = new ArrayList<>();
  private final List<Task> tasks = new ArrayList<>();
  private final Set<String> registered = new HashSet<>();
  private final List<String> log = new ArrayList<>();
  private Manager active;
  private String zone = "UTC";
  private int price = 1;
  private long mbMs;
  private double cost;

  /** A container. */
  private static final class Task {
    private String queue;
    private String node;
    private long mb;
    private long since;
    private boolean hasSurvived;
    private Runnable end;
  }

  public HistoryModelTest(int seed) {
    random = new Random(seed * 7919L);
    hasWildClock = seed % 3 == 2;
  }

  @Parameterized.Parameters(name = "seed {0}")
  public static List<Integer> seeds() {
    return IntStream.range(Integer.getInteger("firstSeed", 0), Integer.getInteger("seeds", 9))
        .boxed().toList();
  }

  @After
  public void stop() {
    Faulty.mend();
    pair.forEach(Manager::close);
  }

  @Test
  public void billIsWhatTheModelSays() throws Exception {
    for (String host : List.of("rm1", "rm2")) {
      pair.add(new Manager(rule.getRoot().toPath(), host, now::get,
          () -> now.get() + wallLead.get()).set(YarnConfiguration.RM_CLUSTER_ID, "default")
          .set(HistorySettings.KEEP_FINE, "1h").set(HistorySettings.KEEP_HOURLY, "1d"));
    }
    start(pair.get(0));
    for (int step = 0; step < STEPS; step++) {
      step();
    }
    settle();
    pair.forEach(Manager::close);
    rule.open(HistorySettings.DIRECTORY, new File(rule.getRoot(), "history").toURI().toString());
    rule.rollUp(START + 300 * DAY);
    assertBill(rule.ask(0, START + 300 * DAY));
    for (Tier tier : List.of(Tier.DAILY, Tier.MONTHLY)) {
      assertEquals(tier + " as a table after " + log, mbMs,
          rule.asTable(tier).values().stream().mapToLong(sum -> sum).sum());
    }
  }

  private void step() throws Exception {
    int choice = random.nextInt(100);
    if (choice < 30) {
      long ms = 1 + random.nextLong(pick(List.of(20_000L, 20_000L, 2 * MINUTE, HOUR, 9 * HOUR)));
      log.add("pass " + ms);
      if (ms > 20_000) {
        NODES.forEach(this::register);
      }
      pass(ms);
      active.history().tick();
    } else if (choice < 45) {
      runTask();
    } else if (choice < 52) {
      endTasks(task -> !task.hasSurvived && random.nextBoolean());
    } else if (choice < 60) {
      register(pick(NODES));
    } else if (choice < 76) {
      restart();
    } else if (choice < 84) {
      boolean isDown = random.nextBoolean();
      log.add(isDown ? "store down" : "store up");
      Faulty.setDown(isDown);
    } else if (choice < 92) {
      stepClock();
    } else {
      settle();
      endTasks(task -> random.nextBoolean());
    }
  }

  private void pass(long ms) {
    long mb = tasks.stream().mapToLong(task -> task.mb).sum();
    mbMs += mb * ms;
    cost += price * (mb / 1024.0) * ms / HOUR;
    now.addAndGet(ms);
  }

  private void runTask() {
    Task task = new Task();
    task.queue = pick(List.of("root.a", "root.b"));
    task.node = pick(NODES);
    task.mb = 1024L << random.nextInt(6);
    task.since = now.get();
    register(task.node);
    log.add("run " + task.mb + " on " + task.node);
    task.end = active.run(task.queue, task.node, task.mb);
    tasks.add(task);
  }

  private void endTasks(Predicate<Task> which) {
    for (Task task : tasks.stream().filter(which).toList()) {
      log.add("end " + task.mb);
      task.end.run();
      tasks.remove(task);
    }
  }

  private void register(String node) {
    if (registered.add(node)) {
      log.add("register " + node);
      for (Task task : tasks.stream().filter(one -> one.node.equals(node)).toList()) {
        task.end = active.recover(task.queue, node, task.mb, now.get() - task.since);
      }
    }
  }

  private void stepClock() throws Exception {
    long lead = pick(List.of(3 * DAY, -3 * DAY, HOUR, -HOUR, 0L));
    log.add("clock " + lead);
    wallLead.set(lead);
    active.history().tick();
    if (!hasWildClock) {
      NODES.forEach(this::register);
      pass(MINUTE);
      active.history().tick();
      wallLead.set(0);
      active.history().tick();
    }
  }

  private void restart() throws Exception {
    pass(1 + random.nextInt(5000));
    Manager last = active;
    Manager next = pick(pair);
    if (hasWildClock) {
      // Only the store or its own spool can tell a ResourceManager which time is taken.
      endTasks(task -> true);
      settle();
      next = last;
    }
    String how = pick(List.of("stop", "kill", "depose"));
    log.add(how + ", then rm" + (pair.indexOf(next) + 1));
    tasks.forEach(task -> task.hasSurvived = true);
    if (how.equals("depose") && next != last) {
      settle();
      // Both record the same containers for a while.
      last.history().tick();
      pass(MINUTE);
      last.history().tick();
      start(next);
      NODES.forEach(this::register);
      pass(1 + random.nextInt(100_000));
      last.close();
      return;
    } else if (how.equals("kill")) {
      last.kill();
    } else {
      last.close();
    }
    pass(1 + random.nextLong(pick(List.of(MINUTE, 2 * HOUR))));
    zone = random.nextInt(3) == 0 ? pick(ZONES) : zone;
    price = random.nextInt(3) == 0 ? 1 + random.nextInt(9) : price;
    start(next);
  }

  private void start(Manager manager) throws Exception {
    log.add("in " + zone + " at " + price);
    active = manager.set(HistorySettings.TIME_ZONE, zone).set(Prices.MEMORY, price + "");
    // In real time, no hour passes before the spool is open.
    manager.startAsStandby().archive().awaitSpool();
    manager.becomeActive();
    registered.clear();
  }

  /** With the store up, both ResourceManagers running and all nodes there, the bill is right. */
  private void settle() throws Exception {
    log.add("settle");
    Faulty.setDown(false);
    pair.forEach(Manager::startAsStandby);
    NODES.forEach(this::register);
    try {
      // A file whose read the outage broke is left alone for a minute.
      Await.until("the bill", Duration.ofSeconds(90), () -> {
        pair.forEach(Manager::hurry);
        return pair.stream().allMatch(Manager::hasStoredAll) && active.hasTotal(mbMs);
      });
    } finally {
      assertBill(active.all());
    }
    for (Grid steps : List.of(Grid.months(ZoneId.of(zone)),
        Grid.of(Duration.ofDays(1), ZoneId.of(zone)))) {
      Query query = new Query(START - 9 * DAY, active.history().now() + 1, Set.of());
      query.setSteps(steps);
      assertBill(active.ask(query));
    }
  }

  private void assertBill(Answer answer) {
    assertEquals("MB-ms after " + log, mbMs, answer.memoryMs());
    assertEquals("cost after " + log, cost, answer.cost(), 0.001);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
