/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.demo;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.sink.ganglia.GangliaSink31;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.Jvm;
import yarn.usage.cluster.Loopback;

/** A ResourceManager and a NodeManager, each in a process of its own. */
final class DemoCluster {
  static final int NODE_GB = 8;

  private final DemoOptions options;
  private final Configuration conf;
  private final Map<String, Process> daemons = new LinkedHashMap<>();
  private boolean stopped;

  DemoCluster(DemoOptions options, List<String> leaves) throws IOException {
    this.options = options;
    Path directory = options.directory();
    conf = new ClusterSettings(options.scheduler(), leaves)
        .withUserMetrics()
        .withPreemption(Duration.ofSeconds(1))
        .set(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 200)
        .set(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 200)
        .set("ipc.client.connect.retry.interval", 200)
        // Fine enough for the page to have something to draw within a minute.
        .set(ClusterSettings.HISTORY + "flush-interval", "5s")
        .set(ClusterSettings.HISTORY + "fine-step", "5s")
        .set("yarn.resourcemanager.usage.price.memory-gb-hour", "0.40")
        .set("yarn.resourcemanager.usage.price.vcore-hour", "1.20")
        .set(YarnConfiguration.NM_ADDRESS, Loopback.HOST + ":0")
        .set(YarnConfiguration.NM_LOCALIZER_ADDRESS, Loopback.HOST + ":0")
        .set(YarnConfiguration.NM_WEBAPP_ADDRESS, Loopback.freeAddress())
        .set(YarnConfiguration.NM_LOG_DIRS, directory.resolve("containers"))
        .set(YarnConfiguration.NM_PMEM_MB, NODE_GB * 1024)
        .set(YarnConfiguration.NM_VCORES, NODE_GB)
        .set(YarnConfiguration.NM_VMEM_CHECK_ENABLED, false)
        .set(YarnConfiguration.NM_MAX_PER_DISK_UTILIZATION_PERCENTAGE, 100)
        .build(directory);
    Files.writeString(directory.resolve("hadoop-metrics2.properties"), metricsSettings());
  }

  YarnConfiguration clientConfiguration() {
    YarnConfiguration client = new YarnConfiguration();
    client.addResource(conf);
    return client;
  }

  URI web(String path) {
    return URI.create("http://" + conf.get(YarnConfiguration.RM_WEBAPP_ADDRESS) + path);
  }

  JsonNode get(String path) throws IOException {
    return new ObjectMapper().readTree(web(path).toURL().openStream());
  }

  /** Returns when the NodeManager has registered. */
  void start() throws Exception {
    launch(ResourceManager.class, "YARN_RESOURCEMANAGER_OPTS");
    launch(NodeManager.class, "YARN_NODEMANAGER_OPTS");
    Await.until("the cluster to start", Duration.ofMinutes(2), () -> {
      requireAlive();
      try {
        return get("/ws/v1/cluster/metrics").at("/clusterMetrics/totalMB").asInt() > 0;
      } catch (IOException notYet) {
        return false;
      }
    });
  }

  synchronized void requireAlive() {
    daemons.forEach((name, process) -> {
      if (!process.isAlive()) {
        throw new IllegalStateException("the " + name + " has stopped; see " + log(name));
      }
    });
  }

  /** Nothing of the demo is worth saving, so its processes are simply killed. */
  synchronized void stop() {
    stopped = true;
    for (Process daemon : daemons.values()) {
      List<ProcessHandle> containers = daemon.descendants().toList();
      daemon.destroyForcibly().onExit().join();
      containers.forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** Takes more JVM options from the same variable as Hadoop's own scripts. */
  private synchronized void launch(Class<?> main, String optionsVariable) throws IOException {
    if (stopped) {
      return;
    }
    List<Path> first = new ArrayList<>(options.patchedJars());
    first.add(options.directory());
    List<String> arguments = new ArrayList<>(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1",
        "-Dlog.level=INFO", "-Djava.net.preferIPv4Stack=true",
        "-Djava.io.tmpdir=" + options.directory(), "-Duser.home=" + options.directory()));
    arguments.addAll(List.of(StringUtils.split(System.getenv().getOrDefault(optionsVariable, ""))));
    arguments.addAll(List.of(Daemon.class.getName(), main.getName()));
    daemons.put(main.getSimpleName(), Jvm.command(first, arguments)
        .directory(options.directory().toFile()).redirectErrorStream(true)
        .redirectOutput(log(main.getSimpleName()).toFile()).start());
  }

  private Path log(String daemon) {
    return options.directory().resolve(daemon + ".log");
  }

  private String metricsSettings() {
    // JMX caches for one period.
    String settings = "*.period=1\n";
    if (options.ganglia().isEmpty()) {
      return settings;
    }
    return settings + "resourcemanager.sink.ganglia.servers=" + options.ganglia()
        + "\nresourcemanager.sink.ganglia.class=" + (options.isStock()
            ? GangliaSink31.class.getName()
            : "org.apache.hadoop.yarn.server.resourcemanager.usage.export.QueueGangliaSink");
  }
}
