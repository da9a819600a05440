/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.Closeable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.thirdparty.com.google.common.collect.LinkedListMultimap;
import org.apache.hadoop.thirdparty.com.google.common.collect.ListMultimap;
import org.apache.hadoop.thirdparty.com.google.common.net.PercentEscaper;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * The folder of history files. Thread-safe. Any call may block for as long as its file system. On
 * a local disk, a failed read or write is an {@link FSError}.
 */
final class Store implements Closeable {
  private static final String TEMPORARY = "_temporary";
  private static final long TEMPORARY_KEPT_MS = TimeUnit.HOURS.toMillis(1);
  private static final long PROBLEM_KEPT_MS = TimeUnit.MINUTES.toMillis(5);
  private static final int LISTING_TRIES = 4;

  private final FileSystem fs;
  private final Path root;
  /** Files never change, so each is checked once, unless someone changes it all the same. */
  private final Map<Path, Checked> checked = new ConcurrentHashMap<>();
  private final AtomicLong written = new AtomicLong();

  Store(Configuration base, HistorySettings settings) throws IOException {
    Configuration conf = new Configuration(base);
    conf.set(CommonConfigurationKeys.FS_PERMISSIONS_UMASK_KEY, settings.umask());
    // Hadoop's usual local file system doubles the files, and moves a damaged one out of sight.
    conf.setClass("fs.file.impl", RawLocalFileSystem.class, FileSystem.class);
    Path parent = parent(settings);
    // Our own instance, which no shutdown hook closes before the last flush.
    conf.setBoolean(CommonConfigurationKeysPublic.FS_AUTOMATIC_CLOSE_KEY, false);
    fs = FileSystem.newInstance(parent.toUri(), conf);
    root = new Path(parent.isAbsolute() ? fs.makeQualified(parent)
        : new Path(fs.getHomeDirectory(), parent), clusterFolder(conf));
  }

  /** Where history would be, for messages while the store cannot even be opened. */
  static String describe(Configuration conf, HistorySettings settings) {
    Path parent = parent(settings);
    return parent + "/" + clusterFolder(conf)
        + (parent.isAbsolute() ? "" : " in the home directory on "
            + FileSystem.getDefaultUri(conf));
  }

  private static Path parent(HistorySettings settings) {
    if (settings.directory() != null) {
      return settings.directory();
    }
    // Hadoop's own build sets this for every test, and no test may write to a real home.
    String testData = System.getProperty("test.build.data");
    return testData == null ? new Path("yarn-usage")
        : new Path(new File(testData, "yarn-usage").getAbsoluteFile().toURI());
  }

  private static String clusterFolder(Configuration conf) {
    return new PercentEscaper("-_", false)
        .escape(conf.getTrimmed(YarnConfiguration.RM_CLUSTER_ID, "default"));
  }

  Path root() {
    return root;
  }

  /** The files that touch that time. */
  Listing list(Spans time) throws IOException {
    Listing listing = new Listing();
    Set<Path> present = new HashSet<>();
    for (Map.Entry<Tier, FileStatus> entry : allFiles().entries()) {
      Path path = entry.getValue().getPath();
      present.add(path);
      if (!HistoryFile.spanOf(path).within(time).isEmpty()) {
        Checked file = check(entry.getValue(), entry.getKey());
        if (file.problem == null) {
          listing.files.add(file.file);
        } else {
          listing.unreadable.put(path.toString(), file.problem);
        }
      }
    }
    checked.keySet().retainAll(present);
    return listing;
  }

  /** What is stored, by the files' names, so that a damaged file's time is not charged again. */
  Spans timeInNames() throws IOException {
    return allFiles().values().stream().map(status -> HistoryFile.spanOf(status.getPath()))
        .filter(span -> !span.isEmpty() && span.to() != Long.MAX_VALUE)
        .reduce(Spans.NONE, Spans::plus);
  }

  /** The file appears whole or not at all. */
  void write(Header header, Source.Cursor rows) throws IOException {
    Path folder = new Path(root, header.tier().folder());
    if (header.tier() != Tier.INCOMING) {
      folder = new Path(folder, "month="
          + YearMonth.from(Instant.ofEpochMilli(header.covered().from())
              .atZone(header.rows().zone())));
    }
    Path temporary = new Path(new Path(root, TEMPORARY), UUID.randomUUID().toString());
    for (Path needed : Arrays.asList(temporary.getParent(), folder)) {
      if (!fs.exists(needed) && !fs.mkdirs(needed)) {
        throw new IOException("cannot create " + needed);
      }
    }
    try {
      String name;
      try (FSDataOutputStream out = fs.create(temporary, false)) {
        name = HistoryFile.write(out, header, rows);
        if (out.hasCapability(StreamCapabilities.HSYNC)) {
          out.hsync();
        }
      }
      rename(temporary, new Path(folder, name));
      written.incrementAndGet();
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

  void delete(HistoryFile file) throws IOException {
    // The local file system answers a refusal as it does a file that has gone already.
    if (!fs.delete(file.path(), false) && fs.exists(file.path())) {
      throw new IOException("cannot delete " + file.path());
    }
  }

  /** Removes what killed writers left. */
  void sweep() throws IOException {
    for (FileStatus left : filesIn(new Path(root, TEMPORARY))) {
      if (System.currentTimeMillis() - left.getModificationTime() > TEMPORARY_KEPT_MS) {
        fs.delete(left.getPath(), false);
      }
    }
  }

  @Override
  public void close() throws IOException {
    fs.close();
  }

  private void rename(Path from, Path to) throws IOException {
    if (fs instanceof RawLocalFileSystem) {
      // Its own rename falls back on a copy, which can leave half a file under the final name.
      RawLocalFileSystem local = (RawLocalFileSystem) fs;
      Files.move(local.pathToFile(from).toPath(), local.pathToFile(to).toPath(),
          StandardCopyOption.ATOMIC_MOVE);
    } else if (!fs.rename(from, to)) {
      throw new IOException("cannot rename " + from + " to " + to);
    }
  }

  /**
   * Tiers are listed in the order in which rows move through them, so a roll-up in between hides
   * nothing.
   */
  private ListMultimap<Tier, FileStatus> allFiles() throws IOException {
    ListMultimap<Tier, FileStatus> files = LinkedListMultimap.create();
    for (Tier tier : Tier.values()) {
      // A listing is no snapshot: it can miss both a file and the one that replaces it meanwhile.
      long before;
      int tries = 0;
      do {
        before = written.get();
        files.replaceValues(tier, filesIn(new Path(root, tier.folder())));
      } while (written.get() != before && ++tries < LISTING_TRIES);
    }
    return files;
  }

  private Checked check(FileStatus status, Tier tier) throws IOException {
    Checked file = checked.get(status.getPath());
    if (file == null || !file.holdsFor(status)) {
      try {
        file = new Checked(status, new HistoryFile(fs, status, tier), null);
      } catch (HistoryFile.Unreadable e) {
        file = new Checked(status, null, e.getMessage());
      } catch (IOException | FSError e) {
        // If the store still answers, the fault is this file's, such as a lost block.
        if (e instanceof InterruptedIOException || !fs.exists(status.getPath())) {
          throw e;
        }
        file = new Checked(status, null, "it cannot be read: " + e);
      }
      checked.put(status.getPath(), file);
    }
    return file;
  }

  /** Names that start with a dot or an underscore are other tools' own. */
  private List<FileStatus> filesIn(Path folder) throws IOException {
    FileStatus[] entries;
    try {
      entries = fs.listStatus(folder, path -> !path.getName().matches("[._].*"));
    } catch (FileNotFoundException e) {
      return new ArrayList<>();
    }
    List<FileStatus> files = new ArrayList<>();
    for (FileStatus entry : entries) {
      if (entry.isDirectory()) {
        files.addAll(filesIn(entry.getPath()));
      } else {
        files.add(entry);
      }
    }
    return files;
  }

  /** What was found. */
  static final class Listing {
    private final List<HistoryFile> files = new ArrayList<>();
    private final Map<String, String> unreadable = new TreeMap<>();

    List<HistoryFile> files() {
      return files;
    }

    /** Why, by path. */
    Map<String, String> unreadable() {
      return unreadable;
    }
  }

  private static final class Checked {
    private final FileStatus status;
    private final HistoryFile file;
    private final String problem;
    private final long checkedAt = Time.monotonicNow();

    Checked(FileStatus status, HistoryFile file, String problem) {
      this.status = status;
      this.file = file;
      this.problem = problem;
    }

    boolean holdsFor(FileStatus now) {
      return status.getLen() == now.getLen()
          && status.getModificationTime() == now.getModificationTime()
          && (file == null ? Time.monotonicNow() - checkedAt < PROBLEM_KEPT_MS : !file.hasFailed());
    }
  }
}
