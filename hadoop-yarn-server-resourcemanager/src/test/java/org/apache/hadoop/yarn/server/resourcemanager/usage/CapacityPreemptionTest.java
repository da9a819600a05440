/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.CONTAINERS;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.MB_SECONDS;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ADHOC;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static yarn.usage.sim.SimApp.request;

import java.time.Duration;
import java.util.List;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** The traps that only the Capacity Scheduler sets: resizes, partitions and proposals. */
public class CapacityPreemptionTest {
  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final ClusterSettings settings = ClusterRule.settings(SchedulerKind.CAPACITY);
  private SimCluster cluster;
  private SimNode node;
  private SimApp app;

  private void start() throws Exception {
    cluster = rule.start(settings);
    node = cluster.addNode(gb(8));
    app = cluster.submit(ETL, USER);
  }

  @Test
  public void lostWorkFollowsEachResize() throws Exception {
    start();
    Container container = app.run(request(1, gb(1))).get(0);
    rule.advance(1000);
    Scenes.resize(cluster, app, container, ContainerUpdateType.INCREASE_RESOURCE, gb(4));
    rule.advance(2000);
    Scenes.resize(cluster, app, container, ContainerUpdateType.DECREASE_RESOURCE, gb(2));
    rule.advance(4000);
    queue(ETL).assertHas(CONTAINERS, 0);
    cluster.preempt(container);
    queue(ETL).assertHas(CONTAINERS, 1);
    queue(ETL).assertHas(MB_SECONDS, 1024 + 2 * 4096 + 4 * 2048);
    queue(ETL).assertHas("AggregateMemoryMBPreempted", 2048);
  }

  @Test
  public void containerWithAReservedIncreaseCountsOnce() throws Exception {
    start();
    Container container = app.run(request(1, gb(1))).get(0);
    cluster.addNode(gb(8));
    SimApp neighbour = cluster.submit(PROD, "bob");
    neighbour.ask(request(1, gb(6)));
    node.heartbeat();
    Scenes.reserveIncrease(cluster, app, container, gb(4));
    rule.advance(3000);
    cluster.preempt(container);
    queue(ETL).assertHas(CONTAINERS, 1);
    queue(ETL).assertHas(MB_SECONDS, 3072);
  }

  @Test
  public void standInOfAnIncreaseIsNotAContainer() throws Exception {
    start();
    Container container = app.run(request(1, gb(1))).get(0);
    Scenes.update(cluster, app, container, ContainerUpdateType.INCREASE_RESOURCE, gb(2), null);
    cluster.heartbeat();
    cluster.preempt(app.liveContainers().stream()
        .filter(live -> !live.getContainerId().equals(container.getId())).findAny().orElseThrow());
    queue(ETL).assertHas(CONTAINERS, 0);
  }

  @Test
  public void promotionAndDemotionKeepOneContainerAndItsWholeLife() throws Exception {
    Scenes.withOpportunistic(settings);
    start();
    cluster.heartbeat();
    Container container = Scenes.poll(app, app.ask(Scenes.opportunistic(1, gb(1))), 1).get(0);
    app.launch(List.of(container));
    cluster.heartbeat();
    for (ExecutionType type : List.of(ExecutionType.GUARANTEED, ExecutionType.OPPORTUNISTIC)) {
      rule.advance(1000);
      Scenes.update(cluster, app, container, type == ExecutionType.GUARANTEED
          ? ContainerUpdateType.PROMOTE_EXECUTION_TYPE : ContainerUpdateType.DEMOTE_EXECUTION_TYPE,
          null, type);
      cluster.heartbeat();
      app.ask();
      assertEquals(type, cluster.container(container.getId()).getExecutionType());
    }
    rule.advance(1000);
    cluster.preempt(container);
    queue(ETL).assertHas(CONTAINERS, 1);
    queue(ETL).assertHas(MB_SECONDS, 3072);
  }

  @Test
  public void workBelongsToTheNodesPartitionAndWaitingToTheRequestedOne() throws Exception {
    settings.withPartition("ssd");
    start();
    Scenes.label(cluster, node, "ssd");
    // The request names no partition, and borrows from the idle shared one.
    Container container = app.run(request(1, gb(1))).get(0);
    rule.advance(2000);
    cluster.preempt(container);
    Bean.allAbove(ETL, USER, "ssd").forEach(bean -> bean.assertHas(MB_SECONDS, 2048));
    Bean.partition("", ETL).assertHas(MB_SECONDS, 0);
    Bean.partition("", ETL).assertHas(Bean.FIRST_WAIT + "NumOps", 1);
    Bean.partition("ssd", ETL).assertHas(Bean.FIRST_WAIT + "NumOps", 0);
  }

  @Test
  public void opportunisticContainerKnowsItsNodesPartition() throws Exception {
    Scenes.withOpportunistic(settings).withPartition("ssd");
    start();
    cluster.heartbeat();
    Container container = Scenes.poll(app, app.ask(Scenes.opportunistic(1, gb(1))), 1).get(0);
    Scenes.label(cluster, node, "ssd");
    cluster.preempt(container);
    Bean.partition("ssd", "root").assertHas(CONTAINERS, 1);
  }

  @Test
  public void opportunisticAskCannotMakeUpAPartition() throws Exception {
    Scenes.withOpportunistic(settings).withPartition("ssd");
    cluster = rule.start(settings);
    cluster.context().getNodeLabelManager()
        .addToCluserNodeLabels(List.of(NodeLabel.newInstance("ssd")));
    app = cluster.submit(ETL, USER);
    Ledger ledger = UsageHooks.of(cluster.context()).state().ledger();
    for (String label : List.of("ssd", "no-such-label")) {
      ResourceRequest ask = Scenes.opportunistic(1, gb(1));
      ask.setNodeLabelExpression(label);
      app.ask(ask);
      assertEquals(label.equals("ssd") ? label : "",
          ledger.waiters().get(0).oldestAsks(1).get(0).partition());
    }
  }

  @Test
  public void relabelledNodeLosesWorkInItsNewPartition() throws Exception {
    settings.withPartition("ssd");
    start();
    Container container = app.run(request(1, gb(1))).get(0);
    rule.advance(1000);
    Scenes.label(cluster, node, "ssd");
    rule.advance(1000);
    cluster.preempt(container);
    Bean.allAbove(ETL, USER, "ssd").forEach(bean -> bean.assertHas(MB_SECONDS, 2048));
    Bean.partition("", ETL).assertHas(MB_SECONDS, 0);
  }

  @Test
  public void leavesOfOneNameAreKeptApart() throws Exception {
    settings.setLeaves(List.of(ETL, "root.prod.etl"));
    start();
    Container container = cluster.submit("root.prod.etl", USER).run(request(1, gb(1))).get(0);
    cluster.preempt(container);
    queue("root.prod.etl").assertHas(CONTAINERS, 1);
    queue(ETL).assertHas(CONTAINERS, 0);
  }

  @Test
  public void rejectedProposalIsNeitherAContainerNorTheEndOfAWait() throws Exception {
    start();
    app.ask(request(1, gb(1)));
    CapacityScheduler scheduler = (CapacityScheduler) cluster.context().getScheduler();
    FiCaSchedulerApp attempt = scheduler.getApplicationAttempt(
        app.app().getCurrentAppAttempt().getAppAttemptId());
    SchedulerRequestKey key = attempt.getSchedulerKeys().iterator().next();
    // What a scheduling thread builds, and drops if the commit refuses it.
    RMContainer proposal =
        attempt.allocate(scheduler.getNode(node.id()), key, Container.newInstance(
        ContainerId.newContainerId(attempt.getApplicationAttemptId(), 99), node.id(), "", gb(1),
        key.getPriority(), null));
    cluster.preempt(proposal);
    queue(ETL).assertHas(CONTAINERS, 0);
    queue(ETL).assertHas(Bean.FIRST_WAIT + "NumOps", 0);
  }

  @Test
  public void asynchronousSchedulingGivesTheSameFigures() throws Exception {
    settings.set(SimCluster.ASYNCHRONOUS, true)
        .set("yarn.scheduler.capacity.schedule-asynchronously.maximum-threads", 4);
    start();
    List<Container> containers = app.run(request(8, gb(1)));
    rule.advance(1000);
    for (Container container : containers) {
      cluster.preempt(container);
    }
    queue("root").assertHas(CONTAINERS, 8);
    queue("root").assertHas(MB_SECONDS, 8192);
    queue("root").assertHas(Bean.FIRST_WAIT + "NumOps", 1);
  }

  @Test
  public void lazyPreemptionCountsAtTheKillAndNotAtTheMark() throws Exception {
    settings.withPreemption(Duration.ofMillis(1))
        .set("yarn.scheduler.capacity.lazy-preemption-enabled", true);
    start();
    app.run(request(8, gb(1)));
    rule.advance(1000);
    SimApp starved = cluster.submit(PROD, "bob");
    starved.ask(request(1, gb(1)));
    CapacityScheduler scheduler = (CapacityScheduler) cluster.context().getScheduler();
    Await.until("a mark", () -> !scheduler.getNode(node.id()).getKillableContainers().isEmpty());
    queue(ETL).assertHas(CONTAINERS, 0);
    Await.until("the kill", () -> {
      cluster.heartbeat();
      return !starved.liveContainers().isEmpty();
    });
    queue(ETL).assertHas(CONTAINERS, 8 - app.liveContainers().size());
    queue(ETL).assertHas(MB_SECONDS, 1024L * (8 - app.liveContainers().size()));
    assertTrue(app.liveContainers().size() < 8);
  }

  @Test
  public void refreshKeepsTotalsAndNewQueuesJoinIn() throws Exception {
    start();
    cluster.preempt(app.run(request(1, gb(1))).get(0));
    cluster.refreshQueues(List.of(ETL, ADHOC, PROD, "root.lab.trial"));
    cluster.preempt(cluster.submit("trial", USER).run(request(1, gb(1))).get(0));
    queue(ETL).assertHas(CONTAINERS, 1);
    queue("root.lab").user(USER).assertHas(CONTAINERS, 1);
    queue("root").assertHas(CONTAINERS, 2);
  }
}
