/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static yarn.usage.sim.SimApp.request;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.QueuePaths;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** Who gains from a preemption, where queues have odd paths or short lives. */
public class QueuePairsTest {
  private static final String LOST = "preempted_by_cause_containers_total";
  private static final String A = "root.a";
  private static final String B = "root.b";
  private static final String DEFAULT_OF_B = "root.b.root.b-default";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private SimCluster cluster;

  private Page loseUntil(int containers) throws Exception {
    Await.until(containers + " preemptions", () -> {
      cluster.heartbeat();
      return Bean.queue(A).get(Bean.CONTAINERS) >= containers;
    });
    return Page.withUsersAfterListing(cluster);
  }

  @Test
  public void theDefaultChildOfAReservableQueueGains() throws Exception {
    cluster = rule.start(new ClusterSettings(SchedulerKind.CAPACITY, List.of(A, B))
        .withPreemption(Duration.ofMillis(100))
        .set(YarnConfiguration.RM_RESERVATION_SYSTEM_ENABLE, true)
        .set("yarn.scheduler.capacity.root.b.reservable", true));
    // That queue gets its share only when the cluster's size next changes.
    Await.until("the plan's default queue", () -> {
      CSQueue queue = ((CapacityScheduler) cluster.context().getScheduler()).getQueue(DEFAULT_OF_B);
      return queue != null && queue.getCapacity() == 1;
    });
    cluster.addNode(gb(8));
    cluster.submit(A, USER).run(request(8, gb(1)));
    cluster.submit(B, "bob").ask(request(1, gb(1)));
    loseUntil(1).assertSum(1, LOST, "cause=between_queues", "beneficiary=" + DEFAULT_OF_B);
  }

  @Test
  public void theDefaultChildOfAReservableQueueIsOneLevelBelowIt() {
    assertEquals(B, QueuePaths.parent(DEFAULT_OF_B));
    assertEquals(B, QueuePaths.parent("root.b.b-default"));
    assertEquals("root.b.root", QueuePaths.parent("root.b.root.c-default"));
    assertEquals(List.of("root", B, DEFAULT_OF_B, DEFAULT_OF_B),
        IntStream.range(0, 4).mapToObj(depth -> QueuePaths.atDepth(DEFAULT_OF_B, depth)).toList());
  }

  @Test
  public void aDeletedBeneficiaryFreesItsPair() throws Exception {
    cluster = rule.start(new ClusterSettings(SchedulerKind.FAIR, List.of(A))
        .withPreemption(Duration.ofMillis(1)).set(UsageSettings.MAX_PAIRS, 1));
    cluster.addNode(gb(8));
    SimApp victim = cluster.submit(A, USER);
    victim.run(request(8, gb(1)));
    SimApp first = cluster.submit("root.first", "bob");
    first.ask(request(1, gb(1)));
    loseUntil(1).assertSum(1, LOST, "beneficiary=root.first");
    first.kill();
    victim.run(request(1, gb(1)));
    cluster.removeEmptyDynamicQueues();
    Await.until("the first queue's figures to go", () -> {
      rule.advance(600_000);
      return !QueueMetrics.getQueueMetrics().containsKey("root.first");
    });

    cluster.submit("root.second", "bob").ask(request(1, gb(1)));
    Page page = loseUntil(2);
    page.assertSum(1, LOST, "beneficiary=root.second");
    // No other series jumps, which would look like a preemption.
    page.assertSum(1, LOST);
    page.assertSum(2, "preempted_containers_total");
  }
}
