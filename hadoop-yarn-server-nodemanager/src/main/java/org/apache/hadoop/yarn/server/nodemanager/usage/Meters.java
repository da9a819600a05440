/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ProcessTable;
import org.apache.hadoop.yarn.server.usage.HookGuard;

/** The meters of all containers that the NodeManager knows. Thread-safe. */
final class Meters {
  /** Kills come in bursts, which can share a walk of /proc. */
  private static final long FRESH_MS = 100;

  private final Host host;
  private final HookGuard guard;
  private final Map<ContainerId, ContainerMeter> meters = new ConcurrentHashMap<>();
  /** Null if containers do not outlive the NodeManager. */
  private MeterFile file;
  private ProcessTable forKills;

  Meters(Host host, HookGuard guard) {
    this.host = host;
    this.guard = guard;
  }

  /** Call it before all else. */
  void keepIn(Path recoveryDirectory) {
    file = new MeterFile(recoveryDirectory, meters.values(), guard);
    file.read().forEach((id, saved) -> meters.put(id, new ContainerMeter(host, id, saved)));
  }

  void launched(ContainerId id, String pidFile) {
    try {
      meters.computeIfAbsent(id, unused -> new ContainerMeter(host, id, SavedMeter.NEW))
          .launched(pidFile);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void sampleAll(Supplier<ProcessTable> table) {
    meters.values().forEach(meter -> guard.run(() -> meter.sample(table)));
    if (!meters.isEmpty()) {
      changed();
    }
  }

  void sampleLast(ContainerId id) {
    ContainerMeter meter = meters.get(id);
    if (meter != null) {
      meter.sampleLast(this::freshTable);
      changed();
    }
  }

  /** Null if it was never launched. */
  ContainerMeter get(ContainerId id) {
    return meters.get(id);
  }

  Collection<ContainerMeter> all() {
    return meters.values();
  }

  /** The ResourceManager has all that was sent, so containers that are gone can be forgotten. */
  void confirm(Predicate<ContainerId> isKnown) {
    boolean isNews = false;
    for (Iterator<ContainerMeter> each = meters.values().iterator(); each.hasNext();) {
      ContainerMeter meter = each.next();
      isNews |= meter.confirm();
      if (!isKnown.test(meter.id())) {
        each.remove();
        meter.close();
        isNews = true;
      }
    }
    if (isNews) {
      changed();
    }
  }

  void close() {
    if (file != null) {
      file.close();
    }
  }

  private void changed() {
    if (file != null) {
      file.saveSoon();
    }
  }

  private synchronized ProcessTable freshTable() {
    if (forKills == null || Time.monotonicNow() - forKills.readAtMs() > FRESH_MS) {
      forKills = ProcessTable.read(host.kernel());
    }
    return forKills;
  }
}
