/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.util.MonotonicClock;
import org.apache.hadoop.yarn.util.resource.Resources;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/**
 * Containers through their whole life on a busy ResourceManager: asked for, allocated, fetched,
 * launched, and finished, or for one in twenty preempted.
 */
final class ContainerChurn implements Workload {
  private static final int FAN_OUT = 4;
  private static final int NODES = 50;
  private static final int CONTAINERS_PER_APP = 20;

  private final SimCluster cluster;
  private final List<SimApp> apps = new ArrayList<>();
  private final Resource size;

  ContainerChurn(SchedulerKind scheduler, UnaryOperator<ClusterSettings> options, Path directory)
      throws Exception {
    List<String> leaves = IntStream.range(0, FAN_OUT * FAN_OUT * FAN_OUT).mapToObj(i ->
        "root.org" + i / (FAN_OUT * FAN_OUT) + ".team" + i / FAN_OUT + ".leaf" + i).toList();
    cluster = new SimCluster(options.apply(new ClusterSettings(scheduler, leaves)), directory,
        new MonotonicClock());
    size = Resource.newInstance(1024, 1);
    for (int i = 2; i < size.getResources().length; i++) {
      size.setResourceValue(i, 1);
    }
    for (int i = 0; i < NODES; i++) {
      cluster.addNode(Resources.multiply(size, 32));
    }
    for (String leaf : leaves) {
      apps.add(cluster.submit(leaf, "user" + apps.size() % 16));
    }
  }

  @Override
  public double[] round() throws Exception {
    double before = CpuClock.micros();
    for (SimApp app : apps) {
      app.ask(SimApp.request(CONTAINERS_PER_APP, Resources.clone(size)));
    }
    List<Container> containers = new ArrayList<>();
    while (containers.size() < apps.size() * CONTAINERS_PER_APP) {
      cluster.heartbeat();
      for (SimApp app : apps) {
        List<Container> given = app.ask();
        app.launch(given);
        containers.addAll(given);
      }
    }
    cluster.heartbeat();
    for (int i = 0; i < containers.size(); i++) {
      Container container = containers.get(i);
      if (i % 20 == 0) {
        cluster.preempt(container);
      } else {
        cluster.node(container.getNodeId()).finish(container.getId(), 0);
      }
    }
    cluster.heartbeat();
    return new double[] {(CpuClock.micros() - before) / containers.size()};
  }

}
