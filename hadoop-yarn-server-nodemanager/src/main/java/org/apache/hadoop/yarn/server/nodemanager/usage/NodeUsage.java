/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.Shell;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.timelineservice.TimelineEntity;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.nodemanager.ContainerExecutor;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.Devices;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ExitRecord;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.Kernel;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ProcessTable;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.SharedProcessTree;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.server.usage.PatchLevel;
import org.apache.hadoop.yarn.server.usage.SettingReader;
import org.apache.hadoop.yarn.server.usage.Traffic;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The way in for every patch of the NodeManager. Its hooks never throw, and do nothing until the
 * containers' monitor has started it. The executor owns it, because all the callers know that one.
 */
public final class NodeUsage {
  public static final String ENABLED = "yarn.nodemanager.usage.enabled";
  public static final String TIMELINE = "yarn.nodemanager.usage.timeline.enabled";

  private static final Logger LOG = LoggerFactory.getLogger(NodeUsage.class);

  private final HookGuard guard = new HookGuard();
  private final Kernel kernel = new Kernel(Paths.get("/"));
  private final Devices devices = new Devices(kernel);
  /** Writing it publishes the fields below. */
  private volatile boolean started;
  private Context context;
  private Meters meters;
  private Reports reports;
  private UsageBeans beans;
  private boolean showsContainers;
  private boolean postsToTimeline;
  private boolean checksSmaps;
  /** This pass's walk of /proc, once someone has needed it. For the monitor's thread. */
  private ProcessTable table;

  /** An idle one if the executor is null or a mock. */
  public static NodeUsage of(ContainerExecutor executor) {
    NodeUsage usage = executor == null ? null : executor.getUsage();
    return usage == null ? new NodeUsage() : usage;
  }

  public static NodeUsage of(Context context) {
    return of(context == null ? null : context.getContainerExecutor());
  }

  /** A bad setting stops the NodeManager's start. */
  public void start(Configuration conf, Context node) throws IOException {
    SettingReader settings = new SettingReader("", conf::get);
    postsToTimeline = settings.flag(TIMELINE);
    if (!settings.flag(ENABLED, true) || !Shell.LINUX) {
      return;
    }
    LOG.info("Queue usage patch level {} on Hadoop {}", PatchLevel.read(),
        YarnVersionInfo.getVersion());
    guard.run(() -> {
      context = node;
      meters = new Meters(new Host(kernel, Time::monotonicNow, conf), guard);
      if (conf.getBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, false)) {
        meters.keepIn(Paths.get(
            new org.apache.hadoop.fs.Path(conf.get(YarnConfiguration.NM_RECOVERY_DIR)).toUri()
                .getPath()));
      }
      reports = new Reports(meters, id -> Optional.ofNullable(node.getContainers().get(id))
          .map(container -> container.cloneAndGetContainerStatus()).orElse(null));
      beans = new UsageBeans(guard);
      showsContainers = conf.getBoolean(YarnConfiguration.NM_CONTAINER_METRICS_ENABLE,
          YarnConfiguration.DEFAULT_NM_CONTAINER_METRICS_ENABLE);
      checksSmaps = conf.getBoolean(YarnConfiguration.PROCFS_USE_SMAPS_BASED_RSS_ENABLED, false);
      started = true;
    });
  }

  public void stop() {
    run(() -> {
      started = false;
      beans.close();
      meters.close();
    });
  }

  public void launched(ContainerId id, org.apache.hadoop.fs.Path pidFile) {
    run(() -> meters.launched(id, pidFile.toString()));
  }

  /** The container has ended or is about to be killed, and its cgroups are still there. */
  public void ending(ContainerId id) {
    run(() -> meters.sampleLast(id));
  }

  /** The line that the launching shell runs after its container; empty if we do not measure. */
  public String exitCommand(org.apache.hadoop.fs.Path pidFile) {
    return started ? ExitRecord.command(pidFile.toString()) : "";
  }

  /** The containers' monitor begins a pass. */
  public void pass() {
    table = null;
    run(() -> {
      meters.sampleAll(this::table);
      if (showsContainers) {
        beans.showContainers(meters.all());
      }
    });
  }

  /** Whether {@link #processTree} can stand in for stock's default. */
  public boolean sharesItsWalk() {
    return started && !checksSmaps;
  }

  public ResourceCalculatorProcessTree processTree(String pid) {
    return new SharedProcessTree(pid, this::table);
  }

  /** The node's monitor is about to report these custom resources. */
  public void addTraffic(Map<String, Float> utilization) {
    run(() -> {
      Arrays.stream(Traffic.values()).map(Traffic::key).forEach(utilization::remove);
      Map<Traffic, Float> rates = devices.rates(Time.monotonicNow());
      rates.forEach((traffic, rate) -> utilization.put(traffic.key(), rate));
      beans.showNode(rates);
    });
  }

  public void addToRegistration(NodeStatus status) {
    run(() -> reports.addToRegistration(status));
  }

  public void addToHeartbeat(NodeStatus status) {
    run(() -> reports.addToHeartbeat(status));
  }

  /** The ResourceManager has accepted the last registration or heartbeat. */
  public void confirmed() {
    run(() -> meters.confirm(context.getContainers()::containsKey));
  }

  /** Stock would forget a killed container that ended while a heartbeat was on its way. */
  public boolean hasUnconfirmed(ContainerId id) {
    ContainerMeter meter = started ? meters.get(id) : null;
    return meter != null && !meter.latest().equals(meter.counted());
  }

  public void addToTimeline(TimelineEntity entity, ContainerId id) {
    if (started && postsToTimeline) {
      guard.run(() -> Optional.ofNullable(meters.get(id))
          .ifPresent(meter -> TimelineMetrics.add(entity, meter.latest())));
    }
  }

  private void run(Runnable hook) {
    if (started) {
      guard.run(hook);
    }
  }

  private ProcessTable table() {
    if (table == null) {
      table = ProcessTable.read(kernel);
    }
    return table;
  }
}
