/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static yarn.usage.sim.SimApp.request;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerFinishedEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.QueueCounts;
import org.apache.hadoop.yarn.server.resourcemanager.usage.model.RandomScheduling;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.util.Records;
import org.junit.After;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.mockito.Mockito;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** No fault of ours reaches Hadoop, or stops it from scheduling. */
public class FaultTest {
  @ClassRule
  public static final Faults FAULTS = new Faults();
  /** The doors that have no point at which to fail. */
  private static final Set<String> TRIVIAL = Set.of("BeanUsage.users", "GuardedService",
      "LastingMetrics", "QueueCounts.getUsage", "QueueCounts.setParent",
      "QueueCounts.setParentQueue", "QueueEvents.updatePreemptedForCustomResources",
      "QueueGetters.fillInValuesFromAvailableResources", "QueueGetters.getAvailableMB",
      "QueueGetters.getAvailableVirtualCores", "QueueGetters.setAvailableResources",
      "QueueGetters.setQueueMetricsForCustomResources", "QueueGetters.showsUnmanaged",
      "StateTimer.preTransition", "UsageHooks.newContainer", "UsageHooks.nodes", "UsageHooks.of",
      "UsageHooks.overcommit");

  @Rule
  public final ClusterRule rule = new ClusterRule();

  @Before
  public void expectFaults() {
    rule.breakClock(null);
  }

  @After
  public void mend() throws Exception {
    FAULTS.injectWhen(null);
    FAULTS.assertAllWereCaught();
  }

  /** Something of the running ResourceManager for each type that a door takes or belongs to. */
  private static List<Object> liveObjects(SimCluster cluster, SimApp app) throws Exception {
    RMContainer container = cluster.container(app.run(request(1, gb(1))).get(0).getId());
    SchedulerApplicationAttempt attempt = ((CapacityScheduler) cluster.context().getScheduler())
        .getApplicationAttempt(container.getApplicationAttemptId());
    SchedulerNode node = cluster.context().getScheduler().getSchedulerNode(container.getNodeId());
    UsageHooks hooks = UsageHooks.of(cluster.context());
    hooks.overcommit().chosen(node, container, SchedulerEventType.MARK_CONTAINER_FOR_PREEMPTION);
    // As if its node had reported, and the scheduler had killed it.
    FieldUtils.writeField(UsageHooks.of(container), "lastFigures", Consumption.NONE, true);
    Queue queue = attempt.getQueue();
    Supplier<QueueMetrics> newBean =
        () -> new QueueMetrics(null, "root.new", queue, true, new Configuration(false));
    return List.of(cluster.context(), container, container.getContainer(), attempt, node, queue,
        queue.getMetrics(), queue.getMetrics().getUsage(), attempt.getAppSchedulingInfo(),
        app.id(), attempt.getApplicationAttemptId(), app.app().getCurrentAppAttempt(),
        node.getNodeID(), hooks, hooks.nodes(), hooks.overcommit(), UsageHooks.of(container),
        UsageHooks.of(attempt), hooks.attemptListener(attempt.getApplicationAttemptId()),
        hooks.stateTimer(app.id()), new RMContainerFinishedEvent(container.getContainerId(),
            SchedulerUtils.createPreemptedContainerStatus(container.getContainerId(), ""),
            RMContainerEventType.KILL),
        new RMAppAttemptEvent(attempt.getApplicationAttemptId(), RMAppAttemptEventType.RECOVER),
        Records.newRecord(NodeStatus.class), gb(1), newBean,
        new Configuration(false), new MetricsCollectorImpl().addRecord("bean"), "word", 1, 1L, true,
        List.of(container), Map.of(attempt.getApplicationAttemptId(), Set.of(container)));
  }

  private static Object argument(Class<?> type, int position, List<Object> live) {
    // A listener's two states must differ.
    Object[] values = (type == Enum.class ? RMAppState.class : type).getEnumConstants();
    return values != null ? values[position % values.length]
        : live.stream().filter(ClassUtils.primitiveToWrapper(type)::isInstance).findFirst()
            .orElseGet(() -> Modifier.isFinal(type.getModifiers()) ? null : Mockito.mock(type));
  }

  /** Goes through it again and again, with a fault at each point in turn. */
  private static void breakEachPoint(Executable door, List<Object> live) throws Exception {
    Object[] arguments = IntStream.range(0, door.getParameterCount())
        .mapToObj(i -> argument(door.getParameterTypes()[i], i, live)).toArray();
    Object target = live.stream().filter(door.getDeclaringClass()::isInstance).findFirst()
        .orElse(null);
    door.setAccessible(true);
    Thread caller = Thread.currentThread();
    AtomicInteger left = new AtomicInteger(-1);
    for (int point = 0; left.get() < 0; point++) {
      left.set(point);
      FAULTS.injectWhen(() -> Thread.currentThread() == caller && left.getAndDecrement() == 0);
      try {
        if (door instanceof Method method) {
          method.invoke(target, arguments);
        } else if (door.getDeclaringClass() == QueueCounts.class) {
          QueueMetrics.class.getConstructors()[0].newInstance(ArrayUtils.insert(0, arguments,
              new Object[] {null}));
        } else {
          ((Constructor<?>) door).newInstance(arguments);
        }
      } catch (InvocationTargetException escape) {
        throw new AssertionError(door + " let a fault through", escape.getCause());
      } finally {
        FAULTS.injectWhen(null);
      }
    }
  }

  @Test
  public void everyDoorKeepsEveryFaultIn() throws Exception {
    SimCluster cluster = rule.start(ClusterRule.settings(SchedulerKind.CAPACITY));
    cluster.addNode(gb(256));
    Set<String> unbroken = new TreeSet<>();
    List<Object> live = null;
    for (Executable door : Doors.all()) {
      // A door may end the container.
      if (live == null || door.getDeclaringClass().getPackage() == UsageHooks.class.getPackage()) {
        live = liveObjects(cluster, cluster.submit(ETL, USER));
      }
      long before = FAULTS.thrown();
      breakEachPoint(door, live);
      if (FAULTS.thrown() == before) {
        unbroken.add(door.getDeclaringClass().getSimpleName()
            + (door instanceof Method ? "." + door.getName() : ""));
      }
    }
    assertEquals(new TreeSet<>(TRIVIAL), unbroken);
  }

  private void assertSchedulingGoesOn(SchedulerKind scheduler, BooleanSupplier atStart,
      BooleanSupplier later) throws Exception {
    long before = FAULTS.thrown();
    FAULTS.injectWhen(atStart);
    RandomScheduling history = new RandomScheduling(rule, scheduler, 1);
    FAULTS.injectWhen(later);
    SimCluster cluster = history.cluster();
    for (int step = 0; step < 80; step++) {
      history.step();
    }
    history.endAll();
    cluster.addNode(RandomScheduling.size(16, 4));
    SimApp app =
        cluster.submit(scheduler == SchedulerKind.FIFO ? "default" : PROD, USER, managed -> { });
    app.launchMaster();
    assertEquals(3, app.run(request(3, gb(1))).size());
    cluster.close();
    assertTrue(FAULTS.thrown() > before);
  }

  @Test
  public void schedulersStartAndRunThoughAllOfOursFails() throws Exception {
    for (SchedulerKind scheduler : SchedulerKind.values()) {
      assertSchedulingGoesOn(scheduler, () -> true, () -> true);
      rule.delete();
      rule.create();
    }
  }

  @Test
  public void schedulersRunThoughOurWorkIsLeftHalfDone() throws Exception {
    Random random = new Random(0);
    for (SchedulerKind scheduler : SchedulerKind.values()) {
      assertSchedulingGoesOn(scheduler, null, () -> random.nextInt(100) == 0);
      rule.delete();
      rule.create();
    }
  }

  @Test
  public void fairAdmitsApplicationMastersThoughNoReleaseIsCounted() throws Exception {
    SimCluster cluster = rule.start(ClusterRule.settings(SchedulerKind.FAIR)
        .setFair(PROD, "<maxAMShare>0.5</maxAMShare>"));
    cluster.addNode(gb(8));
    SimApp first = cluster.submit(ETL, USER);
    first.run(request(8, gb(1)));
    FAULTS.injectWhen(() -> StackWalker.getInstance().walk(frames ->
        frames.anyMatch(frame -> frame.getMethodName().equals("releaseResources"))));
    first.kill();
    cluster.submit(PROD, USER, submission -> { }).launchMaster();
    assertEquals(7 * 1024, cluster.context().getScheduler().getRootQueueMetrics().getAvailableMB());
    Bean.health().assertHas("HookErrors", 8);
  }

  @Test
  public void aQueueWhoseBeanCouldNotBeMadeRunsAndIsLeftOffThePage() throws Exception {
    SimCluster cluster = rule.start(ClusterRule.settings(SchedulerKind.FAIR));
    cluster.addNode(gb(8));
    cluster.submit(ETL, USER).run(request(2, gb(1)));
    FAULTS.injectWhen(() -> true);
    SimApp app = cluster.submit("root.broken.leaf", USER);
    FAULTS.injectWhen(null);
    app.run(request(1, gb(1)));
    Page page = Page.withUsersAfterListing(cluster);
    page.assertSum(2, "allocated_containers", "queue=" + ETL);
    assertFalse(page.text().contains("root.broken"));
  }
}
