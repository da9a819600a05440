/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

import org.apache.hadoop.metrics2.sink.ganglia.GangliaSink31;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.Jvm;
import yarn.usage.cluster.RealCluster;
import yarn.usage.cluster.SchedulerKind;

/**
 * What the demo script passes on, after it has checked the user's arguments.
 *
 * @param patchedJars none for stock Hadoop
 * @param ganglia a gmond's address, or empty
 */
record DemoOptions(SchedulerKind scheduler, List<Path> patchedJars, boolean keep, String ganglia,
    Path directory) {
  static DemoOptions fromSystemProperties() {
    String jars = System.getProperty("demo.jars", "");
    return new DemoOptions(
        SchedulerKind.valueOf(System.getProperty("demo.scheduler").toUpperCase(Locale.ROOT)),
        jars.isEmpty() ? List.of() : Jvm.jarsIn(Path.of(jars)), Boolean.getBoolean("demo.keep"),
        System.getProperty("demo.ganglia", ""), Path.of(System.getProperty("demo.directory")));
  }

  boolean isStock() {
    return patchedJars.isEmpty();
  }

  /** A cluster with those queues that is quick to preempt, to measure and to record. */
  RealCluster cluster(List<String> leaves) throws IOException {
    RealCluster cluster = new RealCluster(new ClusterSettings(scheduler, leaves)
        .withUserMetrics()
        .withPreemption(Duration.ofSeconds(1))
        .set(YarnConfiguration.NM_RESOURCE_MON_INTERVAL_MS, 500)
        .set(ClusterSettings.HISTORY + "flush-interval", "5s")
        .set(ClusterSettings.HISTORY + "fine-step", "5s")
        .set("yarn.resourcemanager.usage.price.memory-gb-hour", "0.40")
        .set("yarn.resourcemanager.usage.price.vcore-hour", "1.20"), directory, Jvm.ownClassPath());
    if (!ganglia.isEmpty()) {
      Files.write(cluster.metricsSettings(), List.of(
          "resourcemanager.sink.ganglia.servers=" + ganglia,
          "resourcemanager.sink.ganglia.class=" + (isStock() ? GangliaSink31.class.getName()
              : "org.apache.hadoop.yarn.server.resourcemanager.usage.export.QueueGangliaSink")),
          StandardOpenOption.APPEND);
    }
    return cluster;
  }
}
