/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.util.CpuTimeTracker;
import org.apache.hadoop.yarn.util.ProcfsBasedProcessTree;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;

/**
 * Gives the memory checks what {@code ProcfsBasedProcessTree} does. That class walks all of
 * {@code /proc} for each container; all of these share one walk. For the monitor's thread.
 */
public final class SharedProcessTree extends ResourceCalculatorProcessTree {
  private static final String DUMP_HEADER = "\t|- PID PPID PGRPID SESSID CMD_NAME"
      + " USER_MODE_TIME(MILLIS) SYSTEM_TIME(MILLIS) VMEM_USAGE(BYTES) RSSMEM_USAGE(PAGES)"
      + " FULL_CMD_LINE\n";

  private final Kernel kernel;
  private final String pid;
  private final Supplier<ProcessTable> tables;
  private final CpuTimeTracker cpu = new CpuTimeTracker(Kernel.TICK_MS);
  private Collection<ProcessStat> members = Collections.emptyList();
  /** In how many updates in a row each pid was seen. */
  private Map<Integer, Integer> ages = Collections.emptyMap();

  public SharedProcessTree(Kernel kernel, String pid, Supplier<ProcessTable> tables) {
    super(pid);
    this.kernel = kernel;
    this.pid = pid;
    this.tables = tables;
  }

  @Override
  public void updateProcessTree() {
    ProcessTable table = tables.get();
    ProcessStat root = table.get(NumberUtils.toInt(pid));
    members = root == null ? Collections.emptyList()
        : table.withDescendants(Collections.singleton(root)).values();
    Map<Integer, Integer> before = ages;
    ages = members.stream().collect(
        Collectors.toMap(ProcessStat::pid, process -> before.getOrDefault(process.pid(), 0) + 1));
    cpu.updateElapsedJiffies(
        BigInteger.valueOf(members.stream().mapToLong(ProcessStat::ownTicks).sum()),
        table.readAtMs());
  }

  @Override
  public long getVirtualMemorySize(int olderThanAge) {
    return sum(olderThanAge, ProcessStat::virtualBytes);
  }

  @Override
  public long getRssMemorySize(int olderThanAge) {
    return Kernel.PAGE_BYTES < 0 ? UNAVAILABLE : sum(olderThanAge, ProcessStat::residentBytes);
  }

  @Override
  public long getCumulativeCpuTime() {
    return cpu.getCumulativeCpuTime();
  }

  @Override
  public float getCpuUsagePercent() {
    return cpu.getCpuTrackerUsagePercent();
  }

  /** In stock's format. A kill waits for it, so it reads only the members. */
  @Override
  public String getProcessTreeDump() {
    return DUMP_HEADER + members.stream().mapToInt(ProcessStat::pid).sorted()
        .mapToObj(this::describe).collect(Collectors.joining());
  }

  @Override
  public boolean checkPidPgrpidForMatch() {
    return new ProcfsBasedProcessTree(pid).checkPidPgrpidForMatch();
  }

  /** Empty if it has gone. */
  private String describe(int member) {
    String summary = ProcessStat.summary(Kernel.text(kernel.ofProcess(member, "stat")));
    String command = new String(
        Kernel.text(kernel.ofProcess(member, "cmdline")).getBytes(ISO_8859_1), UTF_8);
    command = StringUtils.substringBefore(command, "\n").replace('\0', ' ');
    return summary == null ? ""
        : "\t|- " + summary + " " + StringUtils.defaultIfEmpty(command, "N/A") + "\n";
  }

  private long sum(int olderThanAge, ToLongFunction<ProcessStat> bytes) {
    return members.isEmpty() ? UNAVAILABLE : members.stream()
        .filter(process -> ages.get(process.pid()) > olderThanAge).mapToLong(bytes).sum();
  }
}
