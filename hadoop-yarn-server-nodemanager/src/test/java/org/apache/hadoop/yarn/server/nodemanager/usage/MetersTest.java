/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.Shell;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ProcessTable;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.SampleKernel;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.server.usage.StatusAttribute;
import org.apache.hadoop.yarn.util.Records;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** One container's figures through its life, on sample files and a hand-driven clock. */
public class MetersTest {
  private static final ContainerId ID = ContainerId.fromString("container_1_0001_01_000001");
  private static final ContainerId OTHER = ContainerId.fromString("container_1_0001_01_000002");
  private static final long TICK = SampleKernel.TICK_MS;

  @Rule
  public final SampleKernel sample = new SampleKernel();
  private final HookGuard guard = new HookGuard();
  private long now;
  private Meters meters;
  private ContainerState state = ContainerState.RUNNING;

  @Before
  public void start() {
    if (meters == null) {
      sample.write("proc/mounts", "cgroup2 /cg cgroup2 rw 0 0\n");
      sample.write("proc/self/net/dev", SampleKernel.netDev("eth0 999 999"));
    }
    meters = new Meters(new Host(sample.kernel(), () -> now, new Configuration(false)), guard);
    meters.keepIn(sample.getRoot().toPath());
  }

  @After
  public void stop() {
    meters.close();
    assertEquals(0, guard.errors());
  }

  private void launched(ContainerId id, int pid) {
    meters.launched(id, sample.write(id + ".pid", pid + "\n").toString());
  }

  private SampleKernel.Process launch(int pid) {
    launched(ID, pid);
    return sample.process(pid, 50, pid);
  }

  private void sampleAfter(long ms) {
    now += ms;
    meters.sampleAll(sample::table);
  }

  private void exitAfter(long ms, SampleKernel.Process root, long ticks) {
    now += ms;
    root.exit();
    sample.write(ID + ".pid.usage", sample.process(50, 1, 1).ticks(1, ticks).stat());
    meters.sampleLast(ID);
  }

  private void assertFigures(Map<Figure, Long> expected) {
    expected.forEach((figure, value) ->
        assertEquals(figure.name(), (long) value, meters.get(ID).latest().get(figure)));
  }

  private ContainerStatus send(BiConsumer<Reports, NodeStatus> message) {
    ContainerStatus status = ContainerStatus.newInstance(ID, state, "", 0);
    NodeStatus node = Records.newRecord(NodeStatus.class);
    node.setContainersStatuses(List.of(status));
    message.accept(new Reports(meters, id -> status), node);
    return node.getContainersStatuses().get(0);
  }

  private Optional<Long> cpuIn(StatusAttribute attribute, ContainerStatus status) {
    return attribute.in(status).map(figures -> figures.get(Figure.CPU_MS) / TICK);
  }

  @Test
  public void theTimeAfterTheLastSampleCountsAndARelaunchAddsToIt() {
    SampleKernel.Process root = launch(100).megabytes(100).ticks(10, 0);
    sampleAfter(2000);
    root.megabytes(40).ticks(20, 0);
    sampleAfter(3000);
    exitAfter(1000, root, 70);
    now += 9000;
    meters.sampleLast(ID);
    assertFigures(Map.of(Figure.MEASURED_MS, 6000L, Figure.MEMORY_MB_MS, 360_000L,
        Figure.PEAK_MEMORY_MB, 100L, Figure.MEMORY_MB, -1L, Figure.CPU_MS, 70 * TICK));

    // The old pid is still in the file at first.
    launched(ID, 100);
    sampleAfter(500);
    sample.write(ID + ".pid", "101");
    sample.process(101, 50, 101).megabytes(10).ticks(5, 0);
    sampleAfter(500);
    assertFigures(Map.of(Figure.MEASURED_MS, 7000L, Figure.MEMORY_MB_MS, 370_000L,
        Figure.PEAK_MEMORY_MB, 100L, Figure.MEMORY_MB, 10L, Figure.CPU_MS, 75 * TICK));
  }

  @Test
  public void aContainerThatEndsDuringAPassCountsOnce() {
    SampleKernel.Process root = launch(100).megabytes(100).ticks(10, 0);
    SampleKernel.Process child = sample.process(101, 100, 100).ticks(30, 0);
    sampleAfter(1000);
    now += 1000;
    meters.sampleAll(() -> {
      child.exit();
      root.exit();
      return sample.table();
    });
    exitAfter(0, root, 45);
    assertFigures(Map.of(Figure.CPU_MS, 45 * TICK, Figure.MEMORY_MB_MS, 200_000L));
  }

  @Test
  public void aWalkFromBeforeTheLaunchStillFindsTheFirstProcess() {
    ProcessTable old = sample.table();
    launch(100).megabytes(100).ticks(10, 0);
    now += 1000;
    meters.sampleAll(() -> old);
    assertFigures(Map.of(Figure.CPU_MS, 10 * TICK, Figure.MEMORY_MB, 100L));
  }

  @Test
  public void aContainerThatNoPassSawHasCpuTimeButNoMemory() {
    exitAfter(800, launch(100), 50);
    assertFigures(Map.of(Figure.MEASURED_MS, 800L, Figure.MEMORY_MB_MS, -1L,
        Figure.PEAK_MEMORY_MB, -1L, Figure.CPU_MS, 50 * TICK));
  }

  @Test
  public void aCgroupGivesMemoryAndTheFinalCpuTime() {
    String cgroup = "cg/hadoop-yarn/" + ID;
    sample.write(cgroup + "/memory.stat", "anon " + (30 << 20) + "\n");
    sample.write(cgroup + "/cgroup.procs", "100\n");
    SampleKernel.Process root = launch(100).megabytes(100).ticks(1, 0);
    sampleAfter(1000);
    root.exit();
    sample.write(cgroup + "/cgroup.procs", "");
    sample.write(cgroup + "/cpu.stat", "usage_usec 7000000\n");
    meters.sampleLast(ID);
    assertFigures(Map.of(Figure.PEAK_MEMORY_MB, 30L, Figure.CPU_MS, 7000L));

    // A stray process has kept the cgroup for the next launch.
    launch(101);
    sample.write(cgroup + "/cgroup.procs", "77\n101\n");
    sample.write(cgroup + "/cpu.stat", "usage_usec 9000000\n");
    sampleAfter(1000);
    assertFigures(Map.of(Figure.CPU_MS, 9000L));
  }

  private void cgroup(String name, String pids, long megabytes, long cpuMs) {
    String folder = "cg/hadoop-yarn/" + name;
    sample.write(folder + "/cgroup.procs", pids);
    sample.write(folder + "/memory.stat", "anon " + (megabytes << 20) + "\n");
    sample.write(folder + "/cpu.stat", "usage_usec " + cpuMs * 1000 + "\n");
    sample.write(folder + "/io.stat", "");
  }

  @Test
  public void aCgroupThatLacksAnyOfTheProcessesIsNotTrusted() {
    cgroup(ID.toString(), "", 0, 0);
    launch(100).megabytes(2).ticks(10, 0);
    sample.process(101, 100, 100).megabytes(98);
    for (String pids : List.of("", "100\n", "1000\n1010\n")) {
      sample.write("cg/hadoop-yarn/" + ID + "/cgroup.procs", pids);
      sampleAfter(1000);
      assertFigures(Map.of(Figure.MEMORY_MB, 100L, Figure.DISK_WRITE_BYTES, -1L));
    }
    // As Docker has them.
    cgroup(ID.toString(), "100\n", 60, 0);
    cgroup(ID + "/0123abcd", "101\n", 59, 0);
    sampleAfter(1000);
    assertFigures(Map.of(Figure.MEMORY_MB, 60L, Figure.DISK_WRITE_BYTES, 0L));
  }

  @Test
  public void runcHasACgroupOfItsOwnWhichComesLateAndGoesEarly() {
    cgroup(ID.toString(), "", 0, 0);
    SampleKernel.Process root = launch(100).megabytes(5);
    sampleAfter(1000);
    cgroup("runc-" + ID, "100\n", 70, 4000);
    sampleAfter(1000);
    assertFigures(Map.of(Figure.MEMORY_MB, 70L, Figure.CPU_MS, 4000L));
    root.exit();
    FileUtil.fullyDelete(sample.path("cg/hadoop-yarn/runc-" + ID).toFile());
    meters.sampleLast(ID);
    assertFigures(Map.of(Figure.PEAK_MEMORY_MB, 70L, Figure.CPU_MS, 4000L));
  }

  @Test
  public void withNoPassACgroupCountsOnlyIfSomethingRanInIt() {
    cgroup(ID.toString(), "", 0, 0);
    launch(100).exit();
    meters.sampleLast(ID);
    assertEquals(Consumption.NONE, meters.get(ID).latest());

    cgroup(OTHER.toString(), "", 0, 300);
    launched(OTHER, 200);
    meters.sampleLast(OTHER);
    assertEquals(300, meters.get(OTHER).latest().get(Figure.CPU_MS));
  }

  /** Whoever reads it hangs until {@link #release} is called, as on a process in disk sleep. */
  private Path hangingFile(String name) throws Exception {
    Files.createDirectories(sample.path(name).getParent());
    Shell.execCommand("mkfifo", sample.path(name).toString());
    return sample.path(name);
  }

  /** Waits for a reader, and lets it and later ones go. */
  private static void release(Path file) throws IOException {
    try (OutputStream unused = Files.newOutputStream(file)) {
      Files.delete(file);
    }
  }

  private void awaitCpu(long ticks) {
    while (meters.get(ID).latest().get(Figure.CPU_MS) != ticks * TICK && !Thread.interrupted()) {
      Thread.yield();
    }
  }

  @Test(timeout = 20_000)
  public void aKillNeitherWalksProcNorWaitsForAWalkAndStillFindsNewChildren() throws Exception {
    launch(100).ticks(10, 0);
    sampleAfter(1000);
    Path stranger = hangingFile("proc/7/stat");
    CountDownLatch walking = new CountDownLatch(1);
    CompletableFuture<Void> pass = CompletableFuture.runAsync(() -> meters.sampleAll(() -> {
      walking.countDown();
      return sample.table();
    }));
    walking.await();
    sample.process(101, 100, 100).ticks(20, 0);
    sample.process(103, 101, 100).ticks(40, 0);
    sample.write("proc/100/task/100/children", "101 ");
    sample.write("proc/101/task/102/children", "103 104 ");

    meters.sampleLast(ID);
    awaitCpu(70);
    release(stranger);
    pass.get();
  }

  @Test(timeout = 20_000)
  public void aKillGoesOnWhileTheContainersOwnFilesHang() throws Exception {
    launch(100).ticks(10, 0);
    Path io = hangingFile("proc/100/io");
    meters.sampleLast(ID);
    // The cleanup deletes it next.
    Files.delete(sample.path(ID + ".pid"));
    release(io);
    awaitCpu(10);
  }

  @Test
  public void aContainerThatRanBeforeThePatchesIsMeasuredFromNowOn() {
    SampleKernel.Process root = launch(100).ticks(500_000, 0);
    assertTrue(sample.path(ID + ".pid").toFile().setLastModified(1000));
    sampleAfter(1000);
    root.ticks(500_030, 0);
    sampleAfter(1000);
    assertFigures(Map.of(Figure.CPU_MS, 30 * TICK));
  }

  @Test
  public void aSharedNamespaceCountsOnceAndTheNodesOwnNever() throws IOException {
    launch(100);
    Files.createDirectories(sample.path("proc/100/net"));
    Files.createLink(sample.path("proc/100/net/dev"), sample.path("proc/self/net/dev"));
    sampleAfter(1000);
    assertFigures(Map.of(Figure.NETWORK_READ_BYTES, -1L));

    SampleKernel.Process child = sample.process(101, 100, 100);
    Path own = sample.write("proc/101/net/dev", SampleKernel.netDev("lo 5 5", "eth0 70 90"));
    sampleAfter(1000);
    launched(OTHER, 200);
    sample.process(200, 50, 200);
    Files.createLink(Files.createDirectories(sample.path("proc/200/net")).resolve("dev"), own);
    sampleAfter(1000);
    child.exit();
    sampleAfter(1000);
    sampleAfter(1000);
    assertFigures(Map.of(Figure.NETWORK_READ_BYTES, 70L, Figure.NETWORK_WRITE_BYTES, 90L));
    assertFalse(meters.get(OTHER).latest().has(Figure.NETWORK_READ_BYTES));
  }

  @Test
  public void aSampleIsSentUntilConfirmedAndAnEndAlways() {
    SampleKernel.Process root = launch(100).ticks(10, 0);
    assertEquals(Optional.empty(), cpuIn(StatusAttribute.USAGE, send(Reports::addToHeartbeat)));
    sampleAfter(1000);
    for (int lost = 0; lost < 2; lost++) {
      assertEquals(Optional.of(10L), cpuIn(StatusAttribute.USAGE, send(Reports::addToHeartbeat)));
    }
    meters.confirm(id -> true);
    assertEquals(Optional.empty(), cpuIn(StatusAttribute.USAGE, send(Reports::addToHeartbeat)));

    exitAfter(1000, root, 25);
    state = ContainerState.COMPLETE;
    for (int repeat = 0; repeat < 2; repeat++) {
      assertEquals(Optional.of(25L), cpuIn(StatusAttribute.USAGE, send(Reports::addToHeartbeat)));
      meters.confirm(id -> true);
    }
    meters.confirm(id -> false);
    assertTrue(meters.all().isEmpty());
  }

  @Test
  public void aRestartKeepsWhatOrphansUsedAndWhatWasCounted() {
    SampleKernel.Process root = launch(100).ticks(10, 0);
    SampleKernel.Process orphan = sample.process(101, 1, 100).ticks(200, 0);
    sampleAfter(1000);
    send(Reports::addToHeartbeat);
    meters.confirm(id -> true);
    orphan.exit();
    sampleAfter(1000);
    meters.close();

    root.ticks(17, 0);
    start();
    launched(ID, 100);
    sampleAfter(1000);
    ContainerStatus registered = send(Reports::addToRegistration);
    assertEquals(Optional.of(217L), cpuIn(StatusAttribute.USAGE, registered));
    assertEquals(Optional.of(210L), cpuIn(StatusAttribute.USAGE_COUNTED, registered));
  }

  @Test
  public void aDamagedLineCostsOnlyItself() throws IOException {
    launch(100).ticks(10, 0);
    sampleAfter(1000);
    meters.close();
    Path file = sample.path("yarn-usage");
    // The second line is no UTF-8.
    Files.writeString(file, OTHER + " 1,2\n\u00ff\u00fe\n\n" + Files.readString(file)
        + "container_\0\0", StandardCharsets.ISO_8859_1);
    start();
    assertFigures(Map.of(Figure.CPU_MS, 10 * TICK));
  }
}
