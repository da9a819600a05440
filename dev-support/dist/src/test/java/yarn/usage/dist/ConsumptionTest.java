/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static yarn.usage.dist.RealClusterRule.PATCHED;
import static yarn.usage.dist.RealClusterRule.STOCK;
import static yarn.usage.dist.RealClusterRule.USAGE;
import static yarn.usage.dist.RealClusterRule.burn;
import static yarn.usage.dist.RealClusterRule.hold;
import static yarn.usage.dist.RealClusterRule.recovering;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.apache.hadoop.yarn.server.usage.StatusAttribute;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.Master;
import yarn.usage.cluster.RealCluster;
import yarn.usage.cluster.RealCluster.Role;

/** Real daemons, with Hadoop's default monitoring interval, and processes of known cost. */
public class ConsumptionTest {
  private static final long MB = 1 << 20;

  @Rule
  public final RealClusterRule real = new RealClusterRule();

  private static void assertNear(double expected, double tolerance, JsonNode row, String name) {
    assertTrue(name + " is not in " + row, row.hasNonNull(name));
    assertEquals(name + " in " + row, expected, row.get(name).asDouble(), expected * tolerance);
  }

  private static void assertCpu(double expectedMs, ContainerStatus status) {
    assertEquals(expectedMs, StatusAttribute.USAGE.in(status).orElseThrow().get(Figure.CPU_MS),
        Math.max(100, expectedMs * 0.05));
  }

  /** Holds 200 MB until its first process has ended, so that no pass finds them half freed. */
  private static String holdBeyond(String command) {
    return hold(200, "while kill -0 $$; do sleep 0.2; done") + " & " + command;
  }

  private String burnBeforeAndAfter(String gate) {
    return String.join("; ", burn(2), real.noteCpu("before-" + gate), real.gate(gate), burn(2),
        real.noteCpu("after-" + gate));
  }

  @Test
  public void queuesAreChargedWhatTheirProcessesReallyUsed() throws Exception {
    RealCluster cluster = real.create(
        RealClusterRule.settings().set(YarnConfiguration.NM_MEMORY_RESOURCE_ENFORCED, false));
    cluster.start(PATCHED);
    Master computing = real.submit("root.a");
    Master holding = real.submit("root.b");
    Master killed = real.submit("root.c");
    ContainerId held = holding.run(holdBeyond("sleep 15"));
    // Each child ends between two samples, and the last one with the container.
    ContainerId computed = computing.run("dd if=/dev/zero of=data bs=1M count=64 conv=fsync; "
        + "dd if=data of=/dev/null bs=1M count=48 iflag=direct; " + burn(2) + "; " + burn(3)
        + "; " + real.noteCpu("all"));
    Await.until("the node's bean of a running container",
        () -> real.nodeBean("ContainerUsage_" + held).path("MemoryMB").asInt() >= 200);

    Consumption told = StatusAttribute.USAGE.in(computing.awaitEnd(computed)).orElseThrow();
    double cpuMs = real.notedCpuMs("all");
    assertTrue(cpuMs > 4000);
    assertEquals(cpuMs, told.get(Figure.CPU_MS), cpuMs * 0.05);
    assertFalse(told.has(Figure.NETWORK_READ_BYTES));
    // The memory checks still work, on the shared walk.
    ContainerStatus overLimit = killed.awaitEnd(killed.run(hold(1100, real.gate("never"))));
    assertEquals(ContainerExitStatus.KILLED_EXCEEDED_PMEM, overLimit.getExitStatus());
    assertTrue(overLimit.getDiagnostics(), overLimit.getDiagnostics().contains("(dd)"));
    holding.awaitEnd(held);

    assertNear(cpuMs / 1000, 0.05, real.history("a"), "cpuSecondsUsed");
    assertNear(64 * MB, 0.05, real.history("a"), "diskWriteBytes");
    assertNear(48 * MB, 0.05, real.history("a"), "diskReadBytes");
    assertTrue(real.history("a").get("networkReadBytes").isNull());
    assertNear(200 * 15, 0.1, real.history("b"), "memoryMBSecondsUsed");
    assertNear(200 / 1024.0, 0.1, real.history("b"), "memoryEfficiency");
    assertNear(200, 0.1, real.container(held), "peakMemoryMB");
    assertNear(64 * MB, 0.05, real.bean("QueueMetrics,q0=root,q1=a"), "AggregateDiskWriteBytes");
    assertTrue(real.nodeBean("NodeUsage").has("DiskWriteBytesPerSecond"));
    assertTrue(cluster.get(USAGE + "/nodes").at("/nodes/0/diskWriteBytesPerSecond").isNumber());

    ContainerId released =
        killed.run(burn(2) + "; " + real.noteCpu("burnt") + "; " + real.gate("never"));
    double burntMs = real.notedCpuMs("burnt");
    killed.release(released);
    killed.awaitEnd(released);
    Await.until("the last sample of a killed container",
        () -> real.container(released).path("cpuMs").asInt() >= burntMs * 0.95);
    real.assertNoFaults();
  }

  /** Jars in which these classes of ours cannot be loaded, so that each use throws an Error. */
  private List<Path> brokenAt(String... classes) throws IOException {
    Path folder = real.newFolder().toPath();
    for (String name : classes) {
      Path file = folder.resolve("org/apache/hadoop/yarn/server/" + name + ".class");
      Files.createDirectories(file.getParent());
      Files.writeString(file, "no class");
    }
    return Stream.concat(Stream.of(folder), PATCHED.stream()).toList();
  }

  @Test
  public void aNodeWhoseUsageCodeFailsStillRunsKillsAndForgetsContainers() throws Exception {
    RealCluster cluster = real.create(RealClusterRule.settings()
        .set(YarnConfiguration.NM_MEMORY_RESOURCE_ENFORCED, false)
        .set(YarnConfiguration.NM_CONTAINER_MON_INTERVAL_MS, 200));
    String kernel = "nodemanager/usage/kernel/";
    cluster.launch(Role.RESOURCEMANAGER, PATCHED);
    // The first fails at the start, the second in measuring, and the third in reporting.
    for (List<Path> jars : List.of(brokenAt(kernel + "Kernel"),
        brokenAt(kernel + "ProcessStat", kernel + "ExitRecord"),
        brokenAt("usage/StatusAttribute"))) {
      cluster.launch(Role.NODEMANAGER, jars);
      cluster.awaitNode();
      Master master = real.submit("root.a");
      assertEquals(7, master.awaitEnd(master.run("exit 7")).getExitStatus());
      ContainerId released = master.run(real.gate("never"));
      assertEquals(ContainerExitStatus.KILLED_EXCEEDED_PMEM,
          master.awaitEnd(master.run(hold(1100, real.gate("never")))).getExitStatus());
      master.release(released);
      master.awaitEnd(released);
      Await.until("the node to forget all three", () -> cluster
          .getFromNode("/ws/v1/node/containers").findValues("id").isEmpty());
      Await.until("the count of faults",
          () -> real.nodeBean("NodeUsage").path("HookErrors").asInt() > 0);
      cluster.kill(Role.NODEMANAGER);
    }
  }

  @Test
  public void restartsOfEitherDaemonLoseAndDoubleNothing() throws Exception {
    RealCluster cluster = real.create(recovering());
    cluster.start(PATCHED);
    Master computing = real.submit("root.a");
    Master holding = real.submit("root.b");
    ContainerId withoutNode = computing.run(burnBeforeAndAfter("down"));
    ContainerId withoutManager = computing.run(burnBeforeAndAfter("away"));
    ContainerId held = holding.run(holdBeyond(real.gate("end")));
    long heldFrom = Time.monotonicNow();
    double firstHalvesMs = real.notedCpuMs("before-down") + real.notedCpuMs("before-away");
    Await.until("the first halves", () ->
        real.history("a").path("cpuSecondsUsed").asDouble() * 1000 > firstHalvesMs * 0.97);

    cluster.kill(Role.NODEMANAGER);
    real.open("down");
    double withoutNodeMs = real.notedCpuMs("after-down");
    cluster.launch(Role.NODEMANAGER, PATCHED);
    computing.awaitEnd(withoutNode);

    cluster.stop(Role.RESOURCEMANAGER);
    real.open("away");
    double withoutManagerMs = real.notedCpuMs("after-away");
    cluster.launch(Role.RESOURCEMANAGER, PATCHED);
    cluster.awaitNode();
    real.open("end");
    holding.awaitEnd(held);
    double heldSeconds = (Time.monotonicNow() - heldFrom) / 1000.0;
    assertCpu(withoutManagerMs, computing.awaitEnd(withoutManager));

    assertNear((withoutNodeMs + withoutManagerMs) / 1000, 0.05, real.history("a"),
        "cpuSecondsUsed");
    assertNear(200 * heldSeconds, 0.1, real.history("b"), "memoryMBSecondsUsed");
    real.assertNoFaults();
  }

  @Test
  public void stockAndPatchedDaemonsWorkTogetherThroughARollingUpgrade() throws Exception {
    RealCluster cluster = real.create(recovering());
    cluster.launch(Role.RESOURCEMANAGER, STOCK);
    cluster.launch(Role.NODEMANAGER, PATCHED);
    cluster.awaitNode();
    Master master = real.submit("root.a");
    ContainerId lasting = master.run(real.gate("end"));
    ContainerStatus underStock =
        master.awaitEnd(master.run(burn(1) + "; " + real.noteCpu("burnt")));
    assertEquals(0, underStock.getExitStatus());
    assertCpu(real.notedCpuMs("burnt"), underStock);

    cluster.stop(Role.NODEMANAGER);
    cluster.stop(Role.RESOURCEMANAGER);
    cluster.launch(Role.RESOURCEMANAGER, PATCHED);
    cluster.launch(Role.NODEMANAGER, STOCK);
    cluster.awaitNode();
    real.open("end");
    ContainerStatus onStock = master.awaitEnd(lasting);
    assertEquals(0, onStock.getExitStatus());
    assertEquals(Optional.empty(), StatusAttribute.USAGE.in(onStock));
    assertTrue(real.history("a").get("cpuSecondsUsed").isNull());
    assertEquals(0, real.history("a").get("cpuCoverage").asDouble(), 0);
    assertFalse(real.bean("QueueMetrics,q0=root").has("AggregateCpuSecondsUsed"));
    assertEquals(0, real.bean("QueueUsage").get("HookErrors").asInt());
  }
}
