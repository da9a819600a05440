/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.filter.GlobFilter;
import org.apache.hadoop.metrics2.filter.RegexFilter;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.metrics2.sink.ganglia.GangliaSink31;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageSettings;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.QueueGangliaSink;
import org.apache.hadoop.yarn.util.resource.Resources;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** Our sink and stock's, from a real ResourceManager into a real gmond and gmetad. */
public class GangliaIT {
  private static final String OURS = QueueGangliaSink.class.getName();
  private static final String STOCK = GangliaSink31.class.getName();
  private static final String ETL = "root.batch.etl";
  private static final String LOST = "AggregateMemoryMBSecondsPreempted";
  private static final Resource SIZE = Resource.newInstance(1024, 1);

  @Rule
  public final Ganglia ganglia = new Ganglia();
  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();
  private final AtomicLong now = new AtomicLong();
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final ClusterSettings settings =
      new ClusterSettings(SchedulerKind.CAPACITY, List.of(ETL, "root.prod")).withUserMetrics();
  private SimCluster cluster;
  private SimNode node;

  private static String series(String queue, String metric) {
    return "yarn.QueueMetrics.Queue=" + queue + "." + metric;
  }

  private void start(String sink, String... options) throws Exception {
    start(Stream.concat(Stream.of("class=" + sink, "servers=" + ganglia.address()),
        Stream.of(options)).map(line -> "resourcemanager.sink.ganglia." + line).toList());
  }

  private void start(List<String> lines) throws Exception {
    Path conf = folder.newFolder().toPath();
    Files.write(conf.resolve("hadoop-metrics2.properties"), lines);
    Thread.currentThread()
        .setContextClassLoader(new URLClassLoader(new URL[] {conf.toUri().toURL()}, loader));
    cluster = new SimCluster(settings, folder.newFolder().toPath(), now::get);
    node = cluster.addNode(Resources.multiply(SIZE, 64));
  }

  @After
  public void stop() {
    Thread.currentThread().setContextClassLoader(loader);
    if (cluster != null) {
      cluster.close();
    }
  }

  private void lose(String queue, String user, int seconds) throws Exception {
    Container container = cluster.submit(queue, user).run(SimApp.request(1, SIZE)).get(0);
    now.addAndGet(seconds * 1000L);
    cluster.preempt(container);
  }

  private void awaitStored(String name, double value) throws Exception {
    Await.until(name + " to store " + value, () -> {
      List<Double> stored = ganglia.stored(name);
      return !stored.isEmpty() && stored.get(stored.size() - 1) == value;
    });
  }

  @Test
  public void classAndServersAloneGiveEachQueueItsSeries() throws Exception {
    start(OURS);
    lose(ETL, "ann", 3);
    lose("root.prod", "bob", 20_001);
    ganglia.awaitValue(series(ETL, LOST), 3072);
    // A float could not hold this.
    ganglia.awaitValue(series("root", LOST), 20_484_096);
    ganglia.awaitValue(series(ETL, LOST + "PerSecond"), 0);
    ganglia.awaitValue("yarn.ClusterMetrics.NumActiveNMs", 1);
    Map<String, Element> metrics = ganglia.metrics();
    Element lost = metrics.get(series(ETL, LOST));
    assertEquals(List.of("MB-seconds", "double", "both", "540"),
        Stream.of("UNITS", "TYPE", "SLOPE", "DMAX").map(lost::getAttribute).toList());
    assertEquals("MB", metrics.get(series(ETL, "AllocatedMB")).getAttribute("UNITS"));
    assertEquals("one for each RPC server", 4, metrics.keySet().stream()
        .filter(name -> name.matches("rpc.rpc.port=\\d+.ReceivedBytes")).count());
    assertEquals(List.of(), metrics.keySet().stream()
        .filter(name -> name.contains("User=") || name.contains("Partition=")).toList());
  }

  private static List<String> settingsIn(String file) throws Exception {
    return Files.readAllLines(Command.ROOT.resolve(file)).stream()
        .filter(line -> line.matches("resourcemanager\\.sink\\.\\S+=\\S+")).toList();
  }

  @Test
  public void theManualsTwoLinesWorkInAFileThatHasStocksSink() throws Exception {
    List<String> manual = settingsIn("docs/ganglia.md").stream()
        .map(line -> line.replace("gmond.example.org", "localhost")).toList();
    assertEquals(settingsIn("dev-support/conf/ganglia/hadoop-metrics2.properties"), manual);
    start(Stream.concat(
        Stream.of("*.period=1", "resourcemanager.sink.ganglia.class=" + STOCK,
            "resourcemanager.sink.ganglia.servers=" + ganglia.address()),
        manual.stream().map(line -> line.replace("localhost:8649", ganglia.address()))).toList());
    lose(ETL, "ann", 3);
    ganglia.awaitValue(series(ETL, LOST), 3072);
  }

  @Test
  public void aRestartedGmondHasEverySeriesAfterARefresh() throws Exception {
    start(OURS, "period=1", "refresh=5s");
    lose(ETL, "ann", 3);
    ganglia.awaitValue(series(ETL, LOST), 3072);
    Map<String, Element> metrics = ganglia.metrics();
    ganglia.restartGmond();
    Await.until("every series again", () ->
        ganglia.metrics().keySet().containsAll(metrics.keySet()));
    ganglia.awaitValue(series(ETL, LOST), 3072);
  }

  @Test
  public void rrdFollowsJmxAcrossARestartWithNoSpike() throws Exception {
    ganglia.startGmetad();
    start(OURS, "period=1", "users=true");
    String odd = "yarn.QueueMetrics.Queue=root.User=r%26d%2F%22x." + LOST;
    ganglia.awaitValue(series(ETL, LOST), 0);
    lose(ETL, "ann", 5);
    DefaultMetricsSystem.instance()
        .register("odd", "", (MetricsSource) (collector, all) -> collector
        .addRecord("QueueMetrics").setContext("yarn").tag(Interns.info("Queue", ""), "root")
        .tag(Interns.info("User", ""), "r&d/\"x").addCounter(Interns.info(LOST, ""), 7L));
    awaitStored(series(ETL, LOST), 5120);
    awaitStored(odd, 7);
    Await.until("a stored rate", () ->
        ganglia.stored(series(ETL, LOST + "PerSecond")).stream().anyMatch(rate -> rate > 0));

    cluster.restart();
    lose(ETL, "ann", 1);
    awaitStored(series(ETL, LOST), 1024);
    // A wrap-around would store hundreds of millions. A true rate is some 5,000.
    for (String name : List.of(series(ETL, LOST), series(ETL, LOST + "PerSecond"))) {
      List<Double> stored = ganglia.stored(name);
      assertTrue(name + stored, stored.stream().allMatch(value -> value >= 0 && value <= 60_000));
    }
  }

  @Test
  public void noPacketOfManySeriesIsDroppedAndOddNamesStayDistinct() throws Exception {
    List<String> leaves = List.of("root.r&d", "root.r_d", "root.R&D", "root.r%26d", "root.a<b");
    List<String> escaped =
        List.of("root.r%26d", "root.r_d", "root.R%26D", "root.r%2526d", "root.a%3Cb");
    settings.setLeaves(leaves);
    start(OURS, "period=1", "users=true", "partitions=true");
    for (int i = 0; i < leaves.size(); i++) {
      for (int user = 0; user < 5; user++) {
        lose(leaves.get(i), "u&" + user, i + 1);
      }
    }
    for (int i = 0; i < leaves.size(); i++) {
      ganglia.awaitValue(series(escaped.get(i), LOST), 5 * 1024 * (i + 1));
      ganglia.awaitValue("yarn.PartitionQueueMetrics.Partition=.Queue=" + escaped.get(i)
          + ".User=u%264." + LOST, 1024 * (i + 1));
    }
    Await.until("thousands of series", () -> ganglia.metrics().size() > 4000);
    assertEquals(0, ganglia.drops());
  }

  @Test
  public void deletedQueueExpires() throws Exception {
    settings.set("yarn.scheduler.capacity.root.prod.state", "STOPPED")
        .set(UsageSettings.KEEP_DELETED_QUEUES, "1s");
    start(OURS, "period=1", "refresh=1s");
    ganglia.awaitValue(series("root.prod", LOST), 0);
    cluster.refreshQueues(List.of(ETL));
    // gmond clears expired series out only now and then.
    Await.until("the expiry", Duration.ofSeconds(150), () -> {
      now.addAndGet(1000);
      return ganglia.metrics().keySet().stream().noneMatch(name -> name.contains("root.prod"));
    });
    assertTrue(ganglia.metrics().containsKey(series(ETL, LOST)));
  }

  @Test
  public void everyGraphOfTheSampleViewHasItsSeries() throws Exception {
    start(OURS, "period=1");
    node.reportUsage("1,rs,74,74,5hj4,dw,rs,rs,,");
    lose(ETL, "ann", 1);
    String view = Files.readString(
        Command.ROOT.resolve("dev-support/conf/ganglia/view_yarn_queue.json"));
    List<String> patterns = new ObjectMapper().readTree(view.replace("root.default", ETL))
        .findValues("metric_regex").stream()
        .flatMap(graph -> graph.findValuesAsText("regex").stream()).toList();
    assertFalse(patterns.isEmpty());
    for (String pattern : patterns) {
      Await.until(pattern,
          () -> ganglia.metrics().keySet().stream().anyMatch(name -> name.matches(pattern)));
    }
  }

  @Test
  public void stockSinkCarriesOurValuesWhenToldToNameQueues() throws Exception {
    start(STOCK, "period=1", "tagsForPrefix.yarn=Queue,User,Partition",
        "metric.filter.class=" + RegexFilter.class.getName(),
        "metric.filter.include=.*(Preempted|Ms)");
    lose(ETL, "ann", 3);
    ganglia.awaitValue(series(ETL, LOST), 3072);
    ganglia.awaitValue(series(ETL, "AppAttemptFirstContainerAllocationDelayMaxMs"), 0);
  }

  @Test
  public void stockSinkSharesNamesWrapsAtARestartAndBreaksOnOddNames() throws Exception {
    ganglia.startGmetad();
    String filter = "metric.filter.class=" + GlobFilter.class.getName();
    settings.setLeaves(List.of("root.r&d"));
    start(STOCK, "period=1", filter, "metric.filter.include=" + LOST, "context=yarn");
    lose("root.r&d", "ann", 3);
    String shared = "yarn.QueueMetrics." + LOST;
    ganglia.awaitValue(shared, 3072);
    assertEquals(List.of("", "float", "0"), Stream.of("UNITS", "TYPE", "DMAX")
        .map(ganglia.metrics().get(shared)::getAttribute).toList());
    awaitStored(shared, 0);
    cluster.restart();
    Await.until("the spike", () -> ganglia.stored(shared).stream().anyMatch(rate -> rate > 1e6));

    stop();
    start(STOCK, "period=1", filter, "metric.filter.include=" + LOST, "tagsForPrefix.yarn=Queue");
    assertThrows(SAXException.class, () -> Await.until("bad XML", () -> ganglia.metrics() == null));
  }

  @Test
  public void gmondHoldsTheDemosFigures() throws Exception {
    try (RunningDemo demo = new RunningDemo("--ganglia", ganglia.address())) {
      assertTrue(demo.cell(ETL, 1) > 0);
      ganglia.awaitValue(series(ETL, LOST), demo.cell(ETL, 1));
      ganglia.awaitValue(series("root.prod", "AppAttemptFirstContainerAllocationDelayAvgTime"),
          demo.cell("root.prod", 4));
      assertEquals("MB",
          ganglia.metrics().get("jvm.JvmMetrics.MemHeapUsedM").getAttribute("UNITS"));
    }
  }
}
