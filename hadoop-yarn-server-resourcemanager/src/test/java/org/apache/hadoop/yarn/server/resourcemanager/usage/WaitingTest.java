/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static yarn.usage.sim.SimApp.request;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerExpiredSchedulerEvent;
import org.junit.Assume;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.Loopback;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** The wait for every container, the oldest request, and time in each state. */
@RunWith(Parameterized.class)
public class WaitingTest {
  private static final String WAIT = "ContainerAllocationDelay";
  private static final String OLDEST = "OldestPendingRequestAgeMs";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final ClusterSettings settings;
  private final boolean fifo;
  private final String leaf;
  private SimCluster cluster;
  private SimApp app;

  public WaitingTest(SchedulerKind scheduler) {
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
    cluster.addNode(gb(8));
    app = cluster.submit(leaf, USER);
  }

  private void serve(int containers) throws Exception {
    Await.until(containers + " containers", () -> {
      cluster.heartbeat();
      return app.liveContainers().size() == containers;
    });
  }

  private void assertWaits(long count, long totalMs, long oldestMs) {
    for (String path : List.of(leaf, fifo ? leaf : "root")) {
      queue(path).assertHas(WAIT + "NumOps", count);
      queue(path).assertHas(WAIT + "TotalMs", totalMs);
      queue(path).assertHas(OLDEST, oldestMs);
    }
  }

  @Test
  public void riseAppendsFallTrimsTheNewestAndAllocationTakesTheOldest() throws Exception {
    start();
    assertWaits(0, 0, 0);
    app.ask(request(2, gb(2)));
    rule.advance(1000);
    app.ask(request(6, gb(2)));
    rule.advance(500);
    app.ask(request(9, gb(2)));
    app.ask(request(5, gb(2)));
    rule.advance(100);
    assertWaits(0, 0, 1600);
    serve(4);
    assertWaits(4, 2 * 1600 + 2 * 600, 600);
    queue(leaf).assertHas(WAIT + "MaxMs", 1600);
    Page page = Page.of(cluster);
    page.assertSum(2, "container_wait_seconds_bucket", "le=1");
    page.assertSum(4, "container_wait_seconds_bucket", "le=5");
    page.assertSum(4.4, "container_wait_seconds_sum");
    page.assertSum(0.6, "oldest_pending_request_age_seconds");
    app.ask(request(0, gb(2)));
    assertWaits(4, 4400, 0);
  }

  @Test
  public void nodeRackAndAnyAreOneRequest() throws Exception {
    start();
    app.ask(Stream.of(Loopback.HOST, "/default-rack", ResourceRequest.ANY).map(place ->
        ResourceRequest.newInstance(Priority.newInstance(1), place, gb(1), 2))
        .toArray(ResourceRequest[]::new));
    rule.advance(300);
    serve(2);
    assertWaits(2, 600, 0);
  }

  @Test
  public void everyOneOfManyRequestIdsCounts() throws Exception {
    Assume.assumeTrue("the same under each scheduler", fifo);
    settings.set(SimCluster.WEB, true);
    start();
    app.ask(LongStream.range(0, 80_000).mapToObj(id -> {
      ResourceRequest request = request(1, gb(1));
      request.setAllocationRequestId(id);
      return request;
    }).toArray(ResourceRequest[]::new));
    rule.advance(2000);
    Web web = new Web(cluster);
    assertEquals(80_000,
        web.json(Web.USAGE + "/waiting").at("/applications/0/containers").asLong());
    assertEquals(List.of("160000"), web.history("groupBy=none", "vcoreSecondsPending"));
  }

  @Test
  public void endedAttemptWaitsNoMore() throws Exception {
    start();
    app.ask(request(1_000_000, gb(1)));
    rule.advance(300);
    assertWaits(0, 0, 300);
    app.kill();
    assertWaits(0, 0, 0);
  }

  @Test
  public void requestThatIsPutBackStartsAgain() throws Exception {
    start();
    app.ask(request(1, gb(1)));
    rule.advance(5000);
    serve(1);
    rule.advance(1000);
    cluster.send(new ContainerExpiredSchedulerEvent(app.liveContainers().get(0).getContainerId()));
    rule.advance(70);
    assertWaits(1, 5000, 70);
    serve(1);
    assertWaits(2, 5070, 0);
  }

  @Test
  public void waitMovesWithItsApplication() throws Exception {
    Assume.assumeFalse("Fifo has one queue", fifo);
    start();
    app.ask(request(1, gb(1)));
    rule.advance(400);
    app.moveTo(PROD);
    queue("root.batch").assertHas(OLDEST, 0);
    queue(PROD).assertHas(OLDEST, 400);
  }

  @Test
  public void requestsRepeatedAfterARestartWaitButGiveNoSample() throws Exception {
    settings.withRecovery();
    start();
    cluster.restart();
    app.register();
    app.ask(request(2, gb(1)));
    rule.advance(100);
    app.ask(request(3, gb(1)));
    rule.advance(20);
    assertWaits(0, 0, 120);
    serve(3);
    assertWaits(1, 20, 0);
    assertEquals(List.of(), Page.of(cluster).values("state_seconds_count", "state=NEW"));
  }

  @Test
  public void slowStartSplitsIntoItsStates() throws Exception {
    cluster = rule.start(settings);
    cluster.addNode(gb(8));
    app = cluster.submit(leaf, USER, submission -> { });
    rule.advance(1000);
    app.allocateMaster();
    rule.advance(200);
    app.startMaster();
    cluster.heartbeat();
    rule.advance(30);
    app.register();
    app.ask(request(1, gb(1)));
    serve(2);
    rule.advance(4000);
    List<Container> fetched = app.ask();
    rule.advance(500);
    app.launch(fetched);
    cluster.heartbeat();

    Page page = Page.of(cluster);
    Map.of("app NEW_SAVING", 0.0, "app ACCEPTED", 1.23, "app_attempt SCHEDULED", 1.0,
        "app_attempt ALLOCATED", 0.2, "app_attempt LAUNCHED", 0.03, "container ALLOCATED", 4.0,
        "container ACQUIRED", 0.7).forEach((state, seconds) -> page.assertSum(seconds,
            "state_seconds_sum", "queue=" + leaf, "machine=" + state.split(" ")[0],
            "state=" + state.split(" ")[1]));
    page.assertSum(2, "state_seconds_count", "machine=container", "state=ACQUIRED");
  }
}
