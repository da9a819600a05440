/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static yarn.usage.dist.RealClusterRule.PATCHED;
import static yarn.usage.dist.RealClusterRule.burn;
import static yarn.usage.dist.RealClusterRule.hold;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.timelineservice.collector.PerNodeTimelineCollectorsAuxService;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.Loopback;
import yarn.usage.cluster.RealCluster;
import yarn.usage.cluster.RealCluster.Role;

/** Timeline Service v2, with the NodeManager's real collector and the file-system writer. */
public class TimelineIT {
  private static final int APPLICATIONS = 20;
  private static final String CLIENT =
      "org.apache.hadoop.yarn.client.api.impl.TimelineV2ClientImpl";

  @Rule
  public final RealClusterRule real = new RealClusterRule();

  private RealCluster start(boolean posts) throws Exception {
    RealCluster cluster = real.create(RealClusterRule.settings()
        .set("yarn.nodemanager.usage.timeline.enabled", posts)
        .set(YarnConfiguration.TIMELINE_SERVICE_ENABLED, true)
        .set(YarnConfiguration.TIMELINE_SERVICE_VERSION, "2.0")
        .set(YarnConfiguration.SYSTEM_METRICS_PUBLISHER_ENABLED, true)
        .set(YarnConfiguration.NM_PUBLISH_CONTAINER_EVENTS_ENABLED, true)
        .set(YarnConfiguration.TIMELINE_SERVICE_WRITER_CLASS,
            "org.apache.hadoop.yarn.server.timelineservice.storage.FileSystemTimelineWriterImpl")
        .set("yarn.timeline-service.fs-writer.root-dir", real.getRoot())
        .set(YarnConfiguration.TIMELINE_SERVICE_COLLECTOR_BIND_HOST, Loopback.HOST)
        .set(YarnConfiguration.NM_COLLECTOR_SERVICE_ADDRESS, Loopback.freeAddress())
        .set(YarnConfiguration.NM_AUX_SERVICES, "timeline_collector")
        .set(YarnConfiguration.NM_AUX_SERVICE_FMT.formatted("timeline_collector"),
            PerNodeTimelineCollectorsAuxService.class.getName())
        .set(YarnConfiguration.NM_RESOURCE_MON_INTERVAL_MS, 300),
        // From 3.4 on, the writer is in this jar.
        Path.of("hadoop-yarn-server-timelineservice-tests.jar").toAbsolutePath());
    cluster.start(PATCHED);
    return cluster;
  }

  /** A collector is made only for a master that runs in a container. */
  private ContainerId runAsMaster(String command) throws Exception {
    return real.runAsMaster("root.a", 1, command);
  }

  /** The highest value that was stored for each metric, once the container's end is stored. */
  private Map<String, Long> metricsOf(ContainerId container) throws Exception {
    Map<String, Long> highest = new HashMap<>();
    Await.until("the end of " + container, () -> {
      String text = storedFor(container);
      for (String line : text.lines().toList()) {
        new ObjectMapper().readTree(line).path("metrics").forEach(metric -> metric.get("values")
            .forEach(value -> highest.merge(metric.get("id").asText(), value.asLong(), Math::max)));
      }
      return text.contains("YARN_CONTAINER_FINISHED");
    });
    return highest;
  }

  /** Empty if a file went meanwhile: the writer deletes each before it puts the next in place. */
  private String storedFor(ContainerId container) throws IOException {
    StringBuilder text = new StringBuilder();
    try {
      for (File file : FileUtils.listFiles(real.getRoot(), new String[] {"thist"}, true)) {
        if (file.getName().startsWith(container.toString())) {
          text.append(Files.readString(file.toPath()));
        }
      }
    } catch (NoSuchFileException | UncheckedIOException e) {
      return "";
    }
    return text.toString();
  }

  private static long clientsIn(RealCluster cluster) throws Exception {
    return Command.run(Path.of(System.getProperty("java.home"), "bin", "jcmd"),
        cluster.pid(Role.NODEMANAGER), "GC.class_histogram").succeeds("java.lang.String").output()
        .lines().map(line -> line.trim().split(" +")).filter(row -> List.of(row).contains(CLIENT))
        .mapToLong(row -> Long.parseLong(row[1])).sum();
  }

  @Test
  public void figuresAreStoredAndNoClientOutlivesItsApplication() throws Exception {
    RealCluster cluster = start(true);
    ContainerId master = runAsMaster("dd if=/dev/zero of=data bs=1M count=32 conv=fsync; "
        + burn(3) + "; " + real.noteCpu("burnt") + "; " + hold(100, real.gate("end")) + "; "
        + real.noteCpu("all"));
    real.notedCpuMs("burnt");
    assertEquals(1, clientsIn(cluster));
    Await.until("the peak", () -> real.container(master).path("peakMemoryMB").asInt() >= 100);
    real.open("end");
    Map<String, Long> stored = metricsOf(master);
    assertTrue(stored.toString(), stored.keySet().containsAll(List.of("MEMORY", "CPU")));
    assertEquals(real.notedCpuMs("all"), stored.get("CPU_MS"), 150);
    assertEquals(32 << 20, stored.get("DISK_WRITE_BYTES"), 1 << 20);
    assertEquals(100, stored.get("PEAK_MEMORY_MB"), 10);
    assertFalse(stored.containsKey("NETWORK_READ_BYTES"));

    for (int i = 0; i < APPLICATIONS; i++) {
      runAsMaster("sleep 1");
    }
    Await.until("all applications to end", () -> cluster.get("/ws/v1/cluster/metrics")
        .at("/clusterMetrics/appsFailed").asInt() == APPLICATIONS + 1);
    Await.until("the clients to go", () -> clientsIn(cluster) == 0);
  }

  @Test
  public void onlyStocksMetricsAreStoredWithoutTheFlag() throws Exception {
    start(false);
    assertEquals(Set.of("MEMORY", "CPU"), metricsOf(runAsMaster("sleep 3")).keySet());
  }
}
