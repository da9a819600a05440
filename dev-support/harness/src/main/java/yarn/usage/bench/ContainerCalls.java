/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.NodeType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.apache.hadoop.yarn.util.resource.Resources;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.ThreadParams;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The five calls of {@code QueueMetrics} for one container, and a read of the root, under JMH. Each
 * thread has a leaf of its own, at depth 4, and 16 users.
 */
@State(Scope.Thread)
public class ContainerCalls {
  private static final String[] USERS =
      IntStream.range(0, 16).mapToObj(i -> "user" + i).toArray(String[]::new);
  private static boolean hasUsers;

  private QueueMetrics root;
  private QueueMetrics leaf;
  private Resource size;
  private int turn;

  static Workload workload(boolean rich, int threads) {
    hasUsers = rich;
    Configuration conf = new YarnConfiguration();
    if (rich) {
      conf.set(YarnConfiguration.RESOURCE_TYPES, "gpu,licence");
    }
    ResourceUtils.resetResourceTypes(conf);
    // The worker is a JVM for this alone already.
    Options options = new OptionsBuilder().include(ContainerCalls.class.getName()).forks(0)
        .threads(threads).warmupIterations(0).measurementIterations(1)
        .measurementTime(TimeValue.milliseconds(500)).mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS).addProfiler(GCProfiler.class)
        .verbosity(VerboseMode.SILENT).shouldFailOnError(true).build();
    System.setProperty("jmh.ignoreLock", "true");
    return () -> {
      RunResult result = new Runner(options).runSingle();
      return new double[] {result.getPrimaryResult().getScore(),
          result.getSecondaryResults().get("gc.alloc.rate.norm").getScore()};
    };
  }

  @Setup
  public void makeQueues(ThreadParams thread) {
    synchronized (ContainerCalls.class) {
      Configuration conf = new Configuration(false);
      String path = "root";
      root = QueueMetrics.forQueue(path, null, hasUsers, conf);
      leaf = root;
      for (String level : List.of(".org", ".team", ".leaf" + thread.getThreadIndex())) {
        leaf.setAvailableResourcesToQueue(Resources.none());
        Queue parent = queueOf(path, leaf);
        path += level;
        leaf = QueueMetrics.forQueue(path, parent, hasUsers, conf);
      }
    }
    size = Resource.newInstance(1024, 1);
    for (int i = 2; i < size.getResources().length; i++) {
      size.setResourceValue(i, 1);
    }
  }

  @Benchmark
  public long oneContainer() {
    String user = USERS[turn++ & (USERS.length - 1)];
    leaf.incrPendingResources("", user, 1, size);
    leaf.allocateResources("", user, 1, size, false);
    leaf.decrPendingResources("", user, 1, size);
    leaf.incrNodeTypeAggregations(user, NodeType.OFF_SWITCH);
    leaf.releaseResources("", user, 1, size);
    return root.getAllocatedMB();
  }

  private static Queue queueOf(String path, QueueMetrics metrics) {
    return (Queue) Proxy.newProxyInstance(Queue.class.getClassLoader(),
        new Class<?>[] {Queue.class},
        (proxy, method, arguments) -> method.getName().equals("getMetrics") ? metrics : path);
  }
}
