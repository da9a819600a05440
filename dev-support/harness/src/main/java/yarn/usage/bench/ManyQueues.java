/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.util.MonotonicClock;
import org.apache.hadoop.yarn.util.resource.Resources;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/**
 * A Capacity cluster with many leaves. A busy one has a running application whose container reports
 * its use, a container that was preempted, and a request that waits.
 */
record ManyQueues(int leaves, int busy, Path directory) {
  private static final int LEAVES_PER_PARENT = 50;
  private static final Resource SIZE = Resource.newInstance(1024, 1);

  static List<String> paths(int leaves) {
    return IntStream.range(0, leaves)
        .mapToObj(i -> "root.team" + i / LEAVES_PER_PARENT + ".leaf" + i).toList();
  }

  ClusterSettings settings() {
    return new ClusterSettings(SchedulerKind.CAPACITY, paths(leaves));
  }

  SimCluster start(ClusterSettings settings) throws Exception {
    SimCluster cluster = new SimCluster(settings, directory, new MonotonicClock());
    fill(cluster);
    return cluster;
  }

  void fill(SimCluster cluster) throws Exception {
    List<SimNode> nodes = new ArrayList<>();
    for (int i = 0; i < leaves / LEAVES_PER_PARENT; i++) {
      nodes.add(cluster.addNode(Resources.multiply(SIZE, 4 * LEAVES_PER_PARENT)));
    }
    List<SimApp> apps = new ArrayList<>();
    for (String path : paths(busy)) {
      apps.add(cluster.submit(path, "user" + apps.size() % 100));
      apps.get(apps.size() - 1).ask(SimApp.request(2, SIZE));
    }
    Await.until("the containers", Duration.ofMinutes(5), () -> {
      cluster.heartbeat();
      return apps.stream().allMatch(app -> app.liveContainers().size() == 2);
    });
    for (SimApp app : apps) {
      app.launch(app.ask());
    }
    // A second at 256 MB and half a core, with some bytes to disk.
    nodes.forEach(node -> node.reportUsage("1,rs,74,74,5hj4,dw,rs,rs,,"));
    cluster.heartbeat();
    for (SimApp app : apps) {
      app.ask(SimApp.request(1, SIZE));
      cluster.preempt(app.liveContainers().get(0));
    }
  }
}
