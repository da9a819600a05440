/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.CONTAINERS;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static yarn.usage.sim.SimApp.request;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.PrometheusPage;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** What readers see while queues and users go. */
public class ExpiryTest {
  @Rule
  public final ClusterRule rule = new ClusterRule();
  private SimCluster cluster;

  private void start(ClusterSettings settings) throws Exception {
    cluster = rule.start(settings);
    cluster.addNode(gb(8));
  }

  private void loseOne(String queue, String user) throws Exception {
    SimApp app = cluster.submit(queue, user);
    Container container = app.run(request(1, gb(1))).get(0);
    rule.advance(1000);
    cluster.preempt(container);
    app.kill();
    Await.until(queue + " to be listed", () -> Page.of(cluster).text().contains(queue));
  }

  private void passUntil(long stepMs, String what, Callable<Boolean> condition) throws Exception {
    Await.until(what, () -> {
      rule.advance(stepMs);
      return condition.call();
    });
  }

  private Page pageWithUsers() throws IOException {
    PrometheusPage page = PrometheusPage.ofQueues(UsageHooks.of(cluster.context()).state());
    page.addUsers();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    page.writeTo(out);
    return new Page(out.toString(StandardCharsets.UTF_8));
  }

  @Test
  public void aQueueThatComesBackSoonGoesOnAndOneThatStaysAwayLeavesItsTotalsAbove()
      throws Exception {
    String path = "root.batch.dynamic";
    start(ClusterRule.settings(SchedulerKind.FAIR));
    loseOne(path, USER);
    queue(path).assertHas(CONTAINERS, 1);
    cluster.removeEmptyDynamicQueues();
    passUntil(2000, "its bean to go", () -> !queue(path).exists());
    Page.of(cluster).assertSum(1, "preempted_containers_total", "queue=" + path);
    loseOne(path, USER);
    queue(path).assertHas(CONTAINERS, 2);

    cluster.removeEmptyDynamicQueues();
    passUntil(600_000, "its series to go", () -> !Page.of(cluster).text().contains(path));
    queue("root.batch").assertHas(CONTAINERS, 2);
    queue("root.batch").assertHas("AggregateMemoryMBSecondsAllocated", 2048);
    assertNull(QueueMetrics.getQueueMetrics().get(path));
  }

  @Test
  public void aQueueThatCameAndWentBetweenTwoListingsKeepsItsCounters() throws Exception {
    String path = "root.batch.brief.leaf";
    start(ClusterRule.settings(SchedulerKind.FAIR));
    loseOne(path, USER);
    cluster.removeEmptyDynamicQueues();
    QueueDirectory directory = new QueueDirectory();
    assertFalse(directory.refresh(cluster.context()).contains(path));
    assertEquals(Map.of(path, 1L), directory.leaves().stream().filter(Leaf::isDeleted).collect(
        Collectors.toMap(Leaf::path, leaf -> leaf.metrics().getAggregatePreemptedContainers())));
  }

  @Test
  public void queuesOfASchedulerThatWeCannotListAreNotTakenForDeleted() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FIFO));
    SimApp app = cluster.submit("default", USER);
    Queue top = ((FifoScheduler) cluster.context().getScheduler()).getSchedulerApplications()
        .get(app.app().getApplicationId()).getQueue();
    QueueMetrics.forQueue("default.below", top, false, new Configuration(false));
    QueueDirectory directory = new QueueDirectory();
    assertEquals(Set.of("default", "default.below"), directory.refresh(cluster.context()));
    assertEquals(List.of("default"), directory.leaves().stream().map(Leaf::path).toList());
  }

  @Test
  public void theOverflowCounterNeitherFallsNorJumpsWhenUsersGo() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR).set(UsageSettings.MAX_PROMETHEUS_USERS, 1));
    String lost = "user_preempted_containers_total";
    loseOne(ETL, "first");
    loseOne(ETL, "second");
    pageWithUsers().assertSum(1, lost, "overflow=true");
    queue(ETL).user("second").assertHas(CONTAINERS, 1);
    passUntil(3_600_000, "both to go", () -> !queue(ETL).user("second").exists());
    loseOne(ETL, "third");
    pageWithUsers().assertSum(1, lost, "overflow=true");
    pageWithUsers().assertSum(1, lost, "user=third");
  }
}
