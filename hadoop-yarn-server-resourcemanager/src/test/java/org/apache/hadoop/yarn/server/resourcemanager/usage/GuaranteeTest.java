/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static yarn.usage.sim.SimApp.request;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Answer;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.History;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Measure;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Sums;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;
import org.junit.Assume;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** What a queue is guaranteed and when it is starved, in history and for Prometheus alike. */
public class GuaranteeTest {
  private static final String CAPACITY = "yarn.scheduler.capacity.";
  private static final String DRF = "<schedulingPolicy>drf</schedulingPolicy>";
  private static final String GPU = "gpu";
  private static final String A = "root.a";
  private static final String B = "root.b";
  private static final String X = "root.a.x";
  private static final String Y = "root.a.y";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private SimCluster cluster;

  private static ClusterSettings capacity(String... leaves) {
    return new ClusterSettings(SchedulerKind.CAPACITY, List.of(leaves));
  }

  private static ClusterSettings dominant(String... leaves) {
    return capacity(leaves)
        .set(CAPACITY + "resource-calculator", DominantResourceCalculator.class.getName());
  }

  /** Hadoop 3.3 always has the queue "default", so it gets no weight. */
  private static ClusterSettings fair(String... leaves) {
    return new ClusterSettings(SchedulerKind.FAIR,
        Stream.concat(Stream.of(leaves), Stream.of("root.default")).toList())
        .setFair("root.default", "<weight>0</weight>");
  }

  private static Resource size(int gigabytes, int vcores) {
    return Resource.newInstance(gigabytes * 1024, vcores);
  }

  private static Resource withGpus(int gigabytes, long gpus) {
    return Resource.newInstance(gigabytes * 1024, gigabytes, Map.of(GPU, gpus));
  }

  private void start(ClusterSettings settings) throws Exception {
    cluster = rule.start(settings.set(SimCluster.WEB, true));
  }

  private void listQueues() {
    UsageHooks.of(cluster.context()).state().queues().refresh(cluster.context());
  }

  /** No node sends a heartbeat meanwhile, so whoever waits goes on waiting. */
  private void pass(long seconds) {
    listQueues();
    rule.advance(seconds * 1000);
  }

  /** An application that holds so many containers, and waits for one more. */
  private SimApp holdAndWait(String queue, int containers, Resource each) throws Exception {
    SimApp app = cluster.submit(queue, USER);
    app.run(request(containers, each));
    app.ask(request(1, each));
    return app;
  }

  private void assertStarved(String queue, long seconds) throws Exception {
    assertEquals(List.of(queue + " " + seconds),
        new Web(cluster).history("queue=" + queue, "secondsStarved"));
    Page.of(cluster).assertSum(seconds, "starved_seconds_total", "queue=" + queue);
  }

  private void assertGuaranteed(String queue, Resource expected) throws Exception {
    listQueues();
    Page page = Page.of(cluster);
    page.assertSum(expected.getMemorySize() << 20, "guaranteed_memory_bytes", "queue=" + queue);
    page.assertSum(expected.getVirtualCores(), "guaranteed_vcores", "queue=" + queue);
  }

  @Test
  public void queueWhoseVcoresRoundDownToNoneIsStarvedUntilItHasOne() throws Exception {
    start(dominant(A, B).set(CAPACITY + A + ".capacity", 3).set(CAPACITY + B + ".capacity", 97));
    cluster.addNode(size(256, 32));
    SimApp app = cluster.submit(A, USER);
    app.ask(request(1, gb(1)));
    pass(900);
    assertStarved(A, 900);
    Page.of(cluster).assertSum(1, "starved", "queue=" + A);
    app.run(request(1, gb(1)));
    app.ask(request(1, gb(1)));
    pass(50);
    assertStarved(A, 900);
    Page.of(cluster).assertSum(0, "starved", "queue=" + A);
  }

  @Test
  public void fairQueueAtItsMaximumIsNotStarved() throws Exception {
    start(fair(A, B).setFair(A, "<maxResources>16384 mb, 2 vcores</maxResources>"));
    cluster.addNode(gb(16));
    holdAndWait(A, 2, gb(1));
    pass(60);
    assertStarved(A, 0);
    assertGuaranteed(A, size(8, 2));
  }

  @Test
  public void parentsMaximumIsSharedAmongItsChildren() throws Exception {
    start(fair(X, Y, B).setFair(A, "<maxResources>32768 mb, 4 vcores</maxResources>"));
    cluster.addNode(gb(32));
    holdAndWait(X, 4, gb(1));
    cluster.submit(Y, USER).ask(request(1, gb(1)));
    pass(60);
    assertStarved(X, 0);
    assertStarved(Y, 60);
    assertGuaranteed(X, size(8, 2));
  }

  @Test
  public void containerThatCanNeverFitStarvesNobody() throws Exception {
    start(capacity(A, B).set(CAPACITY + A + ".maximum-capacity", 50));
    cluster.addNode(gb(8));
    SimApp app = holdAndWait(A, 1, gb(3));
    pass(60);
    app.ask(request(1, gb(1)));
    pass(7);
    assertStarved(A, 7);
  }

  @Test
  public void guaranteeGrowsBackWhenFairDeletesASibling() throws Exception {
    start(fair(A).setFair("root", DRF));
    cluster.addNode(gb(12));
    SimApp passing = cluster.submit("root.passing", USER);
    assertGuaranteed(A, gb(6));
    passing.moveTo(A);
    cluster.removeEmptyDynamicQueues();
    assertGuaranteed(A, gb(12));
  }

  @Test
  public void fairsWeightsAndMinimaCountAtEachLevel() throws Exception {
    start(fair(X, Y, B).setFair("root", DRF)
        .setFair(A, DRF + "<weight>3</weight>")
        .setFair(X, "<minResources>1024 mb, 20 vcores</minResources>"));
    cluster.addNode(gb(32));
    assertGuaranteed(B, gb(8));
    assertGuaranteed(X, size(12, 20));
    assertGuaranteed(Y, size(12, 4));
    cluster.addNode(gb(32));
    assertGuaranteed(Y, gb(24));
  }

  @Test
  public void vcoresThatAreSharedHigherUpCountForALeaf() throws Exception {
    start(fair(X, Y, B).setFair("root", DRF));
    cluster.addNode(size(64, 8));
    SimApp app = holdAndWait(X, 3, gb(1));
    pass(7);
    app.run(request(1, gb(1)));
    app.ask(request(1, gb(1)));
    pass(60);
    assertStarved(X, 7);
  }

  private void assertStarvedWithAllVcores(ClusterSettings settings, long seconds) throws Exception {
    start(settings);
    cluster.addNode(size(64, 8));
    holdAndWait(A, 2, size(1, 4));
    pass(900);
    assertStarved(A, seconds);
  }

  @Test
  public void allVcoresAreEnoughUnderTheDominantCalculator() throws Exception {
    assertStarvedWithAllVcores(dominant(A, B), 0);
  }

  @Test
  public void allVcoresAreEnoughUnderFairsMemoryPolicy() throws Exception {
    assertStarvedWithAllVcores(fair(A, B), 0);
  }

  @Test
  public void vcoresMeanNothingToTheDefaultCalculator() throws Exception {
    assertStarvedWithAllVcores(capacity(A, B), 900);
  }

  private void assertGpusCountForThoseWhoWantThem(ClusterSettings settings) throws Exception {
    start(settings.withCustomResources(GPU));
    cluster.addNode(withGpus(16, 4));
    SimApp app = holdAndWait(A, 2, withGpus(1, 1));
    pass(60);
    app.ask(request(1, gb(1)));
    pass(7);
    assertStarved(A, 7);
    Page.of(cluster).assertSum(2, "guaranteed_resource", "queue=" + A, "resource=" + GPU);
    History history = UsageHooks.of(cluster.context()).state().history();
    Sums gpus = Answer.of(history, Query.since(0, history.now())).rows().stream()
        .map(row -> row.figures(RowKey.QUEUE).customResources().get(GPU)).filter(Objects::nonNull)
        .filter(sums -> sums.get(Measure.PEAK.number()) > 0).findAny().orElseThrow();
    assertEquals(2, gpus.get(Measure.PEAK.number()));
  }

  @Test
  public void customResourcesCountUnderCapacity() throws Exception {
    assertGpusCountForThoseWhoWantThem(capacity(A, B));
  }

  @Test
  public void customResourcesCountUnderFair() throws Exception {
    assertGpusCountForThoseWhoWantThem(fair(A, B).setFair("root", DRF));
  }

  @Test
  public void absoluteCapacityPromisesOnlyTheCustomResourcesThatItNames() throws Exception {
    start(capacity(A, B).withCustomResources(GPU)
        .set(CAPACITY + A + ".capacity", "[memory=8192]")
        .set(CAPACITY + B + ".capacity", "[memory=8192,vcores=8,gpu=1]"));
    cluster.addNode(withGpus(16, 1));
    SimApp app = holdAndWait(A, 2, gb(1));
    pass(7);
    app.ask(request(1, withGpus(1, 1)));
    cluster.submit(B, USER).ask(request(1, withGpus(1, 1)));
    pass(60);
    assertStarved(A, 7);
    assertStarved(B, 60);
  }

  @Test
  public void weightIsCutToTheMaximumAndMakesRoomForDynamicQueues() throws Exception {
    Assume.assumeFalse("no weights", YarnVersionInfo.getVersion().startsWith("3.3."));
    start(dominant(A, B).set(CAPACITY + A + ".capacity", "1w").set(CAPACITY + B + ".capacity", "1w")
        .set(CAPACITY + A + ".maximum-capacity", 25)
        .set(CAPACITY + "root.auto-queue-creation-v2.enabled", true)
        .set(CAPACITY + "root.auto-queue-creation-v2.leaf-template.capacity", "6w"));
    cluster.addNode(gb(16));
    assertGuaranteed(A, gb(4));
    cluster.submit("root.new", USER).ask(request(1, gb(1)));
    assertGuaranteed(A, gb(2));
    assertGuaranteed("root.new", gb(12));
    pass(7);
    assertStarved("root.new", 7);
  }

  @Test
  public void mixedCapacitiesCount() throws Exception {
    Assume.assumeFalse("no such mode", YarnVersionInfo.getVersion().startsWith("3.3."));
    start(dominant(A, B).set(CAPACITY + "legacy-queue-mode.enabled", false)
        .set(CAPACITY + A + ".capacity", "[memory=4096,vcores=25%]")
        .set(CAPACITY + B + ".capacity", "1w"));
    cluster.addNode(gb(8));
    assertGuaranteed(A, size(4, 2));
    cluster.addNode(gb(8));
    assertGuaranteed(A, gb(4));
    assertGuaranteed(B, gb(12));
  }

  @Test
  public void absoluteCapacityInAPartitionGoesWithItsLastNode() throws Exception {
    ClusterSettings settings = dominant(A, B).withPartition("ssd");
    for (String queue : List.of(A, B)) {
      settings.set(CAPACITY + queue + ".capacity", "[memory=1024,vcores=1]")
          .set(CAPACITY + queue + ".accessible-node-labels.ssd.capacity", "[memory=3072,vcores=3]");
    }
    start(settings);
    cluster.addNode(gb(4));
    SimNode fast = cluster.addNode(gb(8));
    Scenes.label(cluster, fast, "ssd");
    pass(10);
    cluster.lose(fast);
    pass(50);
    assertEquals(List.of("root.a  60", "root.a ssd 30"),
        new Web(cluster).history("queue=root.a&groupBy=queue,partition", "vcoreSecondsGuaranteed"));
  }

  @Test
  public void eachPartitionStarvesByItself() throws Exception {
    start(dominant(A, B).withPartition("ssd"));
    cluster.addNode(gb(4));
    Scenes.label(cluster, cluster.addNode(gb(8)), "ssd");
    holdAndWait(A, 2, gb(1));
    ResourceRequest labelled = request(1, gb(1));
    labelled.setNodeLabelExpression("ssd");
    cluster.submit(A, USER).ask(labelled);
    pass(60);
    assertStarved(A, 60);
    Page.of(cluster).assertSum(60, "starved_seconds_total", "partition=ssd");
  }

  @Test
  public void opportunisticContainersAreOutsideTheGuarantee() throws Exception {
    start(Scenes.withOpportunistic(capacity(A, B))
        .set(YarnConfiguration.OPP_CONTAINER_MAX_ALLOCATIONS_PER_AM_HEARTBEAT, 1));
    cluster.addNode(gb(8));
    cluster.heartbeat();
    SimApp app = cluster.submit(A, USER);
    Container held = Scenes.poll(app, app.ask(Scenes.opportunistic(1, gb(4))), 1).get(0);
    app.launch(List.of(held));
    cluster.heartbeat();
    cluster.submit(B, USER).ask(Scenes.opportunistic(3, gb(1)));
    app.ask(request(1, gb(1)));
    pass(7);
    app.ask(request(0, gb(1)));
    Scenes.update(cluster, app, held, ContainerUpdateType.PROMOTE_EXECUTION_TYPE, null,
        ExecutionType.GUARANTEED);
    cluster.heartbeat();
    app.ask(request(1, gb(1)));
    pass(60);
    assertStarved(A, 7);
    assertStarved(B, 0);
  }
}
