/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;

/** The bean that says whether our own code is well. */
public final class HealthBean implements MetricsSource {
  static final MetricsInfo HOOK_ERRORS = Interns.info("HookErrors",
      "Faults in the queue usage code; figures may be low unless this is 0");
  static final MetricsInfo REPORTS_DROPPED = Interns.info("ReportsDropped",
      "Reports of nodes that were malformed, absurd, or about another node's container");
  static final MetricsInfo HISTORY_DOWN = Interns.info("HistoryStoreDown",
      "1 while history cannot be written; the log and the page give the path and the cause");
  static final MetricsInfo HISTORY_WAITING =
      Interns.info("HistoryRowsWaiting", "Rows of history that are not stored yet");

  private static final MetricsInfo RECORD = Interns.info("QueueUsage", "Queue usage's own health");

  private final UsageState state;

  public HealthBean(UsageState state) {
    this.state = state;
  }

  static int historyDown(UsageState state) {
    return state.history() != null && state.history().problem() != null ? 1 : 0;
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
    collector.addRecord(RECORD).setContext("yarn").addCounter(HOOK_ERRORS, state.guard().errors())
        .addCounter(REPORTS_DROPPED, state.consumption().dropped())
        .addGauge(HISTORY_DOWN, historyDown(state))
        .addGauge(HISTORY_WAITING, state.history() == null ? 0 : state.history().rowsWaiting());
  }
}
