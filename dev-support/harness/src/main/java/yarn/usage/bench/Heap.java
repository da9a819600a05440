/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import javax.management.MBeanServer;
import javax.management.ObjectName;

import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.resource.Resources;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.LiveHeap;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** What the whole ResourceManager's live heap gains for each queue or user, once JMX was read. */
final class Heap {
  private static final int COUNT = 1000;
  private static final int COME_AND_GO = 10_000;
  private static final AtomicLong SKIPPED_MS = new AtomicLong();
  private static boolean skipsHours;

  /** One measurement, for which it starts a cluster. */
  interface Measure {
    double bytesEach(Path directory) throws Exception;
  }

  private Heap() {
  }

  static double idleQueues(Path directory) throws Exception {
    return queues(0, directory);
  }

  static double busyQueues(Path directory) throws Exception {
    return queues(COUNT, directory);
  }

  /** Each has run one container in a queue that is three levels deep. */
  static double users(Path directory) throws Exception {
    SimCluster cluster = start(new ClusterSettings(SchedulerKind.CAPACITY, List.of("root.a.b"))
        .withUserMetrics(), directory);
    return gain(cluster, COUNT, i -> "root.a.b");
  }

  /** Each is a dynamic queue with a user of its own, and hours have passed since. */
  static double comeAndGone(Path directory) throws Exception {
    skipsHours = true;
    SimCluster cluster =
        start(new ClusterSettings(SchedulerKind.FAIR, List.of("root.a")), directory);
    return gain(cluster, COME_AND_GO, i -> "root.dynamic" + i);
  }

  private static double queues(int busy, Path directory) throws Exception {
    SimCluster cluster = start(new ManyQueues(1, 0, directory).settings(), directory);
    cluster.submit(ManyQueues.paths(1).get(0), "first").run(SimApp.request(1, size()));
    long before = live();
    cluster.refreshQueues(ManyQueues.paths(COUNT));
    new ManyQueues(COUNT, busy, directory).fill(cluster);
    return (double) (live() - before) / COUNT;
  }

  private static SimCluster start(ClusterSettings settings, Path directory) throws Exception {
    MetricsSettings.use(directory, "*.period=1");
    SimCluster cluster = new SimCluster(
        settings.set(YarnConfiguration.RM_MAX_COMPLETED_APPLICATIONS, 1), directory,
        () -> Time.monotonicNow() + SKIPPED_MS.get());
    cluster.addNode(Resources.multiply(size(), 8));
    return cluster;
  }

  private static double gain(SimCluster cluster, int count, IntFunction<String> queue)
      throws Exception {
    // The first ones load classes and fill caches.
    int first = count / 10;
    long before = 0;
    for (int i = -first; i < count; i++) {
      before = i == 0 ? live() : before;
      SimApp app = cluster.submit(queue.apply(i + first), "user" + i);
      app.run(SimApp.request(1, size()));
      app.kill();
      if (i % 100 == 99 || i == -1) {
        cluster.removeEmptyDynamicQueues();
      }
    }
    return (double) (live() - before) / count;
  }

  private static Resource size() {
    return Resource.newInstance(1024, 1);
  }

  /** After the time that our sweeps and JMX's cache need. */
  private static long live() throws Exception {
    for (int second = 0; second < 10; second++) {
      SKIPPED_MS.addAndGet(TimeUnit.HOURS.toMillis(skipsHours ? 1 : 0));
      Thread.sleep(1000);
    }
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    for (ObjectName name : server.queryNames(new ObjectName("Hadoop:*"), null)) {
      server.getMBeanInfo(name);
    }
    return LiveHeap.bytes();
  }
}
