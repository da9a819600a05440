/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static yarn.usage.sim.SimApp.request;

import java.util.List;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppAttemptRemovedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppRemovedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.QueueManager;
import org.junit.Assume;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** What queues were given, wanted and promised: on the beans, and in history through REST. */
@RunWith(Parameterized.class)
public class AccountingTest {
  private static final String ALLOCATED = "AggregateMemoryMBSecondsAllocated";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final ClusterSettings settings;
  private SimCluster cluster;
  private SimNode node;
  private SimApp app;
  private Web web;

  public AccountingTest(SchedulerKind scheduler) {
    settings = ClusterRule.settings(scheduler).set(SimCluster.WEB, true);
  }

  @Parameterized.Parameters(name = "{0}")
  public static List<SchedulerKind> schedulers() {
    return List.of(SchedulerKind.CAPACITY, SchedulerKind.FAIR);
  }

  private void start() throws Exception {
    cluster = rule.start(settings);
    node = cluster.addNode(gb(8));
    app = cluster.submit(ETL, USER);
    web = new Web(cluster);
  }

  private void assertAllocated(String query, String... rows) throws Exception {
    assertEquals(List.of(rows), web.history(query, "memoryMBSecondsAllocated"));
  }

  @Test
  public void runningContainersCountAndAMoveSplitsThem() throws Exception {
    start();
    List<Container> containers = app.run(request(2, gb(1)));
    rule.advance(10_000);
    queue("root.batch").assertHas(ALLOCATED, 20_480);
    app.release(containers.get(0));
    rule.advance(100_000);
    app.moveTo(PROD);
    cluster.submit(PROD, "bob").run(request(2, gb(1)));
    rule.advance(1000);
    queue(ETL).assertHas(ALLOCATED, 120 * 1024);
    queue(PROD).assertHas(ALLOCATED, 3 * 1024);
    queue("root").assertHas("AggregateVcoreSecondsAllocated", 123);
    assertAllocated("groupBy=queue,user",
        "root.batch.etl ann 122880", "root.prod ann 1024", "root.prod bob 2048");
    assertAllocated("groupBy=user&queue=prod", "ann 1024", "bob 2048");
    assertAllocated("depth=0", "root 125952");
  }

  @Test
  public void demandGuaranteePeakAndStarvation() throws Exception {
    start();
    List<Container> containers = app.run(request(8, gb(1)));
    Await.until("the guarantees", () -> Page.of(cluster).sum("guaranteed_memory_bytes",
        "queue=" + PROD) > 0);
    double guaranteedMb =
        Page.of(cluster).sum("guaranteed_memory_bytes", "queue=" + PROD) / (1 << 20);
    app.ask(request(1, gb(1)));
    SimApp starved = cluster.submit(PROD, "bob");
    starved.ask(request(2, gb(1)));
    rule.advance(30_000);
    cluster.preempt(containers.get(0));
    cluster.preempt(containers.get(1));
    app.ask(request(0, gb(1)));
    Await.until("production's containers", () -> {
      cluster.heartbeat();
      return starved.liveContainers().size() == 2;
    });
    rule.advance(10_000);

    assertEquals(List.of("root.batch.etl 30720 0 8192 2 61440 0"), web.history("queue=" + ETL,
        "memoryMBSecondsPending", "secondsStarved", "peakMemoryMB", "containersPreempted",
        "memoryMBSecondsPreempted", "containerWait95thPercentileMs"));
    assertEquals(List.of("root.prod 61440 30 " + Math.round(40 * guaranteedMb) + " 30000"),
        web.history("queue=prod", "memoryMBSecondsPending", "secondsStarved",
            "memoryMBSecondsGuaranteed", "containerWait95thPercentileMs"));
    assertEquals("peaks do not add up", List.of("null"),
        web.history("groupBy=none", "peakMemoryMB"));
    assertEquals(List.of("root.batch.etl unknown 2"),
        web.history("groupBy=queue,cause", "containersPreempted"));
  }

  @Test
  public void millionPendingContainersOutgrowNoRow() throws Exception {
    start();
    app.ask(request(1_000_000, gb(8)));
    rule.advance(31 * 86_400_000L);
    long expected = 1_000_000L * 8192 * 31 * 86_400;
    String december = "from=2026-12&to=2026-12&queue=" + ETL;
    assertEquals(List.of(ETL + " " + expected), web.history(december, "memoryMBSecondsPending"));
  }

  @Test
  public void resizeAndRelabellingSplitTheCharge() throws Exception {
    Assume.assumeTrue("Fair has neither", settings.scheduler() == SchedulerKind.CAPACITY);
    settings.withPartition("ssd");
    start();
    Container container = app.run(request(1, gb(1))).get(0);
    rule.advance(1000);
    Scenes.resize(cluster, app, container, ContainerUpdateType.INCREASE_RESOURCE, gb(3));
    rule.advance(2000);
    Scenes.label(cluster, node, "ssd");
    rule.advance(10_000);
    assertAllocated("groupBy=user,partition", "ann  7168", "ann ssd 30720");
    queue(ETL).assertHas(ALLOCATED, 7168 + 30_720);
  }

  @Test
  public void containerKeptForAnAttemptThatNeverComesIsChargedNoLonger() throws Exception {
    start();
    app = cluster.submit(PROD, USER, submission -> {
      submission.setKeepContainersAcrossApplicationAttempts(true);
    });
    app.launchMaster();
    app.run(request(1, gb(1)));
    rule.advance(1000);
    cluster.send(new AppAttemptRemovedSchedulerEvent(
        app.app().getCurrentAppAttempt().getAppAttemptId(), RMAppAttemptState.FAILED, true));
    cluster.send(new AppRemovedSchedulerEvent(app.id(), RMAppState.KILLED));
    rule.advance(60_000);
    queue(PROD).assertHas(ALLOCATED, 2048);
  }

  @Test
  public void gapIsChargedEvenIfTheNextSpellHearsFromNoNode() throws Exception {
    settings.withRecovery();
    start();
    node.report(app.run(request(1, gb(1))).get(0)).setCreationTime(1);
    rule.advance(20_000);
    cluster.restartWithoutNodes(() -> rule.advance(100_000));
    rule.advance(5000);
    cluster.restart(() -> rule.advance(10_000));
    rule.advance(3000);
    Await.until("the charge for both gaps", () -> web.history("user=ann", "vcoreSecondsAllocated")
        .equals(List.of("root.batch.etl " + (20 + 100 + 5 + 10 + 3))));
  }

  @Test
  public void queuesTotalsStayVisibleWhenItIsGone() throws Exception {
    Assume.assumeTrue("only Fair deletes queues", settings.scheduler() == SchedulerKind.FAIR);
    settings.set(YarnConfiguration.YARN_ACL_ENABLE, true)
        .set(YarnConfiguration.YARN_ADMIN_ACL, "admin");
    start();
    SimApp passing = cluster.submit("root.passing", "bob");
    passing.run(request(1, gb(1)));
    rule.advance(1000);
    passing.moveTo(PROD);
    QueueManager queues = ((FairScheduler) cluster.context().getScheduler()).getQueueManager();
    queues.removeEmptyDynamicQueues();
    assertFalse(queues.exists("root.passing"));
    assertAllocated("user.name=bob&queue=root.passing", "root.passing 1024");
  }

  @Test
  public void restartLosesNothingAndChargesSurvivorsForTheGap() throws Exception {
    settings.withRecovery();
    start();
    List<Container> containers = app.run(request(2, gb(1)));
    rule.advance(20_000);
    node.report(containers.get(0)).setCreationTime(System.currentTimeMillis() - 3_600_000);
    // The second one ends while no ResourceManager is there to see it.
    cluster.restart(() -> {
      node.finish(containers.get(1).getId(), 0);
      rule.advance(100_000);
    });
    rule.advance(3000);
    Await.until("the charge for the gap", () -> web.history("user=ann", "vcoreSecondsAllocated")
        .equals(List.of("root.batch.etl " + (2 * 20 + 100 + 3))));
    assertEquals("[{\"from\":" + (ClusterRule.START + 20_000) + ",\"to\":"
            + (ClusterRule.START + 120_000) + ",\"survivorsCharged\":true}]",
        web.json(Web.USAGE + "?from=2026-12").get("gaps").toString());
  }
}
