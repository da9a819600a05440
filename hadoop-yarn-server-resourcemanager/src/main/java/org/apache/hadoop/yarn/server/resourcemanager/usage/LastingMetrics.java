/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.metrics2.MetricsSink;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Archive;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.ClusterMarks;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.apache.hadoop.yarn.webapp.WebApp;

/**
 * Carries over a failover what registers with metrics2 only once in a process. Leaving the active
 * state shuts the metrics system down, after which stock's {@code /prom} would serve its last
 * values for ever. It also keeps the archive of history. Used only by the thread that
 * changes the ResourceManager's state.
 */
public final class LastingMetrics {
  private static final List<String> SINGLETONS = ImmutableList.of(
      "FSOpDurations", "ZKRMStateStoreOpDurations", "OpportunisticSchedulerMetrics");

  private final Map<String, MetricsSource> sources = new HashMap<>();
  private final Supplier<WebApp> webApp;
  private MetricsSink prometheus;
  private Archive archive;
  /** Zero until the first active term. */
  private volatile long clusterTimestamp;

  public LastingMetrics(Supplier<WebApp> webApp) {
    this.webApp = webApp;
  }

  /** The process's one archive, which is closed when the ResourceManager has stopped. */
  Archive archive(RMContext context, Configuration conf, HistorySettings settings) {
    if (archive == null) {
      ResourceManager rm = context.getResourceManager();
      archive = Archive.untilStopOf(rm, conf, settings, () -> marksOf(rm.getRMContext(), conf));
    }
    return archive;
  }

  void noteActive() {
    clusterTimestamp = ResourceManager.getClusterTimeStamp();
  }

  private ClusterMarks marksOf(RMContext context, Configuration conf) {
    return ClusterMarks.of(conf, LongStream.concat(LongStream.of(clusterTimestamp),
        context.getRMApps().keySet().stream().mapToLong(ApplicationId::getClusterTimestamp)),
        context.getRMNodes().keySet().stream().map(NodeId::getHost));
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
