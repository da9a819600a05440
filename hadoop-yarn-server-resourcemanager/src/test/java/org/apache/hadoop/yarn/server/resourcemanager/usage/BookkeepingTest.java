/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ADHOC;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static yarn.usage.sim.SimApp.request;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ClusterMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfigValidator;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/**
 * Stock's leaks and drift. Each test gives stock's wrong value and the right one, and a subclass
 * runs them on the stock jar. So they use stock's classes only.
 */
public class BookkeepingTest {
  private static final String CAPACITY = "yarn.scheduler.capacity.";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private SimCluster cluster;
  private SimNode node;

  protected boolean isStock() {
    return false;
  }

  private <T> void expect(T onStock, T right, T actual) {
    assertEquals(isStock() ? onStock : right, actual);
  }

  private void start(ClusterSettings settings) throws Exception {
    cluster = rule.start(settings);
    assertEquals(!isStock(), Bean.health().exists());
    node = cluster.addNode(gb(8));
  }

  private QueueMetrics root() {
    return cluster.resourceManager().getResourceScheduler().getRootQueueMetrics();
  }

  private static long beansWith(String text) throws MalformedObjectNameException {
    return ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("Hadoop:*"), null)
        .stream().filter(name -> name.toString().contains(text)).count();
  }

  /** Drives the clock until our sweeps have done that. Stock has none to wait for. */
  private void sweepUntil(String what, Callable<Boolean> condition) throws Exception {
    Await.until(what, () -> {
      rule.advance(3_600_000);
      return isStock() || condition.call();
    });
  }

  /** Whether that goes wrong in any of many tries, each on two threads at once. */
  private boolean racesWrongly(IntFunction<Runnable> work, BooleanSupplier isWrong)
      throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try {
      for (int i = 0; i < (isStock() ? 5000 : 300); i++) {
        AtomicInteger ready = new AtomicInteger();
        IntFunction<Callable<Boolean>> task = side -> () -> {
          for (ready.incrementAndGet(); ready.get() < 2;) {
            Thread.onSpinWait();
          }
          work.apply(side).run();
          return true;
        };
        for (Future<Boolean> result
            : threads.invokeAll(List.of(task.apply(2 * i), task.apply(2 * i + 1)))) {
          result.get();
        }
        if (isWrong.getAsBoolean()) {
          return true;
        }
      }
      return false;
    } catch (ExecutionException e) {
      assertTrue(e.toString(), e.toString().contains("already exists"));
      return true;
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  public void beansOfDeletedQueuesAndIdleUsersGoAndParentsKeepTheirTotals() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    cluster.submit(PROD, "busy").run(request(1, gb(1)));
    for (int i = 0; i < 5; i++) {
      SimApp app = cluster.submit("root.batch.dynamic" + i, "visitor" + i);
      app.run(request(1, gb(1)));
      app.kill();
    }
    // Beans are registered in order, on a thread of their own.
    queue("root").user("visitor4").assertHas("AppsSubmitted", 1);
    cluster.removeEmptyDynamicQueues();
    sweepUntil("the beans to go", () -> beansWith("dynamic") + beansWith("visitor") == 0);
    expect(true, false, beansWith("dynamic") > 0);
    expect(true, false, beansWith("visitor") > 0);
    queue("root.batch").assertHas("AggregateContainersAllocated", 5);
    queue("root").assertHas("AppsKilled", 5);
    queue("root").user("busy").assertHas("AllocatedContainers", 1);

    cluster.submit("root.batch.dynamic0", "visitor0").run(request(2, gb(1)));
    queue("root.batch.dynamic0").user("visitor0").assertHas("AllocatedContainers", 2);
    queue("root").user("visitor0").assertHas("AllocatedContainers", 2);
    queue("root").assertHas("AggregateContainersAllocated", 8);
  }

  @Test
  public void aQueueThatCameAndWentPinsNoConfiguration() throws Exception {
    ClusterSettings settings =
        ClusterRule.settings(SchedulerKind.CAPACITY).set(CAPACITY + "root.brief.state", "STOPPED");
    start(settings);
    // Only copies of that refresh's configuration hold this very string.
    settings.set("marker", UUID.randomUUID());
    cluster.refreshQueues(List.of(ETL, ADHOC, PROD, "root.brief"));
    WeakReference<String> conf = new WeakReference<>(
        ((CapacityScheduler) cluster.resourceManager().getResourceScheduler()).getConfiguration()
            .getRaw("marker"));
    settings.set("marker", "later");
    cluster.refreshQueues(List.of(ETL, ADHOC, PROD));
    System.gc();
    // Stock 3.3 keeps only the ResourceManager's own configuration.
    expect(!YarnVersionInfo.getVersion().startsWith("3.3"), false, conf.get() != null);
  }

  @Test
  public void balancedUpdatesOfACustomResourceFromTwoThreadsEndAtZero() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY).withCustomResources("gpu"));
    Resource size = Resource.newInstance(1024, 1, Map.of("gpu", 1L));
    root().incrPendingResources("", USER, 0, size);
    expect(true, false, racesWrongly(side -> () -> IntStream.range(0, 200).forEach(i -> {
      root().incrPendingResources("", USER, 1, size);
      root().decrPendingResources("", USER, 1, size);
    }), () -> root().getPendingResources().getResourceValue("gpu") != 0));
  }

  @Test
  public void twoQueuesCanFirstUseAPartitionTogether() throws Exception {
    start(new ClusterSettings(SchedulerKind.CAPACITY, List.of("root.q0", "root.q1")));
    expect(true, false,
        racesWrongly(side -> () -> QueueMetrics.getQueueMetrics().get("root.q" + side % 2)
        .incrPendingResources("label" + side / 2, USER, 1, gb(1)), () -> false));
  }

  @Test
  public void hugeAndNegativeAsksSaturateAndRecoverExactly() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    List<SimApp> apps = List.of(cluster.submit(ETL, USER), cluster.submit(PROD, USER));
    for (SimApp app : apps) {
      app.ask(request(2_000_000_000, gb(1)));
    }
    expect(-294_967_296L, (long) Integer.MAX_VALUE, queue("root").get("PendingContainers"));
    expect(-294_967_296, Integer.MAX_VALUE, root().getPendingVirtualCores());
    apps.get(0).ask(request(3, gb(1)));
    apps.get(1).ask(request(-7, gb(1)));
    expect(-4, 3, root().getPendingContainers());
  }

  @Test
  public void aValidationTouchesNoLiveBean() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    CapacityScheduler scheduler =
        (CapacityScheduler) cluster.resourceManager().getResourceScheduler();
    Configuration proposed = new Configuration(scheduler.getConfiguration());
    proposed.set(CAPACITY + "root.queues", "batch,prod,proposed");
    proposed.setInt(CAPACITY + "root.prod.capacity", 25);
    proposed.setInt(CAPACITY + "root.proposed.capacity", 25);
    assertTrue(CapacitySchedulerConfigValidator.validateCSConfiguration(
        scheduler.getConf(), proposed, cluster.context()));
    expect(true, false, queue(PROD).get("GuaranteedMB") != 4096);
    expect(16_384L, 8192L, ClusterMetrics.getMetrics().getCapabilityMB());
    assertTrue(isStock() || beansWith("proposed") == 0);
  }

  @Test
  public void fairShowsANestedLeafOnEachAncestorsPartitionBean() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    cluster.submit(ETL, USER).run(request(3, gb(1)));
    expect(0L, 3L, Bean.partition("", "root").get("AllocatedContainers"));
  }

  @Test
  public void fairDeactivatesAnApplicationThatIsKilledWhileItAsks() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    SimApp app = cluster.submit(ETL, USER);
    app.ask(request(1, gb(1)));
    app.kill();
    expect(List.of(1, 1), List.of(0, 0), List.of(root().getActiveApps(), root().getActiveUsers()));
  }

  @Test
  public void aMovedApplicationCountsOnceAndLeavesNoBucketBehind() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    SimApp app = cluster.submit(ETL, USER);
    app.run(request(2, gb(1)));
    app.moveTo(PROD);
    expect(0L, 1L, queue(PROD).get("running_0"));
    app.kill();
    expect(4L, 2L, queue("root").get("AggregateContainersAllocated"));
    expect(4L, 2L, queue("root").get("AggregateContainersReleased"));
    expect(1L, 0L, queue(ETL).get("running_0"));
  }

  @Test
  public void containersOfARelabelledNodeLeaveNothingBehind() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY).withPartition("red"));
    SimApp app = cluster.submit(ETL, USER, submission -> { });
    app.launchMaster();
    Scenes.label(cluster, node, "red");
    app.kill();
    expect(1024L, 0L, queue("root").get("AllocatedMB"));
    expect(1024L, 0L, queue(ETL).get("UsedAMResourceMB"));
    expect(-1024L, 0L, Bean.partition("red", ETL).get("AllocatedMB"));
  }

  @Test
  public void aDecreasedContainerStillCounts() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    SimApp app = cluster.submit(ETL, USER);
    Scenes.resize(cluster, app, app.run(request(1, gb(2))).get(0),
        ContainerUpdateType.DECREASE_RESOURCE, gb(1));
    expect(0, 1, root().getAllocatedContainers());
  }

  @Test
  public void oddNamesHaveBeans() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    for (String name : List.of("a:b", "a=b", "a\"b", "a,b=c", "a*", "a?")) {
      cluster.submit("root." + name, name).run(request(1, gb(1)));
      Bean bean = queue("root." + ObjectName.quote(name)).user(ObjectName.quote(name));
      expect(false, true, isStock() ? bean.exists() : bean.get("AllocatedContainers") == 1);
    }
  }

  @Test
  public void theSchedulerDoesNotWaitForAPublish() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    FutureTask<?> submission =
        new FutureTask<>(() -> cluster.submit("root.novel", "newcomer").run(request(1, gb(1))));
    // A publish holds this lock.
    synchronized (DefaultMetricsSystem.instance()) {
      new Thread(submission).start();
      Await.until("the scheduler to finish or to wait", () -> submission.isDone()
          || (isStock() && Thread.getAllStackTraces().entrySet().stream().anyMatch(thread ->
              thread.getKey().getState() == Thread.State.BLOCKED
                  && List.of(thread.getValue()).toString().contains("FairScheduler"))));
      expect(false, true, submission.isDone());
    }
    submission.get();
    queue("root.novel").user("newcomer").assertHas("AllocatedContainers", 1);
  }

  @Test
  public void anApplicationThatWasHeldBackIsPendingOnce() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY)
        .set(CAPACITY + PROD + ".max-parallel-apps", 1));
    SimApp first = cluster.submit(PROD, USER);
    SimApp heldBack = cluster.submit(PROD, USER);
    first.kill();
    heldBack.kill();
    expect(YarnVersionInfo.getVersion().startsWith("3.3") ? 1 : 0, 0, root().getAppsPending());
  }

  @Test
  public void whatThePlacementProcessorPlacesWasNeverPending() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY)
        .set(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER, "placement-processor"));
    SimApp app = cluster.submit(ETL, USER);
    Scenes.poll(app, Scenes.askScheduling(app, 2, gb(1)).getAllocatedContainers(), 2);
    expect(-2048L, 0L, root().getPendingMB());
    expect(0, 1, root().getAppsRunning());
  }

  @Test
  public void anIncreaseThatIsReplacedIsNoAllocation() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    SimApp app = cluster.submit(ETL, USER);
    Container container = app.run(request(1, gb(1))).get(0);
    Scenes.update(cluster, app, container, ContainerUpdateType.INCREASE_RESOURCE, gb(3), null);
    Scenes.update(cluster, app, container, ContainerUpdateType.INCREASE_RESOURCE, gb(2), null);
    assertEquals(1024, root().getPendingMB());
    app.kill();
    expect(1, 0, root().getAllocatedContainers());
    expect(6144L, 8192L, root().getAvailableMB());
  }

  @Test
  public void anAskThatShrinksBehindItsReservationLeavesNothingPending() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    SimApp blocker = cluster.submit(PROD, USER);
    blocker.run(request(1, gb(6)));
    SimApp app = cluster.submit(ETL, USER);
    app.ask(request(1, gb(3)));
    cluster.heartbeat();
    assertEquals(3072, root().getReservedMB());
    blocker.kill();
    app.run(request(1, gb(2)));
    expect(-1024L, 0L, root().getPendingMB());
  }

  @Test
  public void aDecreaseThatFairNeverCarriesOutChangesNoCount() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    SimApp app = cluster.submit(ETL, USER);
    Scenes.update(cluster, app, app.run(request(1, gb(2))).get(0),
        ContainerUpdateType.DECREASE_RESOURCE, gb(1), null);
    app.moveTo(PROD);
    expect(4096L, 2048L, queue(PROD).get("AllocatedMB"));
    cluster.lose(node);
    expect(-1, 0, root().getAllocatedContainers());
  }
}
