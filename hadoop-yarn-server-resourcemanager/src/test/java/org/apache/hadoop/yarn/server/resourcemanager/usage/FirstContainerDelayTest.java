/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.FIRST_WAIT;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static yarn.usage.sim.SimApp.request;

import java.util.List;

import org.apache.hadoop.yarn.api.records.Container;
import org.junit.Assume;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** The wait for an attempt's first container, under all three schedulers. */
@RunWith(Parameterized.class)
public class FirstContainerDelayTest {
  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final ClusterSettings settings;
  private final boolean fifo;
  private final String leaf;
  private SimCluster cluster;

  public FirstContainerDelayTest(SchedulerKind scheduler) {
    settings = ClusterRule.settings(scheduler);
    fifo = scheduler == SchedulerKind.FIFO;
    leaf = fifo ? "default" : ETL;
  }

  @Parameterized.Parameters(name = "{0}")
  public static SchedulerKind[] schedulers() {
    return SchedulerKind.values();
  }

  private void start() throws Exception {
    cluster = rule.start(settings);
    cluster.addNode(gb(64));
  }

  private void waitOnce(long ms) throws Exception {
    SimApp app = cluster.submit(leaf, USER);
    app.ask(request(1, gb(1)));
    rule.advance(ms);
    cluster.heartbeat();
    assertEquals(1, app.liveContainers().size());
  }

  private void assertWaits(long count, long totalMs) {
    queue(leaf).assertHas(FIRST_WAIT + "NumOps", count);
    queue(leaf).assertHas(FIRST_WAIT + "TotalMs", totalMs);
  }

  @Test
  public void mastersContainerGivesOneSampleOnEveryBeanAbove() throws Exception {
    start();
    SimApp app = cluster.submit(leaf, USER, submission -> { });
    rule.advance(3000);
    app.launchMaster();
    app.ask(request(2, gb(1)));
    rule.advance(9000);
    cluster.heartbeat();
    // Fifo has no user beans.
    for (Bean bean : fifo ? List.of(queue(leaf), Bean.partition("", leaf), Bean.partition("", ""))
        : Bean.allAbove(leaf, USER, "")) {
      bean.assertHas(FIRST_WAIT + "NumOps", 1);
      bean.assertHas(FIRST_WAIT + "AvgTime", 3000);
    }
    for (String suffix : List.of("TotalMs", "MaxMs", "50thPercentileMs", "99thPercentileMs")) {
      queue(leaf).assertHas(FIRST_WAIT + suffix, 3000);
      queue(fifo ? leaf : "root").assertHas(FIRST_WAIT + suffix, 3000);
    }
  }

  @Test
  public void unmanagedMastersIdlingAndPollingAreLeftOut() throws Exception {
    start();
    SimApp app = cluster.submit(leaf, USER);
    app.ask(request(0, gb(1)));
    rule.advance(60_000);
    app.ask(request(1, gb(1)));
    rule.advance(4);
    cluster.heartbeat();
    rule.advance(3000);
    assertEquals(1, app.ask().size());
    assertWaits(1, 4);
  }

  @Test
  public void timeWithEveryRequestWithdrawnIsLeftOut() throws Exception {
    start();
    SimApp app = cluster.submit(leaf, USER);
    app.ask(request(1, gb(1)));
    rule.advance(200);
    app.ask(request(0, gb(1)));
    rule.advance(60_000);
    app.ask(request(3, gb(1)));
    rule.advance(30);
    cluster.heartbeat();
    assertWaits(1, 230);
  }

  @Test
  public void zeroIsASample() throws Exception {
    start();
    waitOnce(0);
    waitOnce(10);
    assertWaits(2, 10);
    queue(leaf).assertHas(FIRST_WAIT + "AvgTime", 5);
  }

  @Test
  public void attemptKilledWhileWaitingGivesNoSample() throws Exception {
    start();
    SimApp app = cluster.submit(leaf, USER, submission -> { });
    rule.advance(1000);
    app.kill();
    cluster.heartbeat();
    assertWaits(0, 0);
  }

  @Test
  public void eachAttemptGivesItsOwnSample() throws Exception {
    start();
    SimApp app = cluster.submit(leaf, USER, submission -> { });
    rule.advance(100);
    Container master = app.launchMaster();
    cluster.node(master.getNodeId()).finish(master.getId(), 1);
    cluster.heartbeat();
    app.awaitAttempt(2);
    rule.advance(700);
    app.launchMaster();
    assertWaits(2, 800);
  }

  @Test
  public void windowForgetsButCountAndTotalDoNot() throws Exception {
    settings.set(UsageSettings.WINDOW, "1 Minute");
    start();
    waitOnce(9000);
    rule.advance(40_000);
    waitOnce(1000);
    queue(leaf).assertHas(FIRST_WAIT + "AvgTime", 5000);
    queue(leaf).assertHas(FIRST_WAIT + "95thPercentileMs", 9000);
    rule.advance(20_000);
    queue(leaf).assertHas(FIRST_WAIT + "MaxMs", 1000);
    rule.advance(40_000);
    for (String suffix : List.of("AvgTime", "MaxMs", "50thPercentileMs")) {
      queue(leaf).assertHas(FIRST_WAIT + suffix, 0);
    }
    assertWaits(2, 10_000);
  }

  @Test
  public void everyReaderSeesTheSameAverage() throws Exception {
    start();
    waitOnce(3000);
    RecordingSink sink = RecordingSink.register(leaf);
    for (int reader = 0; reader < 3; reader++) {
      queue(leaf).assertHas(FIRST_WAIT + "AvgTime", 3000);
      assertEquals(3000.0, sink.sample(FIRST_WAIT + "AvgTime"));
    }
  }

  @Test
  public void recoveredAttemptGivesNoSampleButANewOneDoes() throws Exception {
    settings.withRecovery();
    start();
    SimApp app = cluster.submit(leaf, USER, submission -> { });
    app.launchMaster();
    cluster.restart();
    app.register();
    app.run(request(1, gb(1)));
    assertWaits(0, 0);
    waitOnce(50);
    assertWaits(1, 50);
  }

  @Test
  public void opportunisticContainerEndsTheWait() throws Exception {
    cluster = rule.start(Scenes.withOpportunistic(settings));
    SimApp app = cluster.submit(leaf, USER);
    assertEquals(List.of(), app.ask(Scenes.opportunistic(2, gb(1))));
    rule.advance(1500);
    cluster.addNode(gb(8)).heartbeat();
    Scenes.poll(app, List.of(), 2);
    assertWaits(1, 1500);
  }

  @Test
  public void sampleGoesToTheQueueThatGaveTheContainer() throws Exception {
    Assume.assumeFalse("Fifo has one queue", fifo);
    start();
    SimApp app = cluster.submit(PROD, USER);
    app.ask(request(1, gb(1)));
    rule.advance(1000);
    app.moveTo(leaf);
    rule.advance(500);
    cluster.heartbeat();
    assertWaits(1, 1500);
    queue(PROD).assertHas(FIRST_WAIT + "NumOps", 0);
  }
}
