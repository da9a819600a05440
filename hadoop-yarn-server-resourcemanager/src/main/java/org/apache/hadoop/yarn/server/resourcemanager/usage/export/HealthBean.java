/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.util.function.LongSupplier;

import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.Interns;

/** The bean that says whether our own code is well. */
public final class HealthBean implements MetricsSource {
  static final MetricsInfo HOOK_ERRORS = Interns.info("HookErrors",
      "Faults in the queue usage code; figures may be low unless this is 0");

  private static final MetricsInfo RECORD = Interns.info("QueueUsage", "Queue usage's own health");

  private final LongSupplier hookErrors;

  public HealthBean(LongSupplier hookErrors) {
    this.hookErrors = hookErrors;
  }

  public void register() {
    MetricsSystem metrics = DefaultMetricsSystem.instance();
    // A mini cluster has several ResourceManagers in one JVM.
    metrics.unregisterSource(RECORD.name());
    metrics.register(RECORD.name(), RECORD.description(), this);
  }

  public void unregister() {
    MetricsSystem metrics = DefaultMetricsSystem.instance();
    if (equals(metrics.getSource(RECORD.name()))) {
      metrics.unregisterSource(RECORD.name());
    }
  }

  @Override
  public void getMetrics(MetricsCollector collector, boolean all) {
    collector.addRecord(RECORD).setContext("yarn").addCounter(HOOK_ERRORS, hookErrors.getAsLong());
  }
}
