/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;

/**
 * The processes of one container, from sample to sample: all below its first one or in its session,
 * and all that once were. The kernel adds a child's CPU time and I/O to the parent that waits for
 * it, so only those that end without such a parent are remembered here. Not thread-safe.
 */
public final class ProcessFamily {
  private final Kernel kernel;
  private final int rootPid;
  private Map<Integer, Member> members = Collections.emptyMap();
  private Consumption departed = Consumption.NONE;
  private Consumption highest = Consumption.NONE;
  private Consumption missedBefore = Consumption.NONE;

  public ProcessFamily(Kernel kernel, int rootPid) {
    this.kernel = kernel;
    this.rootPid = rootPid;
  }

  /** Its first process; null if that has ended. */
  public ProcessStat root() {
    ProcessStat root = kernel.process(rootPid);
    Member known = members.get(rootPid);
    return root == null || (known != null && known.stat.startTicks() != root.startTicks())
        ? null : root;
  }

  /**
   * Looks for new members in the table, and reads each member again.
   *
   * @return false, with nothing changed, if the first process has ended meanwhile: its counters
   *     would count as departed now, and again in the record of its end
   */
  public boolean update(ProcessTable table) {
    // The table may be older than that process.
    Map<Integer, Member> now = read(table, root());
    Member root = now.get(rootPid);
    if (root == null || root.stat.isZombie()) {
      return false;
    }
    replaceMembers(now);
    return true;
  }

  /** Its members and their descendants: all but the orphans that are new since the last update. */
  public ProcessTable findBelow() {
    List<Integer> roots = new ArrayList<>(members.keySet());
    roots.add(rootPid);
    return ProcessTable.below(kernel, roots);
  }

  /** The first process has ended. If its parent left a record, that has all its counters. */
  public void end(ExitRecord record) {
    Map<Integer, Member> last = read(ProcessTable.EMPTY, null);
    if (record != null) {
      last.put(rootPid, new Member(record.parent(), record.counters()));
    }
    replaceMembers(last);
  }

  /** The counters that the kernel still has. */
  public Consumption live() {
    return members.values().stream().map(member -> member.counters)
        .reduce(Consumption.NONE, Consumption::plus);
  }

  /** The last that was seen of members whose counters ended with them. */
  public Consumption departed() {
    return departed;
  }

  public long residentBytes() {
    return members.values().stream().map(member -> member.stat)
        .filter(process -> !borrowsItsParentsMemory(process))
        .mapToLong(ProcessStat::residentBytes).sum();
  }

  Collection<Integer> pids() {
    return members.keySet();
  }

  /**
   * From the text of {@code /proc/<pid>/io}, which only the process's own user may read. Its
   * cancelled bytes are not taken off: they may be another container's, and no counter goes back.
   */
  static Consumption counters(long ticks, String io) {
    List<String[]> rows = Kernel.rows(io);
    return Consumption.NONE.with(Figure.CPU_MS, Kernel.times(ticks, Kernel.TICK_MS))
        .with(Figure.DISK_READ_BYTES, Kernel.value(rows, "read_bytes:"))
        .with(Figure.DISK_WRITE_BYTES, Kernel.value(rows, "write_bytes:"));
  }

  /** Parents come first: a child that is waited for meanwhile is missed once, and never doubled. */
  private Map<Integer, Member> read(ProcessTable table, ProcessStat root) {
    List<ProcessStat> known = new ArrayList<>(table.session(rootPid));
    Optional.ofNullable(root).ifPresent(known::add);
    for (Member member : members.values()) {
      ProcessStat listed = table.get(member.stat.pid());
      if (listed == null || listed.startTicks() == member.stat.startTicks()) {
        known.add(member.stat);
      }
    }
    List<ProcessStat> family = new ArrayList<>(table.withDescendants(known).values());
    family.sort(Comparator.comparingLong(ProcessStat::startTicks).thenComparing(ProcessStat::pid));
    Map<Integer, Member> found = new HashMap<>();
    for (ProcessStat listed : family) {
      String io = Kernel.text(kernel.ofProcess(listed.pid(), "io"));
      ProcessStat now = kernel.process(listed.pid());
      if (now != null && now.startTicks() == listed.startTicks()) {
        Consumption counters = counters(now.ownTicks() + now.reapedTicks(), io);
        Member before = members.get(now.pid());
        // A zombie's I/O is closed to all but root.
        found.put(now.pid(), new Member(now,
            before != null && before.isAlso(now) ? counters.atLeast(before.counters) : counters));
      }
    }
    return found;
  }

  private void replaceMembers(Map<Integer, Member> now) {
    for (Member member : members.values()) {
      if (!livesOn(member, now)) {
        departed = departed.plus(member.counters);
      }
    }
    members = now;
    // A child that died with its parent was taken for waited for. One sample's dip proves nothing.
    Consumption missing = highest.since(live().plus(departed));
    departed = departed.plus(missing.atMost(missedBefore));
    missedBefore = missing.since(missedBefore);
    highest = highest.atLeast(live().plus(departed));
  }

  /** Whether it is still there, itself or in the counters of an ancestor. */
  private boolean livesOn(Member member, Map<Integer, Member> now) {
    Member heir = member;
    for (int steps = 0; steps < members.size() && heir != null; steps++) {
      Member present = now.get(heir.stat.pid());
      if (present != null && (heir.stat.pid() == rootPid || heir.isAlso(present.stat))) {
        return true;
      }
      Member parent = members.get(heir.stat.parent());
      heir = parent != null && parent.stat.reaps() ? parent : null;
    }
    return false;
  }

  /** Between vfork and exec, as when a JVM starts a command, a child shows its parent's memory. */
  private boolean borrowsItsParentsMemory(ProcessStat process) {
    Member parent = members.get(process.parent());
    return parent != null && parent.stat.virtualBytes() == process.virtualBytes()
        && parent.stat.residentBytes() == process.residentBytes();
  }

  private static final class Member {
    private final ProcessStat stat;
    private final Consumption counters;

    Member(ProcessStat stat, Consumption counters) {
      this.stat = stat;
      this.counters = counters;
    }

    boolean isAlso(ProcessStat other) {
      return stat.startTicks() == other.startTicks();
    }
  }
}
