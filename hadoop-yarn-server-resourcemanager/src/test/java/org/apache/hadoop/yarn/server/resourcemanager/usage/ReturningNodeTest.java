/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static yarn.usage.sim.SimApp.request;

import java.util.List;
import java.util.Map;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerExpiredSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.ApplicationRecord;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.ConsumptionBook;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.NodeRecord;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.Payer;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Use;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.apache.hadoop.yarn.server.usage.StatusAttribute;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** Hadoop takes a lost node that it has forgotten for a new one, and recovers its containers. */
@RunWith(Parameterized.class)
public class ReturningNodeTest {
  private static final String ALLOCATED = "AggregateVcoreSecondsAllocated";
  private static final String PREEMPTED = "AggregateVcoreSecondsPreempted";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final ClusterSettings settings;
  private SimCluster cluster;
  private SimNode node;
  private Container container;

  public ReturningNodeTest(SchedulerKind scheduler) {
    settings = ClusterRule.settings(scheduler).withRecovery();
  }

  @Parameterized.Parameters(name = "{0}")
  public static List<SchedulerKind> schedulers() {
    return List.of(SchedulerKind.CAPACITY, SchedulerKind.FAIR);
  }

  @Before
  public void runOneContainer() throws Exception {
    cluster = rule.start(settings);
    node = cluster.addNode(gb(8));
    container = cluster.submit(ETL, USER).run(request(1, gb(1))).get(0);
    // Its age is taken from the real clock, which must not seem to be behind the test's.
    node.report(container).setCreationTime(System.currentTimeMillis() - 3_600_000);
  }

  private UsageState state() {
    return UsageHooks.of(cluster.context()).state();
  }

  private static Consumption oneCoreFor(long seconds) {
    return Consumption.NONE.with(Figure.MEASURED_MS, seconds * 1000)
        .with(Figure.CPU_MS, seconds * 1000);
  }

  private void reportCpu(long seconds, long confirmedSeconds) {
    node.reportThrough(status -> status.setContainersStatuses(status.getContainersStatuses()
        .stream().<ContainerStatus>map(one -> StatusAttribute.USAGE_COUNTED.addTo(
            StatusAttribute.USAGE.addTo(one, oneCoreFor(seconds)), oneCoreFor(confirmedSeconds)))
        .toList()));
  }

  private void loseAndRejoinAfter(long seconds) throws Exception {
    cluster.lose(node);
    rule.advance(seconds * 1000);
    // What the timer for untracked nodes does; Hadoop 3.3 runs it only with an include file.
    cluster.context().getInactiveRMNodes().clear();
    state().consumption().sweep(id -> false, id -> true);
    cluster.rejoin(node);
    assertNotNull("recovered", cluster.container(container.getId()));
  }

  @Test
  public void containerIsChargedOnceForTheTimeThatTheSchedulerHadIt() throws Exception {
    rule.advance(100_000);
    loseAndRejoinAfter(30);
    rule.advance(10_000);
    loseAndRejoinAfter(300);
    rule.advance(1000);
    queue(ETL).assertHas(ALLOCATED, 111);
    cluster.preempt(container);
    queue(ETL).assertHas(PREEMPTED, 111);
  }

  @Test
  public void workIsLostOnlyOnce() throws Exception {
    rule.advance(100_000);
    cluster.preempt(container);
    loseAndRejoinAfter(300);
    rule.advance(10_000);
    cluster.preempt(container);
    queue(ETL).assertHas(PREEMPTED, 110);
  }

  @Test
  public void containerThatItsNodeNeverKilledIsChargedOnce() throws Exception {
    rule.advance(100_000);
    cluster.preempt(container);
    rule.advance(120_000);
    state().consumption().node(node.id()).heard(Map.of(), ClusterRule.START + 220_000);
    state().consumption().sweep(id -> true, id -> true);
    loseAndRejoinAfter(300);
    rule.advance(10_000);
    queue(ETL).assertHas(ALLOCATED, 110);
  }

  @Test
  public void survivorOfARestartIsChargedOnceForTheGap() throws Exception {
    rule.advance(20_000);
    cluster.restart(() -> rule.advance(100_000));
    rule.advance(3000);
    loseAndRejoinAfter(300);
    rule.advance(1000);
    queue(ETL).assertHas(ALLOCATED, 4);
    assertEquals(1, state().ledger().journal().survivors().size());
  }

  @Test
  public void useIsChargedOnceThoughItsConfirmationWasLost() throws Exception {
    rule.advance(100_000);
    reportCpu(100, 60);
    node.heartbeat();
    reportCpu(400, 60);
    loseAndRejoinAfter(300);
    rule.advance(10_000);
    reportCpu(410, 400);
    node.heartbeat();
    queue(ETL).assertHas("AggregateCpuSecondsUsed", 410);
    ApplicationRecord application = state().consumption().applications().iterator().next();
    assertEquals(410, application.used().get(Use.CPU_MS).longValue());
    assertEquals(1, application.containers());
    assertEquals(1, state().consumption().containers().count());
  }

  @Test
  public void containerThatEndedLongAgoCountsOnceForItsApplication() throws Exception {
    Container other = cluster.submit(PROD, USER).run(request(1, gb(1))).get(0);
    Payer othersPayer = UsageHooks.of(cluster.container(other.getId())).payer();
    rule.advance(100_000);
    reportCpu(100, 100);
    node.heartbeat();
    ConsumptionBook book = state().consumption();
    NodeRecord host = book.node(node.id());
    book.completed(host, container.getId());
    // So many end after it that it is no longer among the recent ones.
    for (int number = 100; number < 10_100; number++) {
      ContainerId id = ContainerId.newContainerId(other.getId().getApplicationAttemptId(), number);
      book.report(host, id, oneCoreFor(1), () -> othersPayer);
      book.completed(host, id);
    }
    cluster.send(new ContainerExpiredSchedulerEvent(container.getId()));
    book.completed(host, container.getId());
    cluster.lose(node);
    cluster.context().getInactiveRMNodes().clear();
    node.report(container).setContainerState(ContainerState.COMPLETE);
    cluster.rejoin(node);
    assertEquals(List.of("1 100"), book.applications().stream()
        .filter(application -> application.queue().equals(ETL))
        .map(one -> one.containers() + " " + one.used().get(Use.CPU_MS).longValue()).toList());
  }
}
