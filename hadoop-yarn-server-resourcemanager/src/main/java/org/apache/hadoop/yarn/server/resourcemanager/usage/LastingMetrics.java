/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.metrics2.MetricsSink;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Handover;
import org.apache.hadoop.yarn.webapp.WebApp;

/**
 * Carries over a failover what registers with metrics2 only once in a process. Leaving the active
 * state shuts the metrics system down, after which stock's {@code /prom} would serve its last
 * values for ever. It also keeps the history that is not stored yet. Used only by the thread that
 * changes the ResourceManager's state.
 */
public final class LastingMetrics {
  private static final List<String> SINGLETONS = ImmutableList.of(
      "FSOpDurations", "ZKRMStateStoreOpDurations", "OpportunisticSchedulerMetrics");

  private final Map<String, MetricsSource> sources = new HashMap<>();
  private final Handover history = new Handover();
  private final Supplier<WebApp> webApp;
  private MetricsSink prometheus;

  public LastingMetrics(Supplier<WebApp> webApp) {
    this.webApp = webApp;
  }

  Handover history() {
    return history;
  }

  void save(RMContext context) {
    List<String> names = new ArrayList<>(SINGLETONS);
    Server admin = context.getRMAdminService().getServer();
    if (admin != null) {
      names.add("RpcActivityForPort" + admin.getPort());
      names.add("RpcDetailedActivityForPort" + admin.getPort());
    }
    WebApp web = webApp.get();
    if (web != null && web.httpServer().isAlive()) {
      names.add("HttpServer2-" + web.port());
      prometheus = (MetricsSink) web.httpServer().getWebAppContext().getServletContext()
          .getAttribute("PROMETHEUS_SINK");
    }
    for (String name : names) {
      MetricsSource source = DefaultMetricsSystem.instance().getSource(name);
      if (source != null) {
        sources.put(name, source);
      }
    }
  }

  void restore() {
    MetricsSystem metrics = DefaultMetricsSystem.instance();
    sources.forEach((name, source) -> {
      // In a mini cluster, other daemons keep the metrics system up.
      if (metrics.getSource(name) == null) {
        metrics.register(name, name, source);
      }
    });
    sources.clear();
    if (prometheus != null) {
      metrics.register("prometheus", "Stock Hadoop's Prometheus page", prometheus);
    }
  }
}
