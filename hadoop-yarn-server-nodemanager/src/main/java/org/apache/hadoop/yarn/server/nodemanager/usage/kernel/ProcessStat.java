/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import java.util.function.IntFunction;

import org.apache.commons.lang3.StringUtils;

/** One reading of {@code /proc/<pid>/stat}; proc_pid_stat(5) numbers its fields. Immutable. */
public final class ProcessStat {
  private static final int STATE = 3;
  private static final int PARENT = 4;
  private static final int GROUP = 5;
  private static final int SESSION = 6;
  private static final int USER_TIME = 14;
  private static final int SYSTEM_TIME = 15;
  private static final int CHILDREN_USER_TIME = 16;
  private static final int CHILDREN_SYSTEM_TIME = 17;
  private static final int THREADS = 20;
  private static final int START_TIME = 22;
  private static final int VIRTUAL_BYTES = 23;
  private static final int RESIDENT_PAGES = 24;
  private static final int IGNORED_SIGNALS = 33;
  private static final long SIGCHLD_BIT = 1 << 16;
  private static final long MAX_TICKS = 1L << 48;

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
    this.pid = pid;
    parent = Integer.parseInt(field.apply(PARENT));
    session = Integer.parseInt(field.apply(SESSION));
    ownTicks = upTo(MAX_TICKS, field.apply(USER_TIME)) + upTo(MAX_TICKS, field.apply(SYSTEM_TIME));
    reapedTicks = upTo(MAX_TICKS, field.apply(CHILDREN_USER_TIME))
        + upTo(MAX_TICKS, field.apply(CHILDREN_SYSTEM_TIME));
    startTicks = Long.parseUnsignedLong(field.apply(START_TIME));
    virtualBytes = upTo(Long.MAX_VALUE, field.apply(VIRTUAL_BYTES));
    residentBytes = Kernel.PAGE_BYTES
        * upTo(Kernel.MAX_MEMORY_BYTES / Kernel.PAGE_BYTES, field.apply(RESIDENT_PAGES));
    reaps = (Long.parseUnsignedLong(field.apply(IGNORED_SIGNALS)) & SIGCHLD_BIT) == 0;
    // The state is that of the first thread, which others may outlive.
    zombie = field.apply(STATE).equals("Z") && Kernel.number(field.apply(THREADS)) <= 1;
  }

  /** An impossible figure is 0, and must not hide its process from the memory checks. */
  private static long upTo(long most, String word) {
    long number = Kernel.number(word);
    return number < 0 || number > most ? 0 : number;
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

  /** The columns of stock's dump of a process tree, but the last. Null as for {@link #parse}. */
  static String summary(String text) {
    if (parse(text) == null) {
      return null;
    }
    int nameEnd = text.lastIndexOf(')') + 1;
    String[] afterName = StringUtils.split(text.substring(nameEnd));
    IntFunction<String> field = index -> afterName[index - STATE];
    return String.join(" ", StringUtils.substringBefore(text, " "), field.apply(PARENT),
        field.apply(GROUP), field.apply(SESSION), text.substring(text.indexOf(' ') + 1, nameEnd),
        field.apply(USER_TIME), field.apply(SYSTEM_TIME), field.apply(VIRTUAL_BYTES),
        field.apply(RESIDENT_PAGES));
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
