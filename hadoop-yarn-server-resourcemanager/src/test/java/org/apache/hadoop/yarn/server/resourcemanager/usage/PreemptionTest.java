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
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static yarn.usage.sim.SimApp.request;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.server.api.protocolrecords.NMContainerStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerFinishedEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerState;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeResourceUpdateEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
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

/** What is true of preemption under both schedulers that preempt. */
@RunWith(Parameterized.class)
public class PreemptionTest {
  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final ClusterSettings settings;
  private SimCluster cluster;
  private SimNode node;
  private SimApp app;

  public PreemptionTest(SchedulerKind scheduler) {
    settings = ClusterRule.settings(scheduler);
  }

  @Parameterized.Parameters(name = "{0}")
  public static List<SchedulerKind> schedulers() {
    return List.of(SchedulerKind.CAPACITY, SchedulerKind.FAIR);
  }

  private void start() throws Exception {
    cluster = rule.start(settings);
    node = cluster.addNode(gb(16));
    app = cluster.submit(ETL, USER);
  }

  private Container runOne(int size) throws Exception {
    return app.run(request(1, gb(size))).get(0);
  }

  @Test
  public void lostWorkShowsOnEveryBeanAboveTheVictimAndNoOther() throws Exception {
    start();
    cluster.submit(ADHOC, "bob").run(request(1, gb(1)));
    List<Container> containers = app.run(request(8, gb(1)));
    rule.advance(4150);
    for (Container container : containers) {
      cluster.preempt(container);
    }
    for (Bean bean : Bean.allAbove(ETL, USER, "")) {
      bean.assertHas(CONTAINERS, 8);
      bean.assertHas("AggregateMemoryMBPreempted", 8192);
      bean.assertHas("AggregateVcoresPreempted", 8);
      bean.assertHas(MB_SECONDS, 33_997);
      bean.assertHas("AggregateVcoreSecondsPreempted", 33);
    }
    for (Bean bean : List.of(queue(ADHOC), queue(PROD), queue("root").user("bob"))) {
      bean.assertHas(CONTAINERS, 0);
      bean.assertHas(MB_SECONDS, 0);
    }
  }

  @Test
  public void theSchedulersOwnPolicyIsCounted() throws Exception {
    settings.withPreemption(Duration.ofMillis(100));
    start();
    app.run(request(16, gb(1)));
    rule.advance(2000);
    cluster.submit(PROD, "bob").run(request(4, gb(1)));
    // A policy may overshoot while its victims are still on the node.
    long lost = 16 - app.liveContainers().size();
    assertTrue("lost " + lost, lost >= 4);
    queue(ETL).assertHas(CONTAINERS, lost);
    queue(ETL).assertHas(MB_SECONDS, lost * 2048);
  }

  @Test
  public void customResourcesAreSummedBeforeTheyAreRounded() throws Exception {
    cluster = rule.start(settings.withCustomResources("yarn.io/gpu"));
    cluster.addNode(Resource.newInstance(16_384, 16, Map.of("yarn.io/gpu", 64L)));
    List<Container> containers = cluster.submit(ETL, USER)
        .run(request(8, Resource.newInstance(1024, 1, Map.of("yarn.io/gpu", 4L))));
    rule.advance(2250);
    for (Container container : containers) {
      cluster.preempt(container);
    }
    Bean.allAbove(ETL, USER, "")
        .forEach(bean -> bean.assertHas("AggregatePreemptedSeconds.yarn.io/gpu", 72));
  }

  @Test
  public void repeatedKillCountsOnce() throws Exception {
    start();
    RMContainer container = cluster.container(runOne(1).getId());
    rule.advance(1000);
    cluster.preempt(container);
    rule.advance(1000);
    cluster.preempt(container);
    cluster.heartbeat();
    queue(ETL).assertHas(CONTAINERS, 1);
    queue(ETL).assertHas(MB_SECONDS, 1024);
  }

  @Test
  public void killAfterTheContainerFinishedIsNotCounted() throws Exception {
    start();
    RMContainer container = cluster.container(runOne(1).getId());
    node.finish(container.getContainerId(), 0);
    cluster.heartbeat();
    cluster.preempt(container);
    queue(ETL).assertHas(CONTAINERS, 0);
  }

  @Test
  public void endInAnInvalidTransitionStillClosesTheContainer() throws Exception {
    start();
    app.ask(request(1, gb(1)));
    cluster.heartbeat();
    RMContainer container = app.liveContainers().get(0);
    for (RMContainerEventType end
        : List.of(RMContainerEventType.RELEASED, RMContainerEventType.KILL)) {
      assertEquals(RMContainerState.ALLOCATED, container.getState());
      container.handle(new RMContainerFinishedEvent(container.getContainerId(),
          SchedulerUtils.createPreemptedContainerStatus(container.getContainerId(), ""), end));
    }
    queue(ETL).assertHas(CONTAINERS, 0);
  }

  @Test
  public void killBeforeTheMasterFetchedTheContainerCounts() throws Exception {
    start();
    app.ask(request(1, gb(2)));
    cluster.heartbeat();
    rule.advance(500);
    cluster.preempt(app.liveContainers().get(0));
    queue(ETL).assertHas(CONTAINERS, 1);
    queue(ETL).assertHas(MB_SECONDS, 1024);
  }

  @Test
  public void killOfAReservationIsNotCounted() throws Exception {
    start();
    runOne(8);
    runOne(4);
    // Capacity reserves only what the cluster as a whole has room for.
    cluster.addNode(gb(8));
    cluster.submit(PROD, "bob").ask(request(1, gb(6)));
    Await.until("a reservation", () -> {
      node.heartbeat();
      return Scenes.reservation(cluster, node.id()) != null;
    });
    cluster.preempt(Scenes.reservation(cluster, node.id()));
    assertNull(Scenes.reservation(cluster, node.id()));
    queue("root").assertHas(CONTAINERS, 0);
    queue(PROD).assertHas(Bean.FIRST_WAIT + "NumOps", 0);
  }

  @Test
  public void movedApplicationLosesItsWorkInItsNewQueue() throws Exception {
    start();
    Container container = runOne(1);
    rule.advance(3000);
    app.moveTo("prod");
    rule.advance(2000);
    cluster.preempt(container);
    Bean.allAbove(PROD, USER, "").forEach(bean -> bean.assertHas(MB_SECONDS, 5120));
    queue("root.batch").assertHas(MB_SECONDS, 0);
  }

  @Test
  public void preemptedMasterCountsAsOneAndItsWorkersDoNot() throws Exception {
    start();
    app = cluster.submit(ADHOC, USER, submission -> { });
    Container master = app.launchMaster();
    List<Container> workers = app.run(request(3, gb(1)));
    cluster.preempt(workers.get(0));
    queue(ADHOC).assertHas("AggregateAMContainersPreempted", 0);
    cluster.preempt(master);
    app.awaitAttempt(2);
    for (String path : List.of(ADHOC, "root.batch", "root")) {
      queue(path).assertHas("AggregateAMContainersPreempted", 1);
      queue(path).assertHas(CONTAINERS, 2);
    }
  }

  @Test
  public void containerKeptAcrossAttemptsFollowsItsApplication() throws Exception {
    start();
    app = cluster.submit(ADHOC, USER,
        submission -> submission.setKeepContainersAcrossApplicationAttempts(true));
    Container master = app.launchMaster();
    Container kept = runOne(1);
    rule.advance(1000);
    node.finish(master.getId(), 1);
    cluster.heartbeat();
    app.awaitAttempt(2);
    app.launchMaster();
    app.moveTo(PROD);
    rule.advance(1000);
    cluster.preempt(kept);
    queue(PROD).assertHas(MB_SECONDS, 2048);
    queue("root").assertHas(CONTAINERS, 1);
  }

  @Test
  public void shrinkingANodePreempts() throws Exception {
    start();
    app.run(request(4, gb(4)));
    rule.advance(1000);
    cluster.send(
        new RMNodeResourceUpdateEvent(node.id(), ResourceOption.newInstance(gb(8), 0)));
    cluster.heartbeat();
    assertEquals(2, app.liveContainers().size());
    queue(ETL).assertHas(CONTAINERS, 2);
    queue(ETL).assertHas(MB_SECONDS, 8192);
  }

  @Test
  public void otherEndsAreNotPreemption() throws Exception {
    start();
    List<Container> containers = app.run(request(5, gb(1)));
    SimNode leaving = cluster.addNode(gb(16));
    SimApp other = cluster.submit(PROD, "bob");
    other.ask(request(1, gb(1)));
    Await.until("a container on the second node", () -> {
      leaving.heartbeat();
      return other.liveContainers().size() == 1;
    });

    node.finish(containers.get(0).getId(), ContainerExitStatus.PREEMPTED);
    node.finish(containers.get(1).getId(), ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER);
    node.heartbeat();
    app.release(containers.get(2));
    cluster.send(new RMNodeEvent(leaving.id(), RMNodeEventType.DECOMMISSION));
    cluster.lose(node);
    assertEquals(0, app.liveContainers().size() + other.liveContainers().size());
    queue("root").assertHas(CONTAINERS, 0);
  }

  @Test
  public void opportunisticContainerCounts() throws Exception {
    Scenes.withOpportunistic(settings);
    start();
    cluster.heartbeat();
    Container container = Scenes.poll(app, app.ask(Scenes.opportunistic(1, gb(1))), 1).get(0);
    rule.advance(3000);
    cluster.preempt(container);
    queue(ETL).assertHas(MB_SECONDS, 3072);
  }

  @Test
  public void containerThatRanThroughARestartLosesItsWholeLifeOnce() throws Exception {
    settings.withRecovery();
    start();
    List<Container> containers = app.run(request(3, gb(1)));
    cluster.preempt(containers.get(0));
    NMContainerStatus ended = node.report(containers.get(0));
    ended.setContainerState(ContainerState.COMPLETE);
    ended.setContainerExitStatus(ContainerExitStatus.PREEMPTED);
    long created = System.currentTimeMillis() - 3_600_000;
    node.report(containers.get(1)).setCreationTime(created);
    // As if the wall clock had been set back meanwhile.
    node.report(containers.get(2)).setCreationTime(created + 7_200_000);

    cluster.restart();
    long ageAtMostMs = System.currentTimeMillis() - created;
    queue(ETL).assertHas(CONTAINERS, 0);
    rule.advance(10_000);
    cluster.preempt(containers.get(2));
    queue(ETL).assertHas(MB_SECONDS, 10_240);
    cluster.preempt(containers.get(1));
    long lost = queue(ETL).get(MB_SECONDS) - 2 * 10_240;
    assertTrue("lost " + lost, lost >= 1024 * 3600 && lost <= 1024 * ageAtMostMs / 1000 + 1);
  }

  @Test
  public void failoverStartsFromZeroAndGoesOnCounting() throws Exception {
    settings.withFailover();
    start();
    List<Container> containers = app.run(request(3, gb(1)));
    cluster.preempt(containers.get(0));
    cluster.preempt(containers.get(1));
    cluster.heartbeat();
    queue("root").assertHas(CONTAINERS, 2);
    cluster.becomeStandby();
    queue("root").assertHas(CONTAINERS, 0);
    cluster.becomeActive();
    cluster.preempt(containers.get(2));
    Bean.allAbove(ETL, USER, "").forEach(bean -> bean.assertHas(CONTAINERS, 1));
  }

  @Test
  public void finishedApplicationKeepsItsPreemptedSecondsThroughARestart() throws Exception {
    settings.withRecovery();
    start();
    Container victim = runOne(8);
    SimApp untouched = cluster.submit(PROD, "bob");
    Container finished = untouched.run(request(1, gb(8))).get(0);
    Scenes.letWallClockPass(20);
    cluster.preempt(victim);
    untouched.release(finished);
    app.kill();
    untouched.kill();
    long lost = Scenes.report(app).getPreemptedMemorySeconds();
    assertTrue(lost > 0);

    cluster.restart();
    assertEquals(lost, Scenes.report(app).getPreemptedMemorySeconds());
    assertTrue(Scenes.report(untouched).getMemorySeconds() > 0);
    assertEquals(0, Scenes.report(untouched).getPreemptedMemorySeconds());
  }
}
