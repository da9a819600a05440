/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import java.nio.file.Path;
import java.nio.file.Paths;

import org.apache.hadoop.yarn.server.usage.Consumption;

/**
 * The counters of a whole container, as the shell that waited for it saw them. Without this, what a
 * container does after its last sample would go with its processes. Immutable.
 */
public final class ExitRecord {
  private final ProcessStat parent;
  private final Consumption counters;
  private final long writtenAt;

  private ExitRecord(ProcessStat parent, String io, long writtenAt) {
    this.parent = parent;
    this.writtenAt = writtenAt;
    counters = ProcessFamily.counters(parent.reapedTicks(), io);
  }

  /** The line with which that shell writes it. */
  public static String command(String pidFile) {
    return "/bin/cat /proc/$$/stat /proc/$$/io 2>/dev/null >\"" + beside(pidFile) + "\"";
  }

  public static Path beside(String pidFile) {
    return Paths.get(pidFile + ".usage");
  }

  /** Null if there is none. */
  public static ExitRecord read(String pidFile) {
    String text = Kernel.text(beside(pidFile));
    ProcessStat parent = ProcessStat.parse(text);
    return parent == null ? null
        : new ExitRecord(parent, text, beside(pidFile).toFile().lastModified());
  }

  /** Milliseconds since the epoch. */
  public long writtenAt() {
    return writtenAt;
  }

  ProcessStat parent() {
    return parent;
  }

  Consumption counters() {
    return counters;
  }
}
