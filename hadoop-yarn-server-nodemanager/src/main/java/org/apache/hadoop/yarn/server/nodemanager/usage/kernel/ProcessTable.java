/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.thirdparty.com.google.common.collect.ArrayListMultimap;
import org.apache.hadoop.thirdparty.com.google.common.collect.ListMultimap;
import org.apache.hadoop.thirdparty.com.google.common.primitives.Ints;
import org.apache.hadoop.util.Time;

/** Processes from {@code /proc}: all from one walk, or some. Immutable. */
public final class ProcessTable {
  public static final ProcessTable EMPTY = new ProcessTable(Collections.emptyMap());

  private static final int INIT = 1;

  private final long readAtMs = Time.monotonicNow();
  private final Map<Integer, ProcessStat> processes;
  private final ListMultimap<Integer, ProcessStat> children = ArrayListMultimap.create();
  private final ListMultimap<Integer, ProcessStat> sessions = ArrayListMultimap.create();

  private ProcessTable(Map<Integer, ProcessStat> processes) {
    this.processes = processes;
    for (ProcessStat process : processes.values()) {
      // As in stock Hadoop, an orphan belongs to the leader of its session.
      boolean isOrphan = process.parent() == INIT && process.session() != process.pid();
      children.put(isOrphan ? process.session() : process.parent(), process);
      sessions.put(process.session(), process);
    }
  }

  public static ProcessTable read(Kernel kernel) {
    Map<Integer, ProcessStat> processes = new HashMap<>();
    for (String name : Kernel.list(kernel.path("proc"))) {
      Integer pid = Ints.tryParse(name);
      ProcessStat process = pid == null ? null : kernel.process(pid);
      if (process != null) {
        processes.put(pid, process);
      }
    }
    return new ProcessTable(processes);
  }

  /**
   * Only these processes and those below them, at a cost that no other process adds to. A kernel
   * built without CONFIG_PROC_CHILDREN names no children.
   */
  static ProcessTable below(Kernel kernel, Collection<Integer> roots) {
    Map<Integer, ProcessStat> processes = new HashMap<>();
    Deque<Integer> next = new ArrayDeque<>(roots);
    while (!next.isEmpty()) {
      int pid = next.remove();
      ProcessStat process = processes.containsKey(pid) ? null : kernel.process(pid);
      if (process != null) {
        processes.put(pid, process);
        for (String thread : Kernel.list(kernel.ofProcess(pid, "task"))) {
          String children = Kernel.text(kernel.ofProcess(pid, "task/" + thread + "/children"));
          Arrays.stream(StringUtils.split(children)).map(Ints::tryParse).filter(Objects::nonNull)
              .forEach(next::add);
        }
      }
    }
    return new ProcessTable(processes);
  }

  /** On the monotonic clock. */
  public long readAtMs() {
    return readAtMs;
  }

  /** Null if there is none. */
  ProcessStat get(int pid) {
    return processes.get(pid);
  }

  List<ProcessStat> session(int leader) {
    return sessions.get(leader);
  }

  /** These and all below them, by pid. */
  Map<Integer, ProcessStat> withDescendants(Collection<ProcessStat> roots) {
    Map<Integer, ProcessStat> found = new HashMap<>();
    Deque<ProcessStat> next = new ArrayDeque<>(roots);
    while (!next.isEmpty()) {
      ProcessStat process = next.remove();
      if (found.putIfAbsent(process.pid(), process) == null) {
        next.addAll(children.get(process.pid()));
      }
    }
    return found;
  }
}
