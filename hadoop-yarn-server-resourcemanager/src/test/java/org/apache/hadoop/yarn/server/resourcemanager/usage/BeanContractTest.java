/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.CONTAINERS;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.FIRST_WAIT;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.mockito.Mockito.mock;
import static yarn.usage.sim.SimApp.request;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

import org.apache.hadoop.thirdparty.com.google.common.collect.Sets;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.junit.Rule;
import org.junit.Test;
import org.mockito.Mockito;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** What dashboards and other code rely on: attribute names, public methods, and a safe failure. */
public class BeanContractTest {
  @Rule
  public final ClusterRule rule = new ClusterRule();

  @Test
  public void newAttributesShowOnlyOnAQueuesOwnBeanFromItsFirstApplication() throws Exception {
    SimCluster cluster = rule.start(ClusterRule.settings(SchedulerKind.CAPACITY));
    Set<String> idle = queue(ETL).attributes();
    assertTrue(idle.containsAll(Set.of(FIRST_WAIT + "NumOps", FIRST_WAIT + "AvgTime")));
    cluster.submit(ETL, USER);
    Set<String> added = new HashSet<>(Set.of("AggregateAMContainersPreempted",
        "AggregateContainersYielded", "AggregateMemoryMBSecondsYielded",
        "AggregateVcoreSecondsYielded", "OldestPendingRequestAgeMs",
        "AggregateMemoryMBSecondsAllocated", "AggregateVcoreSecondsAllocated",
        "ContainerAllocationDelayNumOps", "ContainerAllocationDelayAvgTime"));
    for (String suffix
        : List.of("Total", "Max", "50thPercentile", "95thPercentile", "99thPercentile")) {
      added.addAll(Set.of(FIRST_WAIT + suffix + "Ms", "ContainerAllocationDelay" + suffix + "Ms"));
    }
    assertEquals(added, Sets.difference(queue(ETL).attributes(), idle));
    assertEquals(Set.of("tag.User"), Sets.difference(queue(ETL).user(USER).attributes(), idle));
    assertEquals(idle, queue(PROD).attributes());
    assertEquals(Double.class, queue(ETL).number(FIRST_WAIT + "AvgTime").getClass());
  }

  @Test
  public void publicGettersAndMutatorsAgreeWithTheBean() throws Exception {
    SimCluster cluster = rule.start(ClusterRule.settings(SchedulerKind.FAIR));
    cluster.addNode(gb(8));
    List<Container> containers = cluster.submit(ETL, USER).run(request(2, gb(2)));
    QueueMetrics root = cluster.context().getScheduler().getRootQueueMetrics();
    rule.advance(1000);
    cluster.preempt(containers.get(0));
    assertEquals(2048, root.getAggregateMemoryMBSecondsPreempted().value());
    root.preemptContainer();
    root.addAppAttemptFirstContainerAllocationDelay(80);
    cluster.preempt(containers.get(1));
    assertEquals(3, root.getAggregatePreemptedContainers());
    assertEquals(4, root.getAggregateVcoresPreempted());
    queue("root").assertHas(CONTAINERS, 3);
    queue("root").assertHas(FIRST_WAIT + "AvgTime", 40);
  }

  @Test
  public void faultInOurCodeIsCountedAndSchedulingGoesOn() throws Exception {
    SimCluster cluster = rule.start(ClusterRule.settings(SchedulerKind.CAPACITY));
    cluster.addNode(gb(8));
    SimApp app = cluster.submit(ETL, USER);
    Container before = app.run(request(1, gb(1))).get(0);
    RMContainer victim = cluster.container(before.getId());

    rule.breakClock(new NoSuchMethodError("broken on purpose"));
    cluster.preempt(victim);
    assertEquals(RMContainerState.KILLED, victim.getState());
    assertTrue(Bean.health().get("HookErrors") > 0);
    assertEquals(2, app.run(request(2, gb(1))).size());
    queue(ETL).assertHas("AllocatedContainers", 2);

    rule.breakClock(null);
    cluster.preempt(app.run(request(1, gb(1))).get(0));
    queue(ETL).assertHas(CONTAINERS, 1);
  }

  @Test
  public void badSettingStopsStartUp() {
    Exception refusal = assertThrows(Exception.class, () -> rule.start(
        ClusterRule.settings(SchedulerKind.FAIR).set(UsageSettings.WINDOW, "300")));
    assertEquals("yarn.resourcemanager.usage.window is \"300\", but must be a whole number with a"
        + " unit (ms, s, m, h or d), from 1s to 1d", refusal.getMessage());
  }

  @Test
  public void stoppingRemovesOurBean() throws Exception {
    SimCluster cluster = rule.start(ClusterRule.settings(SchedulerKind.FIFO));
    assertTrue(Bean.health().exists());
    cluster.close();
    assertFalse(Bean.health().exists());
  }

  @Test
  public void mockedHadoopObjectsGetIdleHooks() {
    UsageHooks hooks = UsageHooks.of(mock(RMContext.class));
    Queue queue = mock(Queue.class);
    hooks.newAttempt(null, USER, queue).moved(queue, List.of());
    UsageHooks.of(mock(SchedulerApplicationAttempt.class)).stopped();
    UsageHooks.of(mock(RMContainerImpl.class)).placedOn(mock(SchedulerNode.class));
    Mockito.verifyNoInteractions(queue);
    assertEquals(0, hooks.guard().errors());
  }
}
