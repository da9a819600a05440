/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.CONTAINERS;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static yarn.usage.sim.SimApp.request;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.PreemptionContainer;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeResourceUpdateEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** Why work is lost and who gains, with the schedulers' real policies choosing the victims. */
public class CauseTest {
  private static final String LOST = "preempted_by_cause_containers_total";
  private static final String CAPACITY = "yarn.scheduler.capacity.";
  private static final String POLICY = "yarn.resourcemanager.monitor.capacity.preemption.";
  private static final String A = "root.a";
  private static final String B = "root.b";
  private static final String C = "root.c";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private SimCluster cluster;
  private SimNode node;
  private SimApp victim;

  /** The test runs each round of Capacity's policy itself. */
  private static ClusterSettings capacity(String... leaves) {
    return new ClusterSettings(SchedulerKind.CAPACITY, List.of(leaves))
        .withPreemption(Duration.ofMillis(100)).set(POLICY + "monitoring_interval", 3_600_000);
  }

  private static ClusterSettings fair() {
    return new ClusterSettings(SchedulerKind.FAIR, List.of(A, B))
        .withPreemption(Duration.ofMillis(1));
  }

  private List<Container> fill(ClusterSettings settings, int size) throws Exception {
    cluster = rule.start(settings);
    node = cluster.addNode(gb(size));
    victim = cluster.submit(A, USER);
    List<Container> containers = victim.run(request(size, gb(1)));
    rule.advance(1500);
    return containers;
  }

  private void round() throws InterruptedException {
    if (cluster.context().getScheduler() instanceof CapacityScheduler scheduler) {
      scheduler.getSchedulingMonitorManager().getAvailableSchedulingMonitor().invokePolicy();
    }
    cluster.awaitIdle();
  }

  private Page loseUntil(int containers) throws Exception {
    Await.until(containers + " preemptions", () -> {
      round();
      return queue(A).get(CONTAINERS) >= containers;
    });
    return addingUp();
  }

  private Page addingUp() throws IOException {
    Page page = Page.of(cluster);
    page.assertSum(queue("root").get(CONTAINERS), LOST);
    page.assertSum(queue("root").get(CONTAINERS), "preempted_containers_total");
    for (String measure : List.of("memory_byte_seconds_total", "vcore_seconds_total")) {
      page.assertSum(page.sum("preempted_" + measure), "preempted_by_cause_" + measure);
    }
    return page;
  }

  @Test
  public void leafAtItsGuaranteeGainsWhatItsParentLacks() throws Exception {
    List<Container> held = fill(capacity(A, "root.team.busy", "root.team.idle"), 8);
    victim.release(held.get(0));
    victim.release(held.get(1));
    SimApp busy = cluster.submit("root.team.busy", "bob");
    busy.run(request(2, gb(1)));
    busy.ask(request(1, gb(1)));
    loseUntil(1).assertSum(1, LOST, "cause=between_queues", "beneficiary=root.team.busy");
  }

  @Test
  public void lossBetweenQueuesIsSharedByWhatEachLacks() throws Exception {
    fill(capacity(A, B, C, "root.d"), 16);
    cluster.submit(B, "bob").ask(request(4, gb(1)));
    cluster.submit(C, "cy").ask(request(2, gb(1)));
    round();
    Page warned = Page.of(cluster);
    warned.assertSum(6, "preemption_warnings_issued_total", "queue=" + A);
    warned.assertSum(0, LOST, "beneficiary=" + C);

    Page page = loseUntil(6);
    page.assertSum(4, LOST, "cause=between_queues", "beneficiary=" + B, "attribution=inferred");
    page.assertSum(2, LOST, "cause=between_queues", "beneficiary=" + C, "attribution=inferred");
    page.assertSum(2 * 1.5 * (1 << 30), "preempted_by_cause_memory_byte_seconds_total",
        "beneficiary=" + C);
    page.assertSum(6, "preemption_warnings_issued_total");
    page.assertSum(0, "preemption_warnings_withdrawn_total");
  }

  @Test
  public void pairsPastTheCapGoUnderOther() throws Exception {
    fill(capacity(A, B, C, "root.d").set(UsageSettings.MAX_PAIRS, 1), 16);
    cluster.submit(B, "bob").ask(request(3, gb(1)));
    cluster.submit(C, "cy").ask(request(3, gb(1)));
    Page page = loseUntil(6);
    page.assertSum(3, LOST, "beneficiary=other");
    assertEquals(2, page.values(LOST).size());
  }

  @Test
  public void withinAQueue() throws Exception {
    fill(capacity(A).set(POLICY + "intra-queue-preemption.enabled", true)
        .set(POLICY + "intra-queue-preemption.preemption-order-policy", "priority_first")
        .set(YarnConfiguration.MAX_CLUSTER_LEVEL_APPLICATION_PRIORITY, 9), 10);
    SimApp urgent = cluster.submit(A, USER, submission -> {
      submission.setUnmanagedAM(true);
      submission.setPriority(Priority.newInstance(5));
    });
    urgent.register();
    urgent.ask(request(1, gb(1)));
    loseUntil(1).assertSum(1, LOST, "cause=within_queue", "beneficiary=" + A, "attribution=exact");
  }

  private void reserveForB() throws Exception {
    for (int i = 0; i < 2; i++) {
      cluster.addNode(gb(2));
    }
    cluster.submit(B, "bob").ask(request(1, gb(3)));
    node.heartbeat();
    assertNotNull(Scenes.reservation(cluster, node.id()));
  }

  @Test
  public void forQueuePriority() throws Exception {
    String byPriority = CAPACITY + "ordering-policy.priority-utilization.underutilized-preemption.";
    List<Container> containers = fill(capacity(A, B).set(byPriority + "enabled", true)
        .set(byPriority + "reserved-container-delay-ms", 0).set(CAPACITY + B + ".priority", 1)
        .set(CAPACITY + "root.ordering-policy", "priority-utilization"), 8);
    victim.release(containers.get(0));
    cluster.heartbeat();
    reserveForB();
    loseUntil(2)
        .assertSum(2, LOST, "cause=queue_priority", "beneficiary=" + B, "attribution=exact");
  }

  @Test
  public void forAReservation() throws Exception {
    List<Container> containers = fill(capacity(A, B)
        .set(POLICY + "select_based_on_reserved_containers", true)
        .set(CAPACITY + A + ".capacity", 10).set(CAPACITY + B + ".capacity", 90), 8);
    victim.release(containers.get(0));
    cluster.heartbeat();
    reserveForB();
    cluster.submit(B, "bob").ask(request(1, gb(4)));
    loseUntil(2).assertSum(2, LOST, "cause=reservation", "beneficiary=" + B, "attribution=exact");
  }

  @Test
  public void overMaximumCapacity() throws Exception {
    ClusterSettings settings = capacity(A, B);
    fill(settings, 8);
    settings.set(CAPACITY + A + ".maximum-capacity", 75);
    cluster.refreshQueues(List.of(A, B));
    loseUntil(2).assertSum(2, LOST, "cause=over_max_capacity");
  }

  @Test
  public void lazyPreemptionKnowsExactlyWhoGains() throws Exception {
    fill(capacity(A, B).set(CAPACITY + "lazy-preemption-enabled", true), 8);
    cluster.submit(B, "bob").ask(request(1, gb(1)));
    Await.until("the kill", () -> {
      round();
      cluster.heartbeat();
      return queue(A).get(CONTAINERS) > 0;
    });
    addingUp().assertSum(queue(A).get(CONTAINERS), LOST, "cause=between_queues",
        "beneficiary=" + B, "attribution=exact");
  }

  @Test
  public void forFairShare() throws Exception {
    fill(fair(), 8);
    cluster.submit(B, "bob").ask(request(2, gb(1)));
    Page page = loseUntil(2);
    page.assertSum(2, LOST, "cause=fair_share", "beneficiary=" + B, "attribution=exact");
    page.assertSum(2, "preemption_warnings_issued_total");
  }

  @Test
  public void forMinimumShare() throws Exception {
    fill(fair().setFair(B, "<minResources>2048 mb, 2 vcores</minResources>"
        + "<minSharePreemptionTimeout>0</minSharePreemptionTimeout>"
        + "<fairSharePreemptionTimeout>9999</fairSharePreemptionTimeout>"), 8);
    cluster.submit(B, "bob").ask(request(2, gb(1)));
    loseUntil(2).assertSum(2, LOST, "cause=min_share", "beneficiary=" + B);
  }

  @Test
  public void nodeOvercommitAndNodeManagerAndAStrangersKill() throws Exception {
    List<Container> containers = fill(capacity(A, B), 8);
    node.finish(containers.get(0).getId(), ContainerExitStatus.PREEMPTED);
    node.finish(containers.get(1).getId(), ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER);
    cluster.preempt(containers.get(2));
    cluster.heartbeat();
    cluster.send(new RMNodeResourceUpdateEvent(node.id(), ResourceOption.newInstance(gb(2), 0)));
    cluster.heartbeat();
    Page page = addingUp();
    page.assertSum(3, LOST, "cause=node_overcommit");
    page.assertSum(1, LOST, "cause=unknown");
    page.assertSum(2, "preempted_on_node_containers_total");
    page.assertSum(3, "preempted_on_node_vcore_seconds_total");
  }

  @Test
  public void containersGivenUpWhenWarnedAreYieldedAndNotPreempted() throws Exception {
    List<Container> containers =
        fill(capacity(A, B).set(POLICY + "max_wait_before_kill", 3_600_000), 8);
    cluster.submit(B, "bob").ask(request(2, gb(1)));
    round();
    Set<ContainerId> warned = victim.allocate(AllocateRequest.newBuilder()).getPreemptionMessage()
        .getContract().getContainers().stream().map(PreemptionContainer::getId)
        .collect(Collectors.toSet());
    List<Container> chosen = containers.stream().filter(c -> warned.contains(c.getId())).toList();
    victim.release(chosen.get(0));
    node.finish(chosen.get(1).getId(), ContainerExitStatus.KILLED_BY_APPMASTER);
    victim.release(containers.stream().filter(c -> !chosen.contains(c)).findAny().orElseThrow());
    cluster.heartbeat();
    for (String path : List.of(A, "root")) {
      queue(path).assertHas("AggregateContainersYielded", 2);
      queue(path).assertHas("AggregateMemoryMBSecondsYielded", 3072);
      queue(path).assertHas("AggregateVcoreSecondsYielded", 3);
      queue(path).assertHas(CONTAINERS, 0);
    }
  }

  private void assertWithdrawnAndNotYielded(List<Container> containers) throws Exception {
    Page.of(cluster).assertSum(2, "preemption_warnings_issued_total");
    Page.of(cluster).assertSum(2, "preemption_warnings_withdrawn_total");
    for (Container container : containers) {
      victim.release(container);
    }
    queue(A).assertHas("AggregateContainersYielded", 0);
  }

  @Test
  public void warningIsWithdrawnWhenThePolicyForgetsIt() throws Exception {
    List<Container> containers = fill(capacity(A, B), 8);
    SimApp claimant = cluster.submit(B, "bob");
    claimant.ask(request(2, gb(1)));
    round();
    claimant.kill();
    Scenes.letWallClockPass(201);
    round();
    assertWithdrawnAndNotYielded(containers);
  }

  @Test
  public void warningIsWithdrawnWhenAShrunkNodeGrowsAgain() throws Exception {
    List<Container> containers = fill(capacity(A, B), 8);
    cluster.send(
        new RMNodeResourceUpdateEvent(node.id(), ResourceOption.newInstance(gb(6), 3_600_000)));
    cluster.send(new RMNodeResourceUpdateEvent(node.id(),
        // Too few vcores mean nothing to a scheduler that shares out memory alone.
        ResourceOption.newInstance(Resource.newInstance(8192, 1), -1)));
    cluster.heartbeat();
    assertWithdrawnAndNotYielded(containers);
  }

  @Test
  public void fifoWarnsNobody() throws Exception {
    fill(new ClusterSettings(SchedulerKind.FIFO, List.of()), 8);
    cluster.send(
        new RMNodeResourceUpdateEvent(node.id(), ResourceOption.newInstance(gb(6), 3_600_000)));
    Page.of(cluster).assertSum(0, "preemption_warnings_issued_total");
  }

  @Test
  public void workersThatDieWithAPreemptedMasterAreCountedApart() throws Exception {
    cluster = rule.start(capacity(A, B));
    node = cluster.addNode(gb(8));
    for (String queue : List.of(A, B)) {
      SimApp app = cluster.submit(queue, USER, submission -> { });
      Container master = app.launchMaster();
      app.run(request(2, gb(1)));
      rule.advance(2000);
      if (queue.equals(A)) {
        cluster.preempt(master);
      } else {
        node.finish(master.getId(), 1);
        cluster.heartbeat();
      }
      app.awaitAttempt(2);
      app.kill();
    }
    Page page = addingUp();
    page.assertSum(1, "preempted_containers_total");
    page.assertSum(2, "lost_with_master_containers_total");
    page.assertSum(4, "lost_with_master_vcore_seconds_total", "queue=" + A);
  }
}
