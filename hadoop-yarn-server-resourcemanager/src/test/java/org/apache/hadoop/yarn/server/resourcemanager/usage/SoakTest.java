/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ADHOC;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import java.lang.management.ManagementFactory;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.ToLongFunction;

import com.sun.management.UnixOperatingSystemMXBean;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMultiset;
import org.apache.hadoop.thirdparty.com.google.common.collect.Multiset;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.LiveHeap;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/**
 * Asynchronous scheduling, preemption, queue churn, four readers and failovers, all at once. It
 * runs for a few failovers, or for -Dminutes=N. Our clock is fast, so that history rolls up and
 * expires.
 */
public class SoakTest {
  private static final int FEWEST_SPELLS = 4;
  /** Preemption runs on the real clock, so a short spell may have none. */
  private static final int MOST_IDLE_SPELLS = 40;
  private static final int MINUTES = Integer.getInteger("minutes", 0);
  private static final int APPS_PER_SPELL = MINUTES == 0 ? 6 : 20;
  private static final int CLOCK_SPEED = 200;
  private static final long HEAP_NOISE = 2 << 20;
  /** The pools of the web server and its client grow to a limit. */
  private static final String NOT_OUR_THREADS = "(qtp|HttpClient).*";
  private static final List<String> PAGES = List.of("/jmx", Web.USAGE + "/metrics?users=true",
      Web.USAGE + "?from=-1d&groupBy=queue,user&step=1h", Web.USAGE + "/waiting");

  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();
  private final Random random = new Random(0);
  private final Deque<SimApp> apps = new ArrayDeque<>();
  private final ExecutorService readers = Executors.newCachedThreadPool();
  private final AtomicLong pagesRead = new AtomicLong();
  /** A page that is being written would count as held. */
  private final ReadWriteLock pause = new ReentrantReadWriteLock(true);
  private ClusterSettings settings;
  private SimCluster cluster;
  private volatile boolean ended;
  private int submitted;
  private long containers;
  private long preempted;

  /** What the JVM holds at the end of one ResourceManager's active spell. */
  private record Held(long heap, long threads, long files) {
    static Held now() throws Exception {
      Multiset<String> threads = Thread.getAllStackTraces().keySet().stream()
          .map(thread -> thread.getName().replaceAll("\\d+", ""))
          .filter(name -> !name.matches(NOT_OUR_THREADS))
          .collect(ImmutableMultiset.toImmutableMultiset());
      System.out.println(threads);
      return new Held(LiveHeap.bytes(), threads.size(),
          ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
              .getOpenFileDescriptorCount());
    }
  }

  @After
  public void stop() {
    ended = true;
    readers.shutdown();
    assertNull("deadlock", ManagementFactory.getThreadMXBean().findDeadlockedThreads());
    cluster.close();
  }

  @Test
  public void capacity() throws Exception {
    soak(SchedulerKind.CAPACITY);
  }

  @Test
  public void fair() throws Exception {
    soak(SchedulerKind.FAIR);
  }

  private void soak(SchedulerKind scheduler) throws Exception {
    long threadsBefore = ourThreads();
    long start = Time.monotonicNow();
    settings = ClusterRule.settings(scheduler).withFailover().withPreemption(Duration.ZERO)
        .set(SimCluster.WEB, true).set(SimCluster.ASYNCHRONOUS, true)
        .set("yarn.scheduler.fair.continuous-scheduling-enabled", true)
        .set(YarnConfiguration.RM_MAX_COMPLETED_APPLICATIONS, 10)
        .set(ClusterSettings.HISTORY + "keep-fine", "1d");
    cluster = new SimCluster(settings, folder.getRoot().toPath(),
        () -> ClusterRule.START + (Time.monotonicNow() - start) * CLOCK_SPEED);
    for (int i = 0; i < 4; i++) {
      cluster.addNode(gb(8)).reportUsage("1,2s,,a,rs,z,0,10,,");
    }
    List<Future<Void>> reading =
        PAGES.stream().map(page -> readers.submit(() -> read(page))).toList();
    List<Held> spells = new ArrayList<>();
    while (spells.size() < FEWEST_SPELLS || (preempted == 0 && spells.size() < MOST_IDLE_SPELLS)
        || Time.monotonicNow() - start < MINUTES * 60_000L) {
      runSpell();
      pause.writeLock().lock();
      spells.add(Held.now());
      pause.writeLock().unlock();
      System.out.printf("%d s: %s; %d applications, %d containers, %d preempted, %s pages%n",
          (Time.monotonicNow() - start) / 1000, spells.get(spells.size() - 1), submitted,
          containers, preempted, pagesRead);
      cluster.becomeStandby();
      cluster.becomeActive();
      for (SimApp app : apps) {
        app.register();
      }
    }
    ended = true;
    for (Future<Void> reader : reading) {
      reader.get(1, TimeUnit.MINUTES);
    }
    assertTrue("nothing was preempted", preempted > 0);
    // A few spells are too few to tell growth from noise.
    if (MINUTES > 0) {
      assertFlat(spells, Held::heap, HEAP_NOISE);
      assertFlat(spells, Held::threads, 2);
      assertFlat(spells, Held::files, 4);
    }
    cluster.close();
    Await.until("our threads to end", Duration.ofSeconds(20), () -> ourThreads() <= threadsBefore);
  }

  private static long ourThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("Queue ")).count();
  }

  /** The first third warms up. Caches come and go, so the lowest of each other third counts. */
  private static void assertFlat(List<Held> spells, ToLongFunction<Held> measure, long noise) {
    int third = spells.size() / 3;
    long before = spells.stream().skip(third).limit(third).mapToLong(measure).min().orElseThrow();
    long after = spells.stream().skip(2L * third).mapToLong(measure).min().orElseThrow();
    assertTrue(before + " grew to " + after + "; the test's output has each spell",
        after <= before + noise);
  }

  private Void read(String page) throws Exception {
    while (!ended) {
      pause.readLock().lock();
      try {
        readOnce(page);
      } finally {
        pause.readLock().unlock();
      }
      // A pace, not a wait for anything.
      Thread.sleep(200);
    }
    return null;
  }

  /** A standby redirects, or says that it is not ready. */
  private void readOnce(String page) throws Exception {
    HttpResponse<String> answer = new Web(cluster).get(page);
    assertTrue(page + ": " + answer.body(), Set.of(200, 307, 503).contains(answer.statusCode()));
    pagesRead.incrementAndGet();
  }

  private void runSpell() throws Exception {
    for (int i = 0; i < APPS_PER_SPELL; i++) {
      // Stock's authorizer keeps the ACLs of every name that it has seen.
      String brief = "root.batch.brief" + submitted % 200;
      setBriefQueue(brief, "RUNNING");
      SimApp visitor = cluster.submit(brief, "visitor" + submitted);
      apps.add(cluster.submit(List.of(ETL, ADHOC, PROD).get(submitted % 3), "user" + submitted));
      submitted += 2;
      apps.add(visitor);
      for (int round = 0; round < 5; round++) {
        workAWhile();
      }
      apps.removeLast().kill();
      if (apps.size() > 3) {
        apps.remove().kill();
      }
      setBriefQueue(brief, "STOPPED");
      cluster.refreshQueues(List.of(ETL, ADHOC, PROD));
      cluster.removeEmptyDynamicQueues();
    }
    Bean.health().assertHas("HookErrors", 0);
    Bean.health().assertHas("HistoryStoreDown", 0);
    preempted += Bean.queue("root").get(Bean.CONTAINERS);
  }

  private void setBriefQueue(String queue, String state) throws Exception {
    settings.set("yarn.scheduler.capacity." + queue + ".state", state);
    cluster.refreshQueues(List.of(ETL, ADHOC, PROD, queue));
  }

  private void workAWhile() throws Exception {
    for (SimApp app : apps) {
      List<Container> given = app.ask(SimApp.request(random.nextInt(30), gb(1)));
      app.launch(given);
      containers += given.size();
      app.liveContainers().stream().filter(unused -> random.nextInt(10) == 0).forEach(container ->
          cluster.node(container.getNodeId()).finish(container.getContainerId(), 0));
    }
    cluster.heartbeat();
    Scenes.letWallClockPass(20);
  }
}
