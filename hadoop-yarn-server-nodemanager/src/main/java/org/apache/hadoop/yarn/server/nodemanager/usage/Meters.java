/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.ProcessTable;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The meters of all containers that the NodeManager knows. Thread-safe. */
final class Meters {
  private static final Logger LOG = LoggerFactory.getLogger(Meters.class);
  /** How long a kill waits for the last sample of its container. */
  private static final long KILL_PATIENCE_MS = 100;
  /** With its first process gone, only the report of its end and the cleanup are waiting. */
  private static final long END_PATIENCE_MS = 2000;

  private final Host host;
  private final HookGuard guard;
  private final Map<ContainerId, ContainerMeter> meters = new ConcurrentHashMap<>();
  /** A process's files can block their reader, and a container can have any number of them. */
  private final ExecutorService lastSamplers = new ThreadPoolExecutor(0, Integer.MAX_VALUE, 5,
      TimeUnit.SECONDS, new SynchronousQueue<>(),
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("Usage last sampler").build());
  /** Null if containers do not outlive the NodeManager. */
  private MeterFile file;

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
    for (ContainerMeter meter : meters.values()) {
      guard.run(() -> {
        // The walk comes before the meter's lock, which a last sample needs.
        if (meter.launch() != null) {
          meter.sample(table.get());
        }
      });
    }
    if (!meters.isEmpty()) {
      changed();
    }
  }

  /** If the sample takes too long, it goes on without the caller. */
  void sampleLast(ContainerId id) {
    ContainerMeter meter = meters.get(id);
    Launch launch = meter == null ? null : meter.launch();
    if (launch == null) {
      return;
    }
    long patienceMs = launch.hasProcess() ? KILL_PATIENCE_MS : END_PATIENCE_MS;
    CountDownLatch done = new CountDownLatch(1);
    lastSamplers.execute(() -> {
      guard.run(() -> {
        meter.sampleLast(launch);
        changed();
      });
      done.countDown();
    });
    try {
      if (!done.await(patienceMs, TimeUnit.MILLISECONDS)) {
        LOG.debug("The last sample of {} takes over {} ms", id, patienceMs);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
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
}
