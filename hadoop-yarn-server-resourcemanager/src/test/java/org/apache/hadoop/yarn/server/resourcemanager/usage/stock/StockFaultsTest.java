/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.stock;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.CONTAINERS;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.FIRST_WAIT;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.MB_SECONDS;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static yarn.usage.sim.SimApp.request;

import java.util.Map;

import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Bean;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Scenes;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Web;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.apache.hadoop.yarn.util.resource.Resources;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/**
 * Reproduces stock Hadoop's wrong values. The build runs this class alone, without our classes. A
 * failure here means that upstream has fixed a fault, and a patch may be able to go.
 */
public class StockFaultsTest {
  @Rule
  public final ClusterRule rule = new ClusterRule();
  private SimCluster cluster;
  private SimNode node;
  private SimApp app;

  private void start(ClusterSettings settings) throws Exception {
    cluster = rule.start(settings);
    assertFalse("this is not stock Hadoop", Bean.health().exists());
    node = cluster.addNode(gb(8));
    app = cluster.submit(ETL, USER);
  }

  @Test
  public void fairCountsPreemptedContainersButNoneOfTheirWork() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    Container container = app.run(request(1, gb(8))).get(0);
    Scenes.letWallClockPass(20);
    cluster.preempt(container);
    queue(ETL).assertHas(CONTAINERS, 1);
    queue(ETL).assertHas(MB_SECONDS, 0);
    queue(ETL).assertHas("AggregateMemoryMBPreempted", 0);
  }

  @Test
  public void repeatedKillCountsTwiceAndUsersAndPartitionsSeeNothing() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    RMContainer container = cluster.container(app.run(request(1, gb(1))).get(0).getId());
    cluster.preempt(container);
    cluster.preempt(container);
    queue(ETL).assertHas(CONTAINERS, 2);
    queue(ETL).user(USER).assertHas(CONTAINERS, 0);
    Bean.partition("", ETL).assertHas(CONTAINERS, 0);
  }

  @Test
  public void customResourcesAreCutDownToWholeSeconds() throws Exception {
    cluster = rule.start(ClusterRule.settings(SchedulerKind.CAPACITY).withCustomResources("gpu"));
    Resource size = Resource.newInstance(1024, 1, Map.of("gpu", 1000L));
    cluster.addNode(Resources.multiply(size, 8));
    RMContainer container =
        cluster.container(cluster.submit(ETL, USER).run(request(1, size)).get(0).getId());
    Scenes.letWallClockPass(20);
    cluster.preempt(container);
    long lifeMs = container.getFinishTime() - container.getCreationTime();
    queue(ETL).assertHas("AggregatePreemptedSeconds.gpu", lifeMs / 1000 * 1000);
  }

  @Test
  public void reservedIncreaseIsASecondPreemptionWithANegativeLife() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    Container container = app.run(request(1, gb(1))).get(0);
    cluster.addNode(gb(8));
    cluster.submit(PROD, "bob").ask(request(1, gb(6)));
    node.heartbeat();
    Scenes.reserveIncrease(cluster, app, container, gb(4));
    cluster.preempt(container);
    queue(ETL).assertHas(CONTAINERS, 2);
    assertTrue(queue(ETL).get(MB_SECONDS) < 0);
  }

  @Test
  public void capacityNeverSamplesTheFirstContainer() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    SimApp managed = cluster.submit(ETL, USER, submission -> { });
    Scenes.letWallClockPass(20);
    managed.launchMaster();
    queue(ETL).assertHas(FIRST_WAIT + "NumOps", 0);
  }

  @Test
  public void fairTimesThePollingOnTheLeafAloneAndForOneReader() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    app.ask(request(1, gb(1)));
    cluster.heartbeat();
    assertEquals(1, app.liveContainers().size());
    Scenes.letWallClockPass(300);
    app.ask();
    assertTrue(queue(ETL).get(FIRST_WAIT + "AvgTime") >= 300);
    queue(ETL).assertHas(FIRST_WAIT + "NumOps", 1);
    queue("root").assertHas(FIRST_WAIT + "NumOps", 0);
    queue(ETL).user(USER).assertHas(FIRST_WAIT + "NumOps", 0);
    // Before 3.4, later readers saw the last average for ever, where now they see none.
    assertEquals(YarnVersionInfo.getVersion().startsWith("3.3"),
        queue(ETL).get(FIRST_WAIT + "AvgTime") > 0);
  }

  @Test
  public void promCountsSixTimesBreaksOnOddNamesAndFreezesAtAFailover() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR).set(SimCluster.WEB, true).withFailover()
        .set(CommonConfigurationKeysPublic.HADOOP_PROMETHEUS_ENABLED, true));
    cluster.submit(ETL, "CORP\\bob").run(request(1, gb(1)));
    Web web = new Web(cluster);
    Await.until("six times the truth", () -> web.get("/prom").body().lines()
        .filter(line -> line.matches("queue_metrics_allocated_mb\\{.* 1024")).count() == 6);
    assertTrue("not escaped", web.get("/prom").body().contains("\"CORP\\bob\""));

    cluster.becomeStandby();
    cluster.becomeActive();
    cluster.submit(ETL, "newcomer");
    assertFalse(web.get("/prom").body().contains("newcomer"));
    assertFalse(new Bean("FSOpDurations").exists());
  }

  @Test
  public void restartTurnsAllUsageIntoPreemptedUsage() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY).withRecovery());
    Container container = app.run(request(1, gb(8))).get(0);
    Scenes.letWallClockPass(20);
    app.release(container);
    app.kill();
    cluster.restart();
    assertTrue(Scenes.report(app).getPreemptedMemorySeconds() > 0);
    assertEquals(
        Scenes.report(app).getMemorySeconds(), Scenes.report(app).getPreemptedMemorySeconds());
  }
}
