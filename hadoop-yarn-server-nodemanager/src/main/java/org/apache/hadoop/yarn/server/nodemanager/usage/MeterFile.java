/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the meters through a restart of the NodeManager. It is a file of our own, because stock
 * kills any container that has an unknown key in the state store. Thread-safe.
 */
final class MeterFile {
  private static final Logger LOG = LoggerFactory.getLogger(MeterFile.class);

  private final Path file;
  private final HookGuard guard;
  private final Collection<ContainerMeter> meters;
  /** A slow disk must hold up neither the heartbeat nor the memory checks. */
  private final ExecutorService writer = new ThreadPoolExecutor(0, 1, 1, TimeUnit.MINUTES,
      new ArrayBlockingQueue<>(1),
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("Usage saver").build(),
      new ThreadPoolExecutor.DiscardPolicy());

  MeterFile(Path recoveryDirectory, Collection<ContainerMeter> meters, HookGuard guard) {
    file = recoveryDirectory.resolve("yarn-usage");
    this.meters = meters;
    this.guard = guard;
  }

  Map<ContainerId, SavedMeter> read() {
    Map<ContainerId, SavedMeter> saved = new HashMap<>();
    int damaged = 0;
    try {
      // Latin-1 takes any bytes.
      for (String line : Files.readAllLines(file, StandardCharsets.ISO_8859_1)) {
        try {
          String[] parts = line.split(" ", 2);
          saved.put(ContainerId.fromString(parts[0]), SavedMeter.parse(parts[1]));
        } catch (RuntimeException e) {
          damaged++;
        }
      }
    } catch (NoSuchFileException e) {
      LOG.debug("There is no {} yet", file);
    } catch (IOException e) {
      LOG.warn("{} cannot be read; containers are measured from now on", file, e);
    }
    if (damaged > 0) {
      LOG.warn("{} has {} damaged lines; their containers are measured from now on", file, damaged);
    }
    return saved;
  }

  void saveSoon() {
    writer.execute(() -> guard.run(this::saveUnlessClosed));
  }

  /** Saves for the last time: the file may be the next NodeManager's as soon as this returns. */
  synchronized void close() {
    writer.shutdown();
    save();
  }

  private synchronized void saveUnlessClosed() {
    if (!writer.isShutdown()) {
      save();
    }
  }

  /** Not synced: containers do not outlive their machine. */
  private void save() {
    Path staged = file.resolveSibling(file.getFileName() + ".new");
    try {
      Files.write(staged, meters.stream().map(meter -> meter.id() + " " + meter.save())
          .collect(Collectors.toList()));
      Files.move(staged, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
