/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.util.Collections;
import java.util.Map;

import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.server.usage.Traffic;

/** The node's own bean. What is unavailable has no attribute. */
final class NodeBean {
  private static final MetricsInfo NODE = Interns.info("NodeUsage", "What the node really uses");
  private static final MetricsInfo ERRORS =
      Interns.info("HookErrors", "Faults in the usage code; figures may be low unless this is 0");

  private final MetricsSystem metrics = DefaultMetricsSystem.instance();
  private final MetricsSource node;
  private volatile Map<Traffic, Float> rates = Collections.emptyMap();

  NodeBean(HookGuard guard) {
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

  void show(Map<Traffic, Float> latest) {
    rates = latest;
  }

  void close() {
    if (node.equals(metrics.getSource(NODE.name()))) {
      metrics.unregisterSource(NODE.name());
    }
  }
}
