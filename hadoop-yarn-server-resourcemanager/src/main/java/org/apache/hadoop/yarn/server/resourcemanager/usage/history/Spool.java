/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.thirdparty.com.google.common.collect.Iterables;
import org.apache.hadoop.thirdparty.com.google.common.collect.Maps;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * A private folder on the local disk, in which rows wait for the store. It is locked while open, so
 * two ResourceManagers on one host each get their own. Thread-safe.
 */
final class Spool implements Closeable {
  private static final int MOST_ON_A_HOST = 16;
  private static final String MEMO = "_memo.properties";
  private static final String ID = "id";
  private static final String ADDRESS = "address";
  private static final String LAST_STORE = "store";
  private static final String RECORDED = "recorded";

  private final java.nio.file.Path folder;
  private final FileChannel lock;
  private final Properties memo;
  private final FileSystem fs;
  private final Store files;

  private Spool(Configuration conf, java.nio.file.Path folder, FileChannel lock)
      throws IOException {
    this.folder = folder;
    this.lock = lock;
    memo = readMemo(folder);
    Path root = new Path(folder.toUri());
    fs = Store.fileSystem(conf, root, "077");
    files = new Store(fs, root);
  }

  /**
   * The folder that this address had, or else the first one that is free. In the directory that all
   * clusters of a host share, one that another port has used is another cluster's.
   */
  static Spool open(Configuration conf, HistorySettings settings) throws IOException {
    java.nio.file.Path parent = settings.spool(conf);
    // Java 8 cannot create a folder that is a link to one.
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    // This fails if the folder is another user's, who could read or forge rows.
    Files.setPosixFilePermissions(parent, PosixFilePermissions.fromString("rwx------"));
    String address = ClusterMarks.address(conf, HAUtil.isHAEnabled(conf)
        ? HAUtil.addSuffix(YarnConfiguration.RM_ADDRESS, HAUtil.getRMHAId(conf))
        : YarnConfiguration.RM_ADDRESS);
    List<java.nio.file.Path> folders = new ArrayList<>();
    for (int i = 1; i <= MOST_ON_A_HOST; i++) {
      java.nio.file.Path folder = parent.resolve(
          Objects.toString(HistorySettings.clusterId(conf), ClusterFolder.DEFAULT) + "." + i);
      String owner = readMemo(folder).getProperty(ADDRESS);
      if (address.equals(owner)) {
        folders.add(0, folder);
      } else if (owner == null || !settings.isSpoolShared(conf)
          || portOf(owner).equals(portOf(address))) {
        folders.add(folder);
      }
    }
    for (java.nio.file.Path folder : folders) {
      FileChannel lock = tryLock(folder);
      if (lock != null) {
        try {
          Spool spool = new Spool(conf, folder, lock);
          spool.note(ADDRESS, address);
          spool.note(ID, spool.memo.getProperty(ID, UUID.randomUUID().toString()));
          return spool;
        } catch (IOException | RuntimeException e) {
          lock.close();
          throw e;
        }
      }
    }
    throw new IOException("all " + MOST_ON_A_HOST + " folders in it are in use");
  }

  Store files() {
    return files;
  }

  String id() {
    return memo.getProperty(ID);
  }

  /** The folder that rows last went to; null if none ever did. */
  Path lastStore() {
    String uri = memo.getProperty(LAST_STORE);
    return uri == null ? null : new Path(URI.create(uri));
  }

  void setLastStore(Path root) throws IOException {
    note(LAST_STORE, root.toUri().toString());
  }

  /** The time that has rows, for a start with the clock set back while the store is down. */
  Spans recorded() {
    return Spans.parse(memo.getProperty(RECORDED, ""));
  }

  void setRecorded(Spans time) throws IOException {
    note(RECORDED, time.toString());
  }

  /** The rows' files, oldest first. */
  List<HistoryFile> waiting(Runnable progress) throws IOException {
    List<HistoryFile> waiting = files.list(progress).files();
    waiting.sort(Comparator.<HistoryFile>comparingLong(file -> file.header().covered().from())
        .thenComparing(Source::header, Header.PRECEDENCE));
    return waiting;
  }

  /**
   * Keeps a long outage to a file for each hour, and for each day once fine rows would be gone. The
   * oldest file stays as it is: the store may have it already, from a write that seemed to fail.
   */
  void compact(HistorySettings settings, long now, Runnable progress) throws IOException {
    Map<Map.Entry<Grid, Long>, List<HistoryFile>> byPeriod = new HashMap<>();
    List<HistoryFile> waiting =
        Source.select(waiting(progress), header -> header.tier() == Tier.INCOMING);
    for (HistoryFile file : Iterables.skip(waiting, 1)) {
      ZoneId zone = file.header().rows().zone();
      long from = file.header().covered().from();
      Grid days = settings.files(Tier.DAILY, zone);
      boolean isOld = days.next(from) < now - settings.keptMs(Tier.FINE);
      Grid periods = isOld ? days : settings.files(Tier.FINE, zone);
      // Survivors may still be added to the newest.
      if (periods.next(from) < now - settings.nodeExpiryMs()) {
        Grid rows = settings.rows(isOld ? Tier.HOURLY : Tier.FINE, zone);
        byPeriod.computeIfAbsent(Maps.immutableEntry(rows, periods.floor(from)),
            unused -> new ArrayList<>()).add(file);
      }
    }
    for (Map.Entry<Grid, Long> period : byPeriod.keySet()) {
      List<HistoryFile> parts = byPeriod.get(period);
      if (parts.size() > 1) {
        Grid rows = period.getKey();
        List<Claim> claims = Claim.divide(parts, Spans.ALL);
        files.write(
            Header.of(Tier.INCOMING, claims, rows), new Merge(claims, Buckets.of(rows), progress));
        for (HistoryFile part : parts) {
          files.deleteReplaced(part);
        }
      }
    }
    for (HistoryFile file : waiting(progress)) {
      file.countRows(progress);
    }
  }

  @Override
  public void close() {
    IOUtils.cleanupWithLogger(null, fs, lock);
  }

  private synchronized void note(String key, String value) throws IOException {
    if (!value.equals(memo.setProperty(key, value))) {
      files.publish(out -> memo.store(out, null),
          checksum -> new Path(folder.resolve(MEMO).toUri()));
    }
  }

  private static String portOf(String address) {
    return StringUtils.substringAfterLast(address, ":");
  }

  private static Properties readMemo(java.nio.file.Path folder) throws IOException {
    Properties memo = new Properties();
    if (Files.exists(folder.resolve(MEMO))) {
      try (InputStream in = Files.newInputStream(folder.resolve(MEMO))) {
        memo.load(in);
      }
    }
    return memo;
  }

  /** Null if another ResourceManager has it. */
  private static FileChannel tryLock(java.nio.file.Path folder) throws IOException {
    FileChannel channel = FileChannel.open(Files.createDirectories(folder).resolve("_lock"),
        StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    boolean locked = false;
    try {
      locked = channel.tryLock() != null;
      return locked ? channel : null;
    } catch (OverlappingFileLockException e) {
      return null;
    } finally {
      if (!locked) {
        channel.close();
      }
    }
  }
}
