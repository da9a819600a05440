/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

import org.apache.hadoop.util.SysInfo;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.junit.Before;
import org.junit.Test;

/**
 * The kernel's own files, for the cgroups that this JVM is in. Others are in them too, so only
 * bounds are known; a wrong unit or field would break them.
 */
public class LiveCgroupTest {
  private static final long BURNT_MS = 400;

  private final SysInfo machine = SysInfo.newInstance();
  private Cgroup cgroup;

  @Before
  public void findOwn() throws Exception {
    Kernel kernel = new Kernel(Path.of("/"));
    List<Path> own = Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
        .map(line -> line.split(":", 3)[2])
        .flatMap(path -> Cgroup.parents(kernel, "", path).stream()).toList();
    cgroup = new Cgroup(kernel, own, ".");
  }

  @Test
  public void cpuTimeRisesByWhatWasBurnt() {
    assumeTrue("no cgroup counts CPU time", cgroup.counters().has(Figure.CPU_MS));
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long start = System.nanoTime();
    long before = cgroup.counters().get(Figure.CPU_MS);
    long until = threads.getCurrentThreadCpuTime() + BURNT_MS * 1_000_000;
    while (threads.getCurrentThreadCpuTime() < until) {
      Thread.onSpinWait();
    }
    long rise = cgroup.counters().get(Figure.CPU_MS) - before;
    long most = (System.nanoTime() - start) / 1_000_000 * machine.getNumProcessors();
    // The kernel books a running thread's time only at a tick.
    assertTrue(rise + " ms", rise >= BURNT_MS * 0.9 && rise <= most * 1.5);
  }

  @Test
  public void residentMemoryIncludesWhatWasTouched() {
    assumeTrue("no cgroup counts memory", cgroup.residentBytes() >= 0);
    byte[] touched = new byte[32 << 20];
    Arrays.fill(touched, (byte) 1);
    long bytes = cgroup.residentBytes();
    assertTrue(bytes + " bytes",
        bytes >= touched.length && bytes <= machine.getPhysicalMemorySize());
  }
}
