/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.util.MonotonicClock;
import org.apache.hadoop.yarn.util.resource.Resources;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/**
 * The wall time of one whole scrape over HTTP: stock's {@code /prom}, or our page. A busy queue has
 * a running application, a container that was preempted, and a request that waits.
 */
final class PrometheusScrape implements Workload {
  private static final int LEAVES_PER_PARENT = 50;

  private final URI page;
  private final byte[] buffer = new byte[1 << 20];

  PrometheusScrape(int leaves, int busy, Path directory) throws Exception {
    boolean patched = Boolean.getBoolean(Worker.PATCHED);
    List<String> paths = IntStream.range(0, leaves)
        .mapToObj(i -> "root.team" + i / LEAVES_PER_PARENT + ".leaf" + i).toList();
    SimCluster cluster = new SimCluster(new ClusterSettings(SchedulerKind.CAPACITY, paths)
        .set(SimCluster.WEB, true)
        .set(CommonConfigurationKeysPublic.HADOOP_PROMETHEUS_ENABLED, !patched),
        directory, new MonotonicClock());
    Resource size = Resource.newInstance(1024, 1);
    for (int i = 0; i < leaves / LEAVES_PER_PARENT; i++) {
      cluster.addNode(Resources.multiply(size, 4 * LEAVES_PER_PARENT));
    }
    List<SimApp> apps = new ArrayList<>();
    for (String path : paths.subList(0, busy)) {
      apps.add(cluster.submit(path, "user" + apps.size() % 100));
      apps.get(apps.size() - 1).ask(SimApp.request(2, size));
    }
    Await.until("the containers", Duration.ofMinutes(5), () -> {
      cluster.heartbeat();
      return apps.stream().allMatch(app -> app.liveContainers().size() == 2);
    });
    for (SimApp app : apps) {
      app.launch(app.ask(SimApp.request(1, size)));
    }
    for (SimApp app : apps) {
      cluster.preempt(app.liveContainers().get(0));
    }
    page = cluster.web(patched ? "/ws/v1/cluster/usage/metrics" : "/prom");
  }

  @Override
  public double round() throws IOException {
    long start = System.nanoTime();
    // A bare socket, because Java's HTTP clients take as long to read a page as we do to write it.
    try (Socket socket = new Socket(page.getHost(), page.getPort())) {
      socket.getOutputStream().write(
          ("GET " + page.getPath() + " HTTP/1.0\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
      InputStream in = socket.getInputStream();
      String status = new String(in.readNBytes(12), StandardCharsets.US_ASCII);
      if (!status.endsWith(" 200")) {
        throw new IOException(page + " answered " + status);
      }
      IOUtils.copyLarge(in, OutputStream.nullOutputStream(), buffer);
    }
    return (System.nanoTime() - start) / 1000.0;
  }
}
