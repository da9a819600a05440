/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static yarn.usage.sim.SimApp.request;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceUtilization;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.ConsumptionBook;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.LatestConsumption;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.apache.hadoop.yarn.server.usage.StatusAttribute;
import org.apache.hadoop.yarn.server.usage.Traffic;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** What simulated nodes report, as a real ResourceManager charges and shows it. */
public class NodeReportsTest {
  private static final String CPU = "AggregateCpuSecondsUsed";
  private static final String MEMORY = "AggregateMemoryMBSecondsUsed";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  /** What the node says of each container, and what it says was counted before. */
  private final Map<ContainerId, Consumption> figures = new HashMap<>();
  private final Map<ContainerId, Consumption> counted = new HashMap<>();
  private SimCluster cluster;
  private SimNode node;

  /** So many seconds at 256 MB, half a core and 1,000 bytes written a second. */
  private static Consumption after(long seconds) {
    return Consumption.NONE.with(Figure.MEASURED_MS, seconds * 1000).with(Figure.MEMORY_MB, 256)
        .with(Figure.PEAK_MEMORY_MB, 900).with(Figure.MEMORY_MB_MS, 256_000 * seconds)
        .with(Figure.CPU_MS, 500 * seconds).with(Figure.DISK_READ_BYTES, 0)
        .with(Figure.DISK_WRITE_BYTES, 1000 * seconds);
  }

  private void start(ClusterSettings settings) throws Exception {
    cluster = rule.start(settings);
    node = cluster.addNode(gb(8));
    node.reportThrough(status -> status.setContainersStatuses(status.getContainersStatuses()
        .stream().map(one -> add(StatusAttribute.USAGE_COUNTED, counted,
            add(StatusAttribute.USAGE, figures, one))).collect(Collectors.toList())));
  }

  private static ContainerStatus add(StatusAttribute attribute, Map<ContainerId, Consumption> all,
      ContainerStatus status) {
    Consumption known = all.get(status.getContainerId());
    return known == null ? status : attribute.addTo(status, known);
  }

  private void report(Container container, Consumption latest) throws Exception {
    figures.put(container.getId(), latest);
    node.heartbeat();
  }

  @Test
  public void efficiencyCountsOnlyContainersThatReported() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR));
    List<Container> containers = cluster.submit(ETL, USER).run(request(4, gb(1)));
    rule.advance(10_000);
    assertFalse(queue(ETL).attributes().contains(MEMORY));
    report(containers.get(0), after(10));

    for (String path : List.of(ETL, "root.batch", "root")) {
      queue(path).assertHas(MEMORY, 2560);
      queue(path).assertHas(CPU, 5);
      queue(path).assertHas("AggregateDiskReadBytes", 0);
      queue(path).assertHas("AggregateDiskWriteBytes", 10_000);
      assertEquals(0.25, queue(path).number("MemoryEfficiency"));
      assertEquals(0.5, queue(path).number("CpuEfficiency"));
      assertEquals(0.25, queue(path).number("CpuCoverage"));
      assertFalse(queue(path).attributes().contains("AggregateNetworkReadBytes"));
    }
    Page page = Page.of(cluster);
    page.assertSum(2560.0 * (1 << 20), "used_memory_byte_seconds_total");
    page.assertSum(10, "measured_vcore_seconds_total");
    page.assertSum(40, "allocated_vcore_seconds_total");
    assertEquals(List.of(), page.values("network_read_bytes_total"));
  }

  @Test
  public void lostRepeatedAndStaleReportsChangeNoTotal() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    SimApp app = cluster.submit(ETL, USER);
    Container container = app.run(request(1, gb(1))).get(0);
    Random random = new Random(5);
    long highest = 0;
    for (int step = 1; step <= 100; step++) {
      rule.advance(2000);
      if (random.nextInt(3) == 0) {
        node.loseAnswer();
      }
      long seconds = 2L * Math.max(0, step - random.nextInt(4));
      highest = Math.max(highest, seconds);
      report(container, after(seconds));
      queue(ETL).assertHas(CPU, highest / 2);
    }
    app.moveTo(PROD);
    report(container, after(highest + 8));
    queue(ETL).assertHas(CPU, highest / 2);
    queue(PROD).assertHas(CPU, 4);
    Bean.health().assertHas("ReportsDropped", 0);
  }

  @Test
  public void aKilledContainersLastSampleArrivesAndItsMasterGetsTheLatest() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    SimApp app = cluster.submit(ETL, USER);
    List<Container> containers = app.run(request(2, gb(1)));
    rule.advance(10_000);
    report(containers.get(0), after(6));
    cluster.preempt(containers.get(0));
    ContainerStatus told =
        app.allocate(AllocateRequest.newBuilder()).getCompletedContainersStatuses().get(0);
    assertEquals(ContainerExitStatus.PREEMPTED, told.getExitStatus());
    assertEquals(3000, StatusAttribute.USAGE.in(told).orElseThrow().get(Figure.CPU_MS));

    app.kill();
    figures.put(containers.get(1).getId(), after(4));
    report(containers.get(0), after(10));
    queue(ETL).assertHas(CPU, 7);
    Bean.health().assertHas("ReportsDropped", 0);
  }

  @Test
  public void aNewResourceManagerChargesOnlyWhatTheOldOneHadNot() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY).withRecovery().set(SimCluster.WEB, true));
    Container container = cluster.submit(ETL, USER).run(request(1, gb(1))).get(0);
    rule.advance(10_000);
    report(container, after(10));
    counted.put(container.getId(), after(10));
    figures.put(container.getId(), after(30));
    cluster.restart(() -> rule.advance(20_000));
    node.heartbeat();

    queue(ETL).assertHas(CPU, 10);
    Web web = new Web(cluster);
    Await.until("the store", () -> web.history("", "cpuSecondsUsed", "diskWriteBytes")
        .contains(ETL + " 15.0 30000"));
    assertEquals(15, web.json(Web.USAGE + "/applications").findValue("cpuSecondsUsed").asInt());
  }

  @Test
  public void malformedAbsurdAndForeignReportsAreDroppedAndCounted() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    Container container = cluster.submit(ETL, USER).run(request(1, gb(1))).get(0);
    rule.advance(10_000);
    List<Consumption> absurd = List.of(after(3600), after(10).with(Figure.MEASURED_MS, -1),
        after(10).with(Figure.PEAK_MEMORY_MB, 1L << 40), after(10).with(Figure.PEAK_MEMORY_MB, 5),
        after(10).with(Figure.CPU_MS, 1L << 40), after(10).with(Figure.DISK_READ_BYTES, 1L << 60));
    for (Consumption report : absurd) {
      report(container, report);
    }
    ContainerStatus running =
        ContainerStatus.newInstance(container.getId(), ContainerState.RUNNING, "", 0);
    List<String> malformed = List.of("", "1,a", "2,1,1,1,1,1,1,1,1,1", "1,-1,1,1,1,1,1,1,1,1");
    for (String text : malformed) {
      node.reportUsage(text);
      node.heartbeat();
    }
    SimNode stranger = cluster.addNode(gb(8));
    stranger.reportThrough(status -> {
      status.setContainersStatuses(List.of(StatusAttribute.USAGE.addTo(running, after(10))));
      status.setNodeUtilization(
          ResourceUtilization.newInstance(0, 0, 0, Map.of(Traffic.DISK_READ.key(), Float.NaN)));
    });
    stranger.heartbeat();

    Bean.health().assertHas("ReportsDropped", absurd.size() + malformed.size() + 2);
    assertFalse(queue(ETL).attributes().contains(CPU));
    assertEquals(Map.of(), UsageHooks.of(cluster.context()).consumption().ofNode(stranger.id()));
  }

  @Test
  public void lastReportOfAKilledContainerIsChargedHoweverLate() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    Container container = cluster.submit(ETL, USER).run(request(1, gb(1))).get(0);
    rule.advance(10_000);
    report(container, after(10));
    cluster.preempt(container);
    rule.advance(120_000);
    ConsumptionBook book = UsageHooks.of(cluster.context()).state().consumption();
    book.node(node.id()).heard(Map.of(), ClusterRule.START + 130_000);
    book.sweep(id -> true, id -> true);
    report(container, after(130));
    queue(ETL).assertHas(CPU, 65);
  }

  @Test
  public void mostWastefulOfManySizesIsListedFirst() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY)
        .set(YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB, 1));
    SimApp app = cluster.submit(ETL, USER);
    for (int megabytes = 1001; megabytes <= 1040; megabytes++) {
      Container container = app.run(request(1, Resource.newInstance(megabytes, 1))).get(0);
      report(container, after(1));
      app.release(container);
    }
    assertEquals(1040, UsageHooks.of(cluster.context()).state().consumption().applications()
        .iterator().next().sizes().get(0).memoryMb());
  }

  @Test
  public void recordsGoWhenNothingMoreCanCome() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY));
    SimApp app = cluster.submit(ETL, USER);
    app.ask(request(1, gb(1)));
    cluster.heartbeat();
    app.release(app.ask().get(0));
    ConsumptionBook book = UsageHooks.of(cluster.context()).state().consumption();
    rule.advance(120_000);
    book.sweep(id -> true, id -> true);
    assertTrue("a silent node may yet report", book.expectsReports(book.node(node.id())));
    node.heartbeat();
    book.sweep(id -> true, id -> true);
    assertFalse(book.expectsReports(book.node(node.id())));

    report(app.run(request(1, gb(1))).get(0), after(1));
    assertEquals(1, book.applications().size());
    rule.advance(120_000);
    book.sweep(id -> false, id -> false);
    assertEquals(0, book.nodes().size() + book.applications().size());
  }

  @Test
  public void usersAndSchedulersSeeApplicationsContainersAndNodes() throws Exception {
    start(ClusterRule.settings(SchedulerKind.CAPACITY).set(SimCluster.WEB, true)
        .set(YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB, 512)
        .set(YarnConfiguration.YARN_ACL_ENABLE, true).set(YarnConfiguration.YARN_ADMIN_ACL, "boss")
        .set("yarn.scheduler.capacity.root.acl_administer_queue", " "));
    Container small = cluster.submit(PROD, "bob").run(request(1, gb(1))).get(0);
    Container large = cluster.submit(ETL, USER).run(request(1, gb(4))).get(0);
    rule.advance(10_000);
    report(small, after(10));
    report(large, after(4));
    report(large, after(10));
    Web web = new Web(cluster);
    String boss = "?user.name=boss";

    JsonNode applications = web.json(Web.USAGE + "/applications" + boss);
    assertEquals(List.of(USER, "bob"), applications.findValuesAsText("user"));
    assertEquals(0.0625, applications.at("/applications/0/memoryEfficiency").asDouble(), 0);
    assertEquals("[{\"memoryMB\":4096,\"peakMemoryMB\":900,\"suggestedMemoryMB\":1536,"
        + "\"memoryMBSecondsIdle\":38400}]", applications.at("/applications/0/sizes").toString());
    assertTrue(applications.at("/applications/0/networkReadBytes").isNull());
    assertEquals(List.of("5000"), web.json(Web.USAGE + "/containers" + boss + "&container="
        + large.getId()).findValuesAsText("cpuMs"));
    JsonNode host = web.json(Web.USAGE + "/nodes" + boss + "&node=127.0.0.1").at("/nodes/0");
    assertEquals(List.of("2", "5120", "512", "0.5", "null"),
        Stream.of("containers", "allocatedMemoryMB", "memoryMB", "cores", "diskReadBytesPerSecond")
            .map(field -> host.get(field).asText()).toList());
    for (String list : List.of("/applications", "/containers")) {
      assertEquals(List.of("bob"),
          web.json(Web.USAGE + list + "?user.name=bob").findValuesAsText("user"));
    }
    web.assertRefused(400, "container is \"7\", but must be like container_",
        Web.USAGE + "/containers?container=7");

    LatestConsumption latest = UsageHooks.of(cluster.context()).consumption();
    assertEquals(Optional.of(after(10)), latest.ofContainer(node.id(), large.getId()));
    assertEquals(OptionalDouble.of(0.5), latest.coresOf(node.id(), large.getId()));
    cluster.preempt(large);
    assertEquals(Optional.empty(), latest.ofContainer(node.id(), large.getId()));
  }
}
