/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.io.IOUtils;

/**
 * A folder of history files: the cluster's, or a spool. Thread-safe. Any call may block for as long
 * as its file system. On a local disk, a failed read or write is an {@link FSError}.
 */
final class Store {
  private static final String TEMPORARY = "_temporary";
  private static final long TEMPORARY_KEPT_MS = TimeUnit.HOURS.toMillis(1);
  private static final int LISTING_TRIES = 100;

  private final FileSystem fs;
  private final Path root;
  /** Files never change, so each is checked once, unless someone changes it all the same. */
  private final Map<Path, HistoryFile> known = new ConcurrentHashMap<>();
  private final AtomicLong replaced = new AtomicLong();

  Store(FileSystem fs, Path root) {
    this.fs = fs;
    this.root = root;
  }

  /** An instance of our own, which no shutdown hook closes before the last flush. */
  static FileSystem fileSystem(Configuration base, Path path, String umask) throws IOException {
    Configuration conf = new Configuration(base);
    conf.set(CommonConfigurationKeys.FS_PERMISSIONS_UMASK_KEY, umask);
    conf.setClass("fs.file.impl", LocalDisk.class, FileSystem.class);
    conf.setBoolean(CommonConfigurationKeysPublic.FS_AUTOMATIC_CLOSE_KEY, false);
    return FileSystem.newInstance(path.toUri(), conf);
  }

  Path root() {
    return root;
  }

  /** Whether it is reached through the local file system, where absent may mean not mounted. */
  boolean isMounted() {
    return fs instanceof LocalDisk;
  }

  boolean exists() throws IOException {
    return fs.exists(root);
  }

  StoredFiles list(Runnable progress) throws IOException {
    List<HistoryFile> files = new ArrayList<>();
    // In the order in which rows move through them, so that a roll-up in between hides nothing.
    for (Tier tier : Tier.values()) {
      files.addAll(list(tier, progress));
    }
    known.values().retainAll(new HashSet<>(files));
    return new StoredFiles(files);
  }

  /** The files that are not rolled up yet, which are few. */
  Set<Path> incoming() throws IOException {
    return Stream.concat(filesOf(Tier.SURVIVORS).stream(), filesOf(Tier.INCOMING).stream())
        .map(FileStatus::getPath).collect(Collectors.toSet());
  }

  HistoryFile write(Source source, Runnable progress) throws IOException {
    return write(source.header(), out -> source.writeTo(out, progress), folder -> { });
  }

  /** It closes the cursor. */
  HistoryFile write(Header header, Source.Cursor rows) throws IOException {
    try (Source.Cursor open = rows) {
      return write(header, out -> AvroRows.write(out, header, open), folder -> { });
    }
  }

  /**
   * As {@link #write(Header, Source.Cursor)}, and adds the file to those seen.
   *
   * @throws CancellationException if another writer has just put a file there for that time
   */
  HistoryFile writeFirst(Header header, Source.Cursor rows, Set<Path> seen) throws IOException {
    try (Source.Cursor open = rows) {
      HistoryFile file = write(header, out -> AvroRows.write(out, header, open), folder -> {
        if (filesIn(fs, folder).stream().map(FileStatus::getPath).anyMatch(
            path -> !seen.contains(path) && HistoryFile.spanOf(path).overlaps(header.covered()))) {
          throw new CancellationException("another ResourceManager is rolling up");
        }
      });
      seen.add(file.path());
      return file;
    }
  }

  void delete(HistoryFile file) throws IOException {
    // The local file system answers a refusal as it does a file that has gone already.
    if (!fs.delete(file.path(), false) && fs.exists(file.path())) {
      throw new IOException("cannot delete " + file.path());
    }
    known.remove(file.path());
  }

  /** Deletes a file whose rows a new one in the same folder has. */
  void deleteReplaced(HistoryFile file) throws IOException {
    replaced.incrementAndGet();
    delete(file);
  }

  /** Removes what killed writers left. */
  void sweep() throws IOException {
    for (FileStatus left : filesIn(fs, new Path(root, TEMPORARY))) {
      if (System.currentTimeMillis() - left.getModificationTime() > TEMPORARY_KEPT_MS) {
        fs.delete(left.getPath(), false);
      }
    }
  }

  boolean has(HistoryFile file) throws IOException {
    return fs.exists(file.path());
  }

  /** Of those files, as far as their rows have been counted. It does no I/O. */
  long rowsKnown(Predicate<Header> wanted) {
    return known.values().stream().filter(file -> file.problem() == null
        && wanted.test(file.header())).mapToLong(HistoryFile::rows).sum();
  }

  private HistoryFile write(Header header, Content content, Check last) throws IOException {
    Path tier = new Path(root, header.tier().folder());
    Path folder = !header.tier().isRolledUp() ? tier : new Path(tier, "month=" + YearMonth.from(
        Instant.ofEpochMilli(header.covered().from()).atZone(header.rows().zone())));
    Path file = publish(out -> {
      content.writeTo(out);
      last.check(folder);
    }, checksum -> new Path(folder, HistoryFile.nameOf(header, checksum)));
    return remember(fs.getFileStatus(file), header.tier(), () -> { });
  }

  /** Writes a file that appears whole or not at all. Its name may depend on its CRC-32. */
  Path publish(Content content, Function<Checksum, Path> name) throws IOException {
    Path temporary = new Path(new Path(root, TEMPORARY), UUID.randomUUID().toString());
    makeParentOf(temporary);
    try {
      CRC32 checksum = new CRC32();
      try (FSDataOutputStream out = fs.create(temporary, false)) {
        content.writeTo(new CheckedOutputStream(out, checksum) {
          @Override
          public void close() throws IOException {
            // It still has to be synced.
            flush();
          }
        });
        if (out.hasCapability(StreamCapabilities.HSYNC)) {
          out.hsync();
        }
      }
      Path file = name.apply(checksum);
      makeParentOf(file);
      // The same name means the same bytes, from a write that only seemed to fail.
      if (!fs.rename(temporary, file) && !(fs.exists(file) && fs.delete(temporary, false))) {
        throw new IOException("cannot rename " + temporary + " to " + file);
      }
      return file;
    } catch (IOException | RuntimeException | FSError e) {
      // A full store must not be filled further by our attempts.
      IOUtils.cleanupWithLogger(null, () -> fs.delete(temporary, false));
      // HDFS throws its failure again on close, and Java refuses to let that suppress itself.
      if (e instanceof IllegalArgumentException && e.getCause() instanceof IOException) {
        throw (IOException) e.getCause();
      }
      throw e;
    }
  }

  private void makeParentOf(Path file) throws IOException {
    if (!fs.exists(file.getParent()) && !fs.mkdirs(file.getParent())) {
      throw new IOException("cannot create " + file.getParent());
    }
  }

  private HistoryFile remember(FileStatus status, Tier tier, Runnable progress)
      throws IOException {
    HistoryFile file = new HistoryFile(fs, status, tier, progress);
    known.put(status.getPath(), file);
    return file;
  }

  /** A listing is no snapshot: it can miss both a file and the one that replaces it meanwhile. */
  private List<HistoryFile> list(Tier tier, Runnable progress) throws IOException {
    for (int tries = 1;; tries++) {
      long before = replaced.get();
      boolean hasChanged = false;
      List<HistoryFile> files = new ArrayList<>();
      for (FileStatus status : filesOf(tier)) {
        progress.run();
        HistoryFile file = known.get(status.getPath());
        try {
          files.add(
              file != null && file.holdsFor(status) ? file : remember(status, tier, progress));
        } catch (FileNotFoundException e) {
          hasChanged = true;
        }
      }
      // Rolled-up files are never replaced. They go only when a coarser tier has their rows.
      if (tier.isRolledUp() || (!hasChanged && replaced.get() == before)) {
        return files;
      } else if (tries == LISTING_TRIES) {
        throw new IOException(new Path(root, tier.folder()) + " keeps changing");
      }
    }
  }

  private List<FileStatus> filesOf(Tier tier) throws IOException {
    return filesIn(fs, new Path(root, tier.folder()));
  }

  /** Names that start with a dot or an underscore are other tools' own. */
  static List<FileStatus> filesIn(FileSystem fs, Path folder) throws IOException {
    FileStatus[] entries;
    try {
      entries = fs.listStatus(folder,
          path -> !path.getName().startsWith(".") && !path.getName().startsWith("_"));
    } catch (FileNotFoundException e) {
      return new ArrayList<>();
    }
    List<FileStatus> files = new ArrayList<>();
    for (FileStatus entry : entries) {
      if (entry.isDirectory()) {
        files.addAll(filesIn(fs, entry.getPath()));
      } else {
        files.add(entry);
      }
    }
    return files;
  }

  private interface Check {
    void check(Path folder) throws IOException;
  }

  /** A file's bytes. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }
}
