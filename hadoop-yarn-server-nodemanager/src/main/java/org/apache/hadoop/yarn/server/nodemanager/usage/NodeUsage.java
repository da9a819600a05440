/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.Shell;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.timelineservice.TimelineEntity;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.nodemanager.ContainerExecutor;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.usage.ContainerBeans.Audience;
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
  public static final String CONTAINERS_IN_SINKS = "yarn.nodemanager.usage.container-sinks.enabled";

  private static final Logger LOG = LoggerFactory.getLogger(NodeUsage.class);

  private final HookGuard guard = new HookGuard();
  /** Writing it publishes the fields below, which are made under the guard. */
  private volatile boolean started;
  private Kernel kernel;
  private Devices devices;
  private Context context;
  private Meters meters;
  private Reports reports;
  private NodeBean nodeBean;
  private ContainerBeans containerBeans;
  private boolean postsToTimeline;
  private boolean checksSmaps;
  /** Whether the last heartbeat, or its confirmation, met a fault of ours. */
  private volatile boolean cannotSend;
  private volatile boolean cannotConfirm;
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

  /** A bad setting stops the NodeManager's start. Any other fault leaves this idle. */
  public void start(Configuration conf, Context node) {
    SettingReader settings = new SettingReader("", conf::get);
    postsToTimeline = settings.flag(TIMELINE);
    boolean feedsSinks = settings.flag(CONTAINERS_IN_SINKS);
    if (!settings.flag(ENABLED, true) || !Shell.LINUX) {
      return;
    }
    guard.run(() -> {
      // First, so that it shows a fault in the rest.
      nodeBean = new NodeBean(guard);
      logPatchLevel();
      kernel = new Kernel(Paths.get("/"));
      devices = new Devices(kernel);
      context = node;
      meters = new Meters(new Host(kernel, Time::monotonicNow, conf), guard);
      if (conf.getBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, false)) {
        meters.keepIn(Paths.get(
            new org.apache.hadoop.fs.Path(conf.get(YarnConfiguration.NM_RECOVERY_DIR)).toUri()
                .getPath()));
      }
      reports = new Reports(meters, id -> Optional.ofNullable(node.getContainers().get(id))
          .map(container -> container.cloneAndGetContainerStatus()).orElse(null));
      boolean hasBeans = conf.getBoolean(YarnConfiguration.NM_CONTAINER_METRICS_ENABLE,
          YarnConfiguration.DEFAULT_NM_CONTAINER_METRICS_ENABLE);
      containerBeans = new ContainerBeans(
          !hasBeans ? Audience.NOBODY : feedsSinks ? Audience.JMX_AND_SINKS : Audience.JMX);
      checksSmaps = conf.getBoolean(YarnConfiguration.PROCFS_USE_SMAPS_BASED_RSS_ENABLED, false);
      started = true;
    });
  }

  public void stop() {
    if (started) {
      started = false;
      guard.run(() -> meters.close());
      guard.run(() -> containerBeans.show(Collections.emptyList()));
    }
    guard.run(() -> Optional.ofNullable(nodeBean).ifPresent(NodeBean::close));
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
    return ask(() -> ExitRecord.command(pidFile.toString()), "");
  }

  /** The containers' monitor ends a pass: its memory checks, and their kills, have come first. */
  public void pass() {
    run(() -> {
      meters.sampleAll(this::table);
      containerBeans.show(meters.all());
    });
    table = null;
  }

  /** Whether {@link #processTree} can stand in for stock's default. */
  public boolean sharesItsWalk() {
    return started && !checksSmaps;
  }

  public ResourceCalculatorProcessTree processTree(String pid) {
    return new GuardedProcessTree(pid,
        () -> new SharedProcessTree(kernel, pid, this::table), guard);
  }

  /** The node's monitor is about to report these custom resources. */
  public void addTraffic(Map<String, Float> utilization) {
    run(() -> {
      Arrays.stream(Traffic.values()).map(Traffic::key).forEach(utilization::remove);
      Map<Traffic, Float> rates = devices.rates(Time.monotonicNow());
      rates.forEach((traffic, rate) -> utilization.put(traffic.key(), rate));
      nodeBean.show(rates);
    });
  }

  public void addToRegistration(NodeStatus status) {
    run(() -> reports.addToRegistration(status));
  }

  public void addToHeartbeat(NodeStatus status) {
    cannotSend = fails(() -> reports.addToHeartbeat(status));
  }

  /** The ResourceManager has accepted the last registration or heartbeat. */
  public void confirmed() {
    cannotConfirm = fails(() -> meters.confirm(context.getContainers()::containsKey));
  }

  /**
   * Stock would forget a killed container that ended while a heartbeat was on its way. While we
   * cannot report, it may: the node would otherwise keep every container for good.
   */
  public boolean hasUnconfirmed(ContainerId id) {
    return !cannotSend && !cannotConfirm && ask(() -> {
      ContainerMeter meter = meters.get(id);
      return meter != null && !meter.latest().equals(meter.counted());
    }, false);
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

  private boolean fails(Runnable hook) {
    return !ask(() -> {
      hook.run();
      return true;
    }, false);
  }

  /** Gives the fallback while this is idle, and after a fault. */
  private <T> T ask(Supplier<T> hook, T fallback) {
    AtomicReference<T> answer = new AtomicReference<>(fallback);
    run(() -> answer.set(hook.get()));
    return answer.get();
  }

  private static void logPatchLevel() {
    try {
      LOG.info("Queue usage patch level {} on Hadoop {}", PatchLevel.read(),
          YarnVersionInfo.getVersion());
    } catch (IOException e) {
      LOG.warn("The patch level of queue usage cannot be read", e);
    }
  }

  private ProcessTable table() {
    if (table == null) {
      table = ProcessTable.read(kernel);
    }
    return table;
  }
}
