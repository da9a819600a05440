/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.apache.hadoop.yarn.util.ProcfsBasedProcessTree;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;
import org.junit.Rule;
import org.junit.Test;

/** Process trees, against a model of what the kernel does at an exit, and against stock's class. */
public class ProcessesTest {
  private static final int ROOT = 100;

  @Rule
  public final SampleKernel sample = new SampleKernel();

  private static long ticksOf(ProcessFamily family) {
    return family.live().plus(family.departed()).get(Figure.CPU_MS) / SampleKernel.TICK_MS;
  }

  /** A process of the model. */
  private static final class Task {
    private SampleKernel.Process files;
    private int pid;
    private Task parent;
    private boolean reaps;
    private long own;
    private long reaped;
  }

  private Task fork(int pid, Task parent, Random random) {
    Task task = new Task();
    task.pid = pid;
    task.parent = parent;
    task.reaps = random.nextInt(4) > 0;
    // Some leave the session, as a daemon does.
    task.files = sample.process(pid, parent == null ? 50 : parent.pid,
        parent != null && random.nextInt(4) > 0 ? ROOT : pid).set(33, task.reaps ? 0 : 1 << 16);
    return task;
  }

  private static void exit(Task task, List<Task> tasks) {
    tasks.remove(task);
    task.files.exit();
    if (task.parent != null && task.parent.reaps) {
      task.parent.reaped += task.own + task.reaped;
      task.parent.files.ticks(task.parent.own, task.parent.reaped);
    }
    for (Task child : tasks) {
      if (child.parent == task) {
        child.parent = null;
        child.files.set(4, 1);
      }
    }
  }

  @Test
  public void everyTickCountsOnceHoweverProcessesComeAndGo() {
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      FileUtil.fullyDelete(sample.path("proc").toFile());
      sample.process(7, 1, 7).ticks(1_000_000, 0);
      List<Task> tasks = new ArrayList<>(List.of(fork(ROOT, null, random)));
      ProcessFamily family = new ProcessFamily(sample.kernel(), ROOT);
      long spent = 0;
      for (int step = 1; step < 60; step++) {
        Task task = tasks.get(random.nextInt(tasks.size()));
        int action = random.nextInt(3);
        if (action == 0) {
          tasks.add(fork(ROOT + step, task, random));
        } else if (action == 1 && task.pid != ROOT) {
          exit(task, tasks);
        } else {
          spent += step;
          task.own += step;
          task.files.ticks(task.own, task.reaped);
        }
        family.update(sample.table());
        assertEquals("seed " + seed + ", step " + step, spent, ticksOf(family));
      }
    }
  }

  @Test
  public void aProcessThatVanishesInMidReadIsNoErrorAndAReusedPidIsNoMember() {
    sample.process(ROOT, 50, ROOT).named("a) (b\n").ticks(5, 0).written(4096);
    SampleKernel.Process child = sample.process(101, ROOT, ROOT).ticks(7, 0);
    sample.process(102, 1, ROOT).ticks(3, 0);
    ProcessFamily family = new ProcessFamily(sample.kernel(), ROOT);
    ProcessTable listed = sample.table();
    String whole = child.stat();
    for (int length = 0; length < whole.length() / 2; length++) {
      sample.write("proc/101/stat", whole.substring(0, length));
      family.update(listed);
      assertEquals(8, ticksOf(family));
    }
    child.exit();
    sample.process(102, 1, 9).set(22, 5000).ticks(900, 0);
    family.update(sample.table());
    assertEquals(8, ticksOf(family));
    assertEquals(4096, family.live().get(Figure.DISK_WRITE_BYTES));
  }

  @Test
  public void aChildThatDiesWithItsParentStillCounts() {
    SampleKernel.Process root = sample.process(ROOT, 50, ROOT);
    List<SampleKernel.Process> group =
        List.of(sample.process(101, ROOT, ROOT), sample.process(102, 101, ROOT).ticks(900, 0));
    ProcessFamily family = new ProcessFamily(sample.kernel(), ROOT);
    family.update(sample.table());
    group.forEach(SampleKernel.Process::exit);
    family.update(sample.table());
    family.update(sample.table());
    root.ticks(5, 0);
    family.update(sample.table());
    assertEquals(905, ticksOf(family));
  }

  @Test
  public void anotherUsersDiskFiguresAreUnavailableAndAVforkedChildHasNoMemory() {
    sample.process(ROOT, 50, ROOT).megabytes(500).set(23, 1L << 32);
    sample.process(101, ROOT, ROOT).megabytes(500).set(23, 1L << 32);
    ProcessFamily family = new ProcessFamily(sample.kernel(), ROOT);
    family.update(sample.table());
    assertEquals(Consumption.NONE.with(Figure.CPU_MS, 0), family.live());
    assertEquals(500 << 20, family.residentBytes());
  }

  @Test
  public void memoryChecksSeeWhatStocksTreeSees() {
    ResourceCalculatorProcessTree stock =
        new ProcfsBasedProcessTree("100", sample.path("proc") + "/");
    ResourceCalculatorProcessTree ours =
        new SharedProcessTree(sample.kernel(), "100", sample::table);
    Random random = new Random(1);
    int withMembers = 0;
    for (int step = 0; step < 400; step++) {
      int pid = ROOT + random.nextInt(12);
      SampleKernel.Process process = sample.process(pid,
          random.nextInt(4) == 0 ? 1 : ROOT - 1 + random.nextInt(pid - ROOT + 1),
          ROOT + random.nextInt(Math.min(3, pid - ROOT + 1))).megabytes(random.nextInt(99));
      if (random.nextInt(4) == 0) {
        process.exit();
      }
      stock.updateProcessTree();
      ours.updateProcessTree();
      for (int age = 0; age <= 1; age++) {
        assertEquals("step " + step, stock.getRssMemorySize(age), ours.getRssMemorySize(age));
        assertEquals(stock.getVirtualMemorySize(age), ours.getVirtualMemorySize(age));
      }
      withMembers += ours.getRssMemorySize(1) > 0 ? 1 : 0;
    }
    assertTrue(withMembers > 100);
  }

  @Test
  public void theDumpBeforeAKillIsStocksWithNoFurtherWalk() {
    sample.process(ROOT, 50, ROOT).megabytes(3).ticks(30, 9).set(5, 77);
    sample.process(101, ROOT, ROOT).named("java").megabytes(900);
    sample.write("proc/101/cmdline", "java\0-Xmx1g\0Caf\u00e9\0");
    ResourceCalculatorProcessTree stock =
        new ProcfsBasedProcessTree("100", sample.path("proc") + "/");
    stock.updateProcessTree();
    ResourceCalculatorProcessTree ours =
        new SharedProcessTree(sample.kernel(), "100", List.of(sample.table()).iterator()::next);
    ours.updateProcessTree();
    assertEquals(stock.getProcessTreeDump().lines().sorted().toList(),
        ours.getProcessTreeDump().lines().sorted().toList());
  }

  /** What a kernel said of a process after its first thread had called pthread_exit. */
  @Test
  public void aProcessRunsWhileAnyOfItsThreadsDoes() {
    String stat = "22569 (python3) Z 22568 22568 28133 0 -1 4227084 2926 6560 6 0 1 1 3 1 20 0 %d 0"
        + " 1782476 0 0 18446744073709551615 0 0 0 0 0 0 0 16781312 2 0 0 0 17 0 0 0 0 0 0\n";
    ProcessStat process = ProcessStat.parse(stat.formatted(2));
    assertEquals(List.of(22568L, 28133L, 2L, 4L, 1782476L), List.of((long) process.parent(),
        (long) process.session(), process.ownTicks(), process.reapedTicks(), process.startTicks()));
    assertFalse(process.isZombie());
    assertTrue(ProcessStat.parse(stat.formatted(1)).isZombie());
  }

  /** The kernel gives cancelled bytes to whoever deletes the file, and not to its writer. */
  @Test
  public void cancelledWritesAreNotTakenOff() {
    assertEquals(8192, ProcessFamily.counters(0, "write_bytes: 8192\ncancelled_write_bytes: 4096\n")
        .get(Figure.DISK_WRITE_BYTES));
  }
}
