/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.util.MonotonicClock;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.Loopback;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** The page, the alerts, the dashboard and the exporter's rules, with Prometheus's own tools. */
public class PrometheusIT {
  private static final Path CONF =
      Command.ROOT.resolve("target/overlay-" + Command.VERSION + "/etc/hadoop/yarn-usage");
  private static final String METRICS = "/ws/v1/cluster/usage/metrics";
  private static final List<String> RULES =
      List.of("prometheus/alerts", "prometheus/health-alerts");

  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();
  private Process prometheus;
  private String address;

  @After
  public void stop() {
    if (prometheus != null) {
      prometheus.destroyForcibly().onExit().join();
    }
  }

  private static String fetch(URI uri) throws IOException {
    try (InputStream in = uri.toURL().openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private void startPrometheus(URI resourceManager, String exporter) throws IOException {
    Path conf = folder.newFile().toPath();
    Files.writeString(conf, Files.readString(CONF.resolve("prometheus/prometheus.yml"))
        .replace("localhost:8088", resourceManager.getAuthority())
        .replaceAll("- (\\S*alerts.yml)", "- " + CONF.resolve("prometheus") + "/$1")
        + "  - {job_name: jmx, static_configs: [{targets: ['" + exporter + "']}]}\n"
        + "global: {scrape_interval: 1s, evaluation_interval: 1s}\n");
    address = Loopback.freeAddress();
    prometheus = Command.prepare("prometheus", "--config.file=" + conf,
            "--storage.tsdb.path=" + folder.newFolder(), "--web.listen-address=" + address)
        .redirectOutput(folder.newFile()).start();
  }

  /** Waits until the query returns data, and gives its first value. */
  private String query(String expression) throws Exception {
    URI uri = URI.create("http://" + address + "/api/v1/query?query="
        + URLEncoder.encode(expression, StandardCharsets.UTF_8));
    AtomicReference<JsonNode> value = new AtomicReference<>();
    Await.until(expression, () -> {
      try {
        value.set(new ObjectMapper().readTree(fetch(uri)).at("/data/result/0/value/1"));
        return !value.get().isMissingNode();
      } catch (IOException notReady) {
        return false;
      }
    });
    return value.get().asText();
  }

  @Test
  public void alertsPassTheirCases() throws Exception {
    for (String rules : RULES) {
      Command.run("promtool", "test", "rules", CONF.resolve(rules + ".test.yml"))
          .succeeds("SUCCESS");
    }
  }

  @Test
  public void promtoolHasNothingToSayWhateverTheNames() throws Exception {
    List<String> leaves = List.of("root.r&d", "root.a\\b", "root.\u00e9{x}#");
    try (SimCluster cluster = new SimCluster(new ClusterSettings(SchedulerKind.FAIR, leaves)
        .withCustomResources("yarn.io/gpu").set(SimCluster.WEB, true), folder.getRoot().toPath(),
        new MonotonicClock())) {
      cluster.addNode(Resource.newInstance(65_536, 64));
      for (String leaf : leaves) {
        for (String user : List.of("a\"b", "CORP\\ann", "two\nlines", "x\",y=\"z")) {
          cluster.preempt(
              cluster.submit(leaf, user).run(SimApp.request(1, Resource.newInstance(1024, 1)))
              .get(0));
        }
      }
      Path page = folder.newFile().toPath();
      Files.writeString(page, fetch(cluster.web(METRICS + "?users=true")));
      assertTrue(Files.readString(page).contains("user=\"two\\nlines\""));
      assertEquals("",
          Command.run("sh", "-c", "promtool check metrics <\"$0\"", page).succeeds().output());
    }
  }

  @Test
  public void everyDashboardQueryReturnsDataAndBothRoutesAgreeWithTheDemo() throws Exception {
    String exporter = Loopback.freeAddress();
    String agent = "-javaagent:" + Path.of("jmx_prometheus_javaagent.jar").toAbsolutePath() + "="
        + exporter + ":" + CONF.resolve("prometheus/jmx-exporter.yml");
    try (RunningDemo demo = new RunningDemo(Map.of("YARN_RESOURCEMANAGER_OPTS", agent))) {
      startPrometheus(demo.web(""), exporter);
      List<String> queries = new ObjectMapper()
          .readTree(CONF.resolve("grafana/yarn-queues.json").toFile()).findValuesAsText("expr");
      assertTrue(queries.size() > 10);
      for (String expression : queries) {
        // The demo's containers share the node's network, so those figures are unavailable.
        query(expression.replace("$job", "yarn").replace("$queue", ".*")
            .replace("$__rate_interval", "1m").replace("_network_", "_disk_"));
      }
      // The rule cases use made-up series, so they would not notice a wrong name.
      for (String rules : RULES) {
        for (MatchResult name : Pattern.compile("yarn_\\w+|up\\{.*?}")
            .matcher(Files.readString(CONF.resolve(rules + ".yml"))).results().toList()) {
          query(name.group());
        }
        assertTrue(rules, fetch(URI.create("http://" + address + "/api/v1/rules"))
            .contains(rules + ".yml"));
      }

      // The demo goes on after its table, and may preempt more.
      Await.until("both routes to agree with the root's bean", () -> {
        JsonNode root = new ObjectMapper()
            .readTree(fetch(demo.web("/jmx?qry=Hadoop:service=*,name=QueueMetrics,q0=root")))
            .at("/beans/0");
        String lost = root.get("AggregateMemoryMBSecondsPreempted").asText();
        assertTrue(lost, Long.parseLong(lost) >= demo.cell("root", 1));
        return List.of(lost, lost, root.get("AggregateContainersPreempted").asText()).equals(
            List.of(query("round(sum(yarn_queue_preempted_memory_byte_seconds_total) / 2^20)"),
                query("yarn_jmx_queue_aggregate_memory_mbseconds_preempted{queue='root'}"),
                query("sum(yarn_jmx_queue_aggregate_containers_preempted{depth='2'})")));
      });
      assertEquals("0", query("yarn_jmx_usage_hook_errors_total"));
    }
  }
}
