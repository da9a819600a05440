/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.server.usage.Traffic;

/** The node's bean, and one for each container. What is unavailable has no attribute. */
final class UsageBeans {
  private static final MetricsInfo NODE = Interns.info("NodeUsage", "What the node really uses");
  private static final MetricsInfo CONTAINER = Interns.info("ContainerId", "Its container");
  private static final MetricsInfo ERRORS =
      Interns.info("HookErrors", "Faults in the usage code; figures may be low unless this is 0");

  private final MetricsSystem metrics = DefaultMetricsSystem.instance();
  private final MetricsSource node;
  /** Guarded by this. */
  private final Map<ContainerMeter, String> containers = new HashMap<>();
  private volatile Map<Traffic, Float> rates = Collections.emptyMap();

  UsageBeans(HookGuard guard) {
    node = (collector, all) -> {
      MetricsRecordBuilder record =
          collector.addRecord(NODE).setContext("yarn").addCounter(ERRORS, guard.errors());
      rates.forEach((traffic, rate) ->
          record.addGauge(Interns.info(traffic.label(), traffic.help()), rate.floatValue()));
    };
    // A mini cluster has several NodeManagers in one JVM.
    metrics.unregisterSource(NODE.name());
    metrics.register(NODE.name(), NODE.description(), node);
  }

  void showNode(Map<Traffic, Float> latest) {
    rates = latest;
  }

  /** Exactly these containers have a bean from now on. */
  synchronized void showContainers(Collection<ContainerMeter> meters) {
    Set<ContainerMeter> gone = new HashSet<>(containers.keySet());
    for (ContainerMeter meter : meters) {
      if (!gone.remove(meter)) {
        String name = "ContainerUsage_" + meter.id();
        containers.put(meter, name);
        MetricsSource source = (collector, all) -> describe(meter, collector.addRecord(name));
        metrics.register(name, "What a container really uses", source);
      }
    }
    gone.forEach(meter -> metrics.unregisterSource(containers.remove(meter)));
  }

  void close() {
    showContainers(Collections.emptyList());
    if (node.equals(metrics.getSource(NODE.name()))) {
      metrics.unregisterSource(NODE.name());
    }
  }

  private static void describe(ContainerMeter meter, MetricsRecordBuilder record) {
    record.setContext("container").tag(CONTAINER, meter.id().toString());
    Consumption figures = meter.latest();
    for (Figure figure : Figure.values()) {
      MetricsInfo info = Interns.info(figure.label(), figure.help());
      if (figures.has(figure) && figure.isSum()) {
        record.addCounter(info, figures.get(figure));
      } else if (figures.has(figure)) {
        record.addGauge(info, figures.get(figure));
      }
    }
  }
}
