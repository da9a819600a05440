/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;

import org.apache.commons.lang3.StringUtils;

/** One reading of {@code /proc/<pid>/stat}; proc_pid_stat(5) numbers its fields. Immutable. */
public final class ProcessStat {
  private static final int STATE = 3;
  private static final int PARENT = 4;
  private static final int SESSION = 6;
  private static final int USER_TIME = 14;
  private static final int SYSTEM_TIME = 15;
  private static final int CHILDREN_USER_TIME = 16;
  private static final int CHILDREN_SYSTEM_TIME = 17;
  private static final int START_TIME = 22;
  private static final int VIRTUAL_BYTES = 23;
  private static final int RESIDENT_PAGES = 24;
  private static final int IGNORED_SIGNALS = 33;
  private static final long SIGCHLD_BIT = 1 << 16;

  private final int pid;
  private final int parent;
  private final int session;
  private final long ownTicks;
  private final long reapedTicks;
  private final long startTicks;
  private final long virtualBytes;
  private final long residentBytes;
  private final boolean reaps;
  private final boolean zombie;

  private ProcessStat(int pid, IntFunction<String> field) {
    IntToLongFunction number = index -> Long.parseUnsignedLong(field.apply(index));
    this.pid = pid;
    parent = Integer.parseInt(field.apply(PARENT));
    session = Integer.parseInt(field.apply(SESSION));
    ownTicks = number.applyAsLong(USER_TIME) + number.applyAsLong(SYSTEM_TIME);
    reapedTicks = number.applyAsLong(CHILDREN_USER_TIME) + number.applyAsLong(CHILDREN_SYSTEM_TIME);
    startTicks = number.applyAsLong(START_TIME);
    virtualBytes = number.applyAsLong(VIRTUAL_BYTES);
    residentBytes = number.applyAsLong(RESIDENT_PAGES) * Kernel.PAGE_BYTES;
    reaps = (number.applyAsLong(IGNORED_SIGNALS) & SIGCHLD_BIT) == 0;
    zombie = field.apply(STATE).equals("Z");
  }

  /** Null if the text is cut short. The name may hold spaces, brackets and line ends. */
  static ProcessStat parse(String text) {
    String[] afterName = StringUtils.split(text.substring(text.lastIndexOf(')') + 1), " \n",
        IGNORED_SIGNALS - STATE + 2);
    if (afterName.length <= IGNORED_SIGNALS - STATE + 1) {
      return null;
    }
    try {
      return new ProcessStat(Integer.parseInt(StringUtils.substringBefore(text, " ")),
          index -> afterName[index - STATE]);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  public int pid() {
    return pid;
  }

  int parent() {
    return parent;
  }

  int session() {
    return session;
  }

  long ownTicks() {
    return ownTicks;
  }

  /** Of the children that it has waited for, and theirs. */
  long reapedTicks() {
    return reapedTicks;
  }

  /** With the pid, this tells a process from any other. */
  long startTicks() {
    return startTicks;
  }

  long virtualBytes() {
    return virtualBytes;
  }

  long residentBytes() {
    return residentBytes;
  }

  /** The children of a process that ignores SIGCHLD leave it none of their counters. */
  boolean reaps() {
    return reaps;
  }

  public boolean isZombie() {
    return zombie;
  }
}
