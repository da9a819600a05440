/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.FileSystemBasedConfigurationProvider;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.FileSystemRMStateStore;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;

/** One description of a cluster's queues, turned into the settings of whichever scheduler. */
public final class ClusterSettings {
  public static final String HISTORY = "yarn.resourcemanager.usage.history.";

  private static final String CAPACITY = "yarn.scheduler.capacity.";
  private static final String FAIR = "yarn.scheduler.fair.";
  private static final String POLICY = "yarn.resourcemanager.monitor.capacity.preemption.";
  private static final List<String> ADDRESSES = List.of(YarnConfiguration.RM_ADDRESS,
      YarnConfiguration.RM_SCHEDULER_ADDRESS, YarnConfiguration.RM_ADMIN_ADDRESS,
      YarnConfiguration.RM_RESOURCE_TRACKER_ADDRESS, YarnConfiguration.RM_WEBAPP_ADDRESS);

  private final SchedulerKind scheduler;
  private final Map<String, String> overrides = new LinkedHashMap<>();
  private final Map<String, Set<String>> children = new LinkedHashMap<>();
  private final Map<String, String> fairElements = new HashMap<>();
  private final List<String> labels = new ArrayList<>();

  /** Siblings get equal shares, and any queue may grow to the whole cluster. */
  public ClusterSettings(SchedulerKind scheduler, List<String> leaves) {
    this.scheduler = scheduler;
    setLeaves(leaves);
  }

  public SchedulerKind scheduler() {
    return scheduler;
  }

  public void setLeaves(List<String> leaves) {
    children.clear();
    for (String leaf : leaves) {
      for (int dot = leaf.indexOf('.'); dot >= 0; dot = leaf.indexOf('.', dot + 1)) {
        children.computeIfAbsent(leaf.substring(0, dot), parent -> new LinkedHashSet<>())
            .add(StringUtils.substringBefore(leaf.substring(dot + 1), "."));
      }
    }
  }

  public ClusterSettings set(String key, Object value) {
    overrides.put(key, value.toString());
    return this;
  }

  /** Adds XML to a queue's element in the Fair Scheduler's allocation file. */
  public ClusterSettings setFair(String queue, String xml) {
    fairElements.put(queue, xml);
    return this;
  }

  public ClusterSettings withUserMetrics() {
    // Fair has no such setting: its user beans are always on.
    return set(CAPACITY + "user-metrics.enable", true);
  }

  public ClusterSettings withCustomResources(String... names) {
    return set(YarnConfiguration.RESOURCE_TYPES, String.join(",", names))
        .set(CAPACITY + "resource-calculator", DominantResourceCalculator.class.getName());
  }

  /** Every queue gets the same share of the partition as of the default one. */
  public ClusterSettings withPartition(String label) {
    labels.add(label);
    return set(YarnConfiguration.NODE_LABELS_ENABLED, true);
  }

  /** Preemption that restores the shares in one round, and kills that long after its warning. */
  public ClusterSettings withPreemption(Duration warning) {
    return set(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, scheduler == SchedulerKind.CAPACITY)
        .set(POLICY + "monitoring_interval", 200)
        .set(POLICY + "max_wait_before_kill", warning.toMillis())
        .set(POLICY + "total_preemption_per_round", 1)
        .set(POLICY + "natural_termination_factor", 1)
        .set(POLICY + "max_ignored_over_capacity", 0)
        .set(FAIR + "preemption", true)
        .set(FAIR + "update-interval-ms", 100)
        .set(FAIR + "waitTimeBeforeKill", warning.toMillis());
  }

  /** Keeps applications in files, through a restart or a failover. */
  public ClusterSettings withRecovery() {
    return set(YarnConfiguration.RECOVERY_ENABLED, true)
        .set(YarnConfiguration.RM_STORE, FileSystemRMStateStore.class.getName())
        .set(YarnConfiguration.RM_WORK_PRESERVING_RECOVERY_SCHEDULING_WAIT_MS, 0);
  }

  /** One of an HA pair, which an administrator makes active or standby. */
  public ClusterSettings withFailover() {
    for (String key : ADDRESSES) {
      set(key + ".rm2", Loopback.HOST + ":1");
    }
    return withRecovery().set(YarnConfiguration.RM_HA_ENABLED, true)
        .set(YarnConfiguration.AUTO_FAILOVER_ENABLED, false)
        .set(YarnConfiguration.RM_HA_IDS, "rm1,rm2").set(YarnConfiguration.RM_HA_ID, "rm1");
  }

  /** The settings without Hadoop's defaults, on free ports. All files go into the directory. */
  public Configuration build(Path directory) throws IOException {
    Configuration conf = new Configuration(false);
    conf.set("hadoop.tmp.dir", directory.toString());
    conf.set(HISTORY + "directory", directory.resolve("history").toUri().toString());
    conf.set(YarnConfiguration.FS_RM_STATE_STORE_URI, directory.resolve("state").toUri() + "");
    conf.set(YarnConfiguration.FS_NODE_LABELS_STORE_ROOT_DIR,
        directory.resolve("labels").toUri() + "");
    conf.set(YarnConfiguration.FS_NODE_ATTRIBUTE_STORE_ROOT_DIR,
        directory.resolve("attributes").toUri() + "");
    for (String key : ADDRESSES) {
      String address = Loopback.freeAddress();
      conf.set(key, address);
      conf.set(key + ".rm1", address);
    }
    conf.set(YarnConfiguration.RM_SCHEDULER, scheduler.className());
    conf.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, 8);
    // Where the ResourceManager reads its settings again when it becomes active.
    conf.set(YarnConfiguration.RM_CONFIGURATION_PROVIDER_CLASS,
        FileSystemBasedConfigurationProvider.class.getName());
    conf.set(YarnConfiguration.FS_BASED_RM_CONF_STORE, directory.toUri().toString());
    writeQueues(conf, directory);
    return conf;
  }

  /** Writes the queues as they are now, for a start or a refresh. */
  public void writeQueues(Configuration conf, Path directory) throws IOException {
    if (scheduler == SchedulerKind.FAIR) {
      Path file = directory.resolve("fair-scheduler.xml");
      Files.writeString(file, "<allocations><queueMaxAMShareDefault>-1</queueMaxAMShareDefault>"
          + "<defaultFairSharePreemptionTimeout>0</defaultFairSharePreemptionTimeout>"
          + "<defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>"
          + fairQueue("root") + "</allocations>");
      conf.set(FAIR + "allocation.file", file.toString());
      conf.setBoolean(FAIR + "assignmultiple", true);
      conf.setBoolean(FAIR + "dynamic.max.assign", false);
    } else if (scheduler == SchedulerKind.CAPACITY) {
      conf.setFloat(CAPACITY + "maximum-am-resource-percent", 1);
      conf.setInt(CAPACITY + "maximum-applications", 1_000_000);
      conf.setInt(CAPACITY + "per-node-heartbeat.maximum-offswitch-assignments", 100);
      capacityQueue(conf, "root", 100);
    }
    overrides.forEach(conf::set);
    try (Writer out = Files.newBufferedWriter(directory.resolve("yarn-site.xml"))) {
      conf.writeXml(out);
    }
  }

  private void capacityQueue(Configuration conf, String path, double percent) {
    conf.setDouble(CAPACITY + path + ".capacity", percent);
    labels.forEach(label ->
        conf.setDouble(CAPACITY + path + ".accessible-node-labels." + label
            + ".capacity", percent));
    Set<String> below = children.get(path);
    if (below == null) {
      conf.setInt(CAPACITY + path + ".user-limit-factor", 100_000);
    } else {
      conf.set(CAPACITY + path + ".queues", String.join(",", below));
      below.forEach(child -> capacityQueue(conf, path + "." + child, 100.0 / below.size()));
    }
  }

  private String fairQueue(String path) {
    String name = StringEscapeUtils.escapeXml10(path.substring(path.lastIndexOf('.') + 1));
    return "<queue name=\"" + name + "\">" + fairElements.getOrDefault(path, "")
        + children.getOrDefault(path, Set.of()).stream().map(child -> fairQueue(path + "." + child))
            .collect(Collectors.joining())
        + "</queue>";
  }
}
