/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.io.IOException;
import java.nio.file.Files;

import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ExitRecord;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ProcessTable;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;

/**
 * One container's figures, over all its launches, and how much of them the ResourceManager has.
 * Sampling takes this object's lock; reporting never waits for it.
 */
final class ContainerMeter {
  private static final double MB = 1 << 20;

  private final Host host;
  private final ContainerId id;
  private volatile SavedMeter state;
  private volatile Consumption counted;
  private volatile Consumption sent;
  private volatile Launch launch;
  /** The figures at some moment, and the launch's counters then; null until they are known. */
  private Consumption carried;
  private Consumption countersThen;
  private long sampledAt;
  private boolean resumes;

  ContainerMeter(Host host, ContainerId id, SavedMeter saved) {
    this.host = host;
    this.id = id;
    state = saved;
    counted = saved.counted();
    sent = counted;
    resumes = saved.isRunning();
  }

  /** A process is about to start, or a restarted NodeManager has found one. */
  synchronized void launched(String pidFile) throws IOException {
    close();
    launch = new Launch(host, id, pidFile);
    carried = latest();
    countersThen = resumes ? state.liveCounters() : null;
    // Only the wall clock spans a restart.
    sampledAt = host.now() - (resumes ? Math.max(0, Time.now() - state.sampledAt()) : 0);
    if (!resumes && !carried.equals(Consumption.NONE)) {
      launch.followAnother();
      Files.deleteIfExists(ExitRecord.beside(pidFile));
    }
  }

  /** Returns false if it is not running. */
  synchronized boolean sample(ProcessTable table) {
    if (launch == null || !launch.isRunning() || !launch.sample(table)) {
      return false;
    }
    long now = host.now();
    if (countersThen == null) {
      // What it used under a NodeManager that did not measure belongs to no known time.
      countersThen = launch.isAdopted() ? launch.counters() : Consumption.NONE;
    } else if (resumes) {
      // A process that had left the session may not be found again.
      countersThen = countersThen.atMost(launch.counters());
    }
    long bytes = launch.residentBytes();
    Consumption figures = advance(now - sampledAt, bytes / MB)
        .with(Figure.MEMORY_MB, (long) Math.ceil(bytes / MB));
    sampledAt = now;
    resumes = false;
    state = new SavedMeter(figures, Consumption.NONE, launch.liveCounters(), Time.now());
    return true;
  }

  /** It has ended, or is about to be killed: this may be the last chance to see anything. */
  synchronized void sampleLast(Launch ending) {
    // A slow sampler may find the next launch.
    if (launch != ending || !launch.hasBegun() || sample(launch.ownProcesses())) {
      return;
    }
    ExitRecord record = launch.end();
    long ms = host.now() - sampledAt;
    if (resumes) {
      ms = record == null ? 0 : Math.max(0, Math.min(ms, record.writtenAt() - state.sampledAt()));
    }
    boolean wasNeverMeasured = countersThen == null && launch.isAdopted();
    if (countersThen == null) {
      countersThen = Consumption.NONE;
    }
    Consumption figures = advance(ms, (double) latest().get(Figure.MEMORY_MB));
    if (!wasNeverMeasured && figures.has(Figure.CPU_MS)) {
      state = SavedMeter.ended(figures.with(Figure.MEMORY_MB, Consumption.UNAVAILABLE));
    }
    launch = null;
    resumes = false;
  }

  synchronized void close() {
    if (launch != null) {
      launch.close();
      launch = null;
    }
  }

  /** Null if none is being followed. */
  Launch launch() {
    return launch;
  }

  ContainerId id() {
    return id;
  }

  /** {@link Consumption#NONE} before the first sample. */
  Consumption latest() {
    return state.latest();
  }

  /** What a ResourceManager has confirmed. */
  Consumption counted() {
    return counted;
  }

  /** The latest figures, which the next confirmation is about. */
  Consumption send() {
    Consumption figures = latest();
    sent = figures;
    return figures;
  }

  /** Returns whether that is news. */
  boolean confirm() {
    Consumption before = counted;
    counted = sent;
    return !before.equals(counted);
  }

  SavedMeter save() {
    return state.withCounted(counted);
  }

  /** The figures after so much more time with that memory, which is negative if it is unknown. */
  private Consumption advance(long ms, double memoryMb) {
    Consumption more = Consumption.NONE.with(Figure.MEASURED_MS, ms);
    Consumption peak = Consumption.NONE;
    if (memoryMb >= 0) {
      more = more.with(Figure.MEMORY_MB_MS, (long) (memoryMb * ms));
      peak = peak.with(Figure.PEAK_MEMORY_MB, (long) Math.ceil(memoryMb));
    }
    return latest().plus(more).atLeast(peak)
        .atLeast(carried.plus(launch.counters().since(countersThen)));
  }
}
