/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.io.File;
import java.io.IOException;

import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.Cgroup;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ExitRecord;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.Namespaces;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ProcessFamily;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ProcessStat;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ProcessTable;
import org.apache.hadoop.yarn.server.nodemanager.util.ProcessIdFileReader;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One launch of a container, and all that the kernel says of it. Its meter's lock guards it. */
final class Launch {
  private static final Logger LOG = LoggerFactory.getLogger(Launch.class);
  private static final long CLOCK_SLACK_MS = 2000;

  private final Host host;
  private final ContainerId id;
  private final String pidFile;
  private final Namespaces.Counter network;
  private final long launchedAt = Time.now();
  private volatile boolean wasSeen;
  private volatile boolean isAdopted;
  /** Of its first process; 0 until it is known. */
  private volatile int pid;
  private ProcessFamily family;
  /** Those that held its processes at the last sample; null before the first. */
  private Cgroup cgroup;
  private Consumption cgroupBefore = Consumption.NONE;
  private Consumption ofCgroup = Consumption.NONE;

  Launch(Host host, ContainerId id, String pidFile) {
    this.host = host;
    this.id = id;
    this.pidFile = pidFile;
    network = host.namespaces().newCounter();
  }

  /** A cgroup can outlive an earlier launch, with its counters. */
  void followAnother() {
    cgroupBefore = host.cgroupOf(id).counters();
  }

  /** Whether its first process is known, running or not. */
  boolean hasBegun() {
    // After a relaunch, the file has the old pid for a while.
    if (!wasSeen && readPid()) {
      family = new ProcessFamily(host.kernel(), pid);
    }
    return family != null;
  }

  /**
   * Whether its first process exists. This needs no lock and opens no file of the process. It
   * notes the pid too, whose file a kill is about to delete.
   */
  boolean hasProcess() {
    return (wasSeen || readPid()) && host.kernel().has(pid);
  }

  /** What can be found of its processes with no walk of /proc. */
  ProcessTable ownProcesses() {
    return family.findBelow();
  }

  /** Whether it began under an earlier NodeManager. */
  boolean isAdopted() {
    return isAdopted;
  }

  boolean isRunning() {
    ProcessStat root = hasBegun() ? family.root() : null;
    return root != null && !root.isZombie();
  }

  /** Returns false if it has ended meanwhile. */
  boolean sample(ProcessTable table) {
    if (!family.update(table)) {
      return false;
    }
    wasSeen = true;
    network.update(family);
    cgroup = host.cgroupOf(id).holding(family);
    ofCgroup = cgroup.counters().atLeast(ofCgroup);
    return true;
  }

  /** Reads what its end has left. Returns its record, or null if there is none. */
  ExitRecord end() {
    ExitRecord record = ExitRecord.read(pidFile);
    family.end(record);
    if (cgroup == null) {
      cgroup = host.cgroupOf(id).ifUsed();
    }
    ofCgroup = cgroup.counters().atLeast(ofCgroup);
    close();
    return record;
  }

  void close() {
    network.close();
  }

  long residentBytes() {
    long bytes = cgroup.residentBytes();
    return bytes >= 0 ? bytes : family.residentBytes();
  }

  /** Each source misses some things that the other sees, so the higher one counts. */
  Consumption counters() {
    return family.live().plus(family.departed()).atLeast(ofCgroup.since(cgroupBefore))
        .plus(network.live()).plus(network.departed());
  }

  /** The part of the counters that a restarted NodeManager would find again. */
  Consumption liveCounters() {
    return family.live().atLeast(ofCgroup).plus(network.live());
  }

  /** Returns whether the pid is known, from now or from before. */
  private boolean readPid() {
    try {
      long writtenAt = new File(pidFile).lastModified();
      String text = ProcessIdFileReader.getProcessId(new org.apache.hadoop.fs.Path(pidFile));
      if (text != null) {
        isAdopted = writtenAt < launchedAt - CLOCK_SLACK_MS;
        pid = Integer.parseInt(text);
      }
    } catch (IOException e) {
      LOG.debug("{} went while it was read", pidFile, e);
    }
    return pid != 0;
  }
}
