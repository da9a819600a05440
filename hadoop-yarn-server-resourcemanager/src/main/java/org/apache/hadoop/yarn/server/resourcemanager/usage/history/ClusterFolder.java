/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.com.google.common.io.ByteStreams;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a cluster's own folder in the history directory. That is its cluster-id, if it has one.
 * Otherwise it is "default" or "default-" and a suffix, whichever has the cluster's marks.
 */
final class ClusterFolder {
  static final String DEFAULT = "default";

  private static final String MARKS = "_cluster";
  /** A cluster that has stored nothing for so long may have moved. */
  private static final long SILENCE_MS = TimeUnit.MINUTES.toMillis(3);
  private static final long WAIT_FOR_NODES_MS = TimeUnit.MINUTES.toMillis(30);
  private static final Logger LOG = LoggerFactory.getLogger(ClusterFolder.class);

  private final FileSystem fs;
  private final Path directory;
  private final String clusterId;
  private String written;

  /** The id is null if the cluster has none. */
  ClusterFolder(FileSystem fs, Path directory, String clusterId) {
    this.fs = fs;
    this.directory = directory;
    this.clusterId = clusterId;
  }

  /**
   * The folder that is known to be this cluster's; null if none is.
   *
   * @param lastUsed where this ResourceManager last stored rows, or null
   */
  Path find(ClusterMarks ours, Path lastUsed) throws IOException {
    if (clusterId != null) {
      return new Path(directory, clusterId);
    }
    if (lastUsed != null && directory.equals(lastUsed.getParent())
        && isNameless(lastUsed.getName())) {
      // If our own folder cannot be read, it must not pass for somebody else's.
      ClusterMarks theirs = read(lastUsed);
      if (theirs == null || ours.isSameCluster(theirs)) {
        return lastUsed;
      }
    }
    return readable().entrySet().stream().filter(folder -> ours.isSameCluster(folder.getValue()))
        .map(Map.Entry::getKey).findFirst().orElse(null);
  }

  /**
   * For a cluster that {@link #find} does not know: the folder of one that had the same nodes or
   * address and has stopped, or null. It throws while that cannot be told yet.
   */
  Path findStopped(ClusterMarks ours, long activeSince, long now) throws IOException {
    for (Map.Entry<Path, ClusterMarks> folder : readable().entrySet()) {
      ClusterMarks theirs = folder.getValue();
      if (!theirs.hasNodes()) {
        continue;
      }
      long lastRow = filesIn(new Path(folder.getKey(), Tier.INCOMING.folder())).stream()
          .map(HistoryFile::spanOf).reduce(Spans.of(0, 1), Spans::plus).to();
      boolean isSilent = now - lastRow > SILENCE_MS;
      boolean hasItsNodes = ours.shareOfNodesIn(theirs) >= 0.5;
      boolean hasItsAddress = ours.hasAddressOf(theirs);
      if (isSilent && (hasItsAddress || (hasItsNodes && theirs.shareOfNodesIn(ours) >= 0.5))) {
        LOG.info("This cluster is the one that wrote {}, and goes on with it", folder.getKey());
        mark(folder.getKey(), () -> ours);
        return folder.getKey();
      }
      // The first nodes to register may be new ones, and the others still to be moved.
      boolean mayBeOurs = isSilent || (lastRow < activeSince + SILENCE_MS / 3
          && (hasItsAddress || hasItsNodes || !ours.hasNodes()));
      if (mayBeOurs && (!ours.hasNodes() || now - activeSince < WAIT_FOR_NODES_MS)) {
        throw new IOException("this cluster has no " + YarnConfiguration.RM_CLUSTER_ID + ", and its"
            + " nodes or time have yet to show whether " + folder.getKey() + " is its history");
      }
    }
    return null;
  }

  /** The folder "default" if no cluster has marked it, as earlier releases did not; or null. */
  Path unclaimed() throws IOException {
    Path folder = new Path(directory, DEFAULT);
    try {
      return filesIn(new Path(folder, MARKS)).isEmpty() ? folder : null;
    } catch (AccessControlException | AccessDeniedException e) {
      if (fs.getFileStatus(folder).getOwner()
          .equals(UserGroupInformation.getCurrentUser().getShortUserName())) {
        throw e;
      }
      return null;
    }
  }

  /** Takes a folder for a cluster that has none. */
  Path claim(ClusterMarks ours) throws IOException {
    Path folder = unclaimed();
    while (folder == null || !tryToClaim(folder, ours)) {
      folder = new Path(directory, DEFAULT + "-" + UUID.randomUUID().toString().substring(0, 8));
    }
    return folder;
  }

  /** Leaves these marks in the cluster's folder, if they are news. */
  void mark(Path folder, Supplier<ClusterMarks> marks) throws IOException {
    ClusterMarks ours = isNameless(folder.getName()) ? marks.get() : null;
    if (ours != null && !ours.toString().equals(written)) {
      List<Path> before = filesIn(new Path(folder, MARKS));
      ClusterMarks earlier = read(folder);
      write(folder, earlier == null ? ours : ours.after(earlier));
      for (Path file : before) {
        fs.delete(file, false);
      }
      written = ours.toString();
    }
  }

  /** Of two clusters that try at once, at least one sees the other's marks, and withdraws. */
  private boolean tryToClaim(Path folder, ClusterMarks ours) throws IOException {
    Path file = write(folder, ours);
    if (filesIn(file.getParent()).size() > 1) {
      fs.delete(file, false);
      return false;
    }
    return true;
  }

  /** The marks of the folders of clusters without an id, as far as we may read them. */
  private Map<Path, ClusterMarks> readable() throws IOException {
    Map<Path, ClusterMarks> found = new TreeMap<>();
    FileStatus[] folders = fs.exists(directory)
        ? fs.listStatus(directory, path -> isNameless(path.getName())) : new FileStatus[0];
    for (FileStatus folder : folders) {
      try {
        found.put(folder.getPath(), read(folder.getPath()));
      } catch (AccessControlException | AccessDeniedException e) {
        LOG.debug("{} is another user's", folder.getPath(), e);
      }
    }
    found.values().removeIf(Objects::isNull);
    return found;
  }

  /** Null if it has none. */
  private ClusterMarks read(Path folder) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : filesIn(new Path(folder, MARKS))) {
      try (InputStream in = fs.open(file)) {
        text.append(new String(ByteStreams.toByteArray(in), StandardCharsets.UTF_8));
      }
    }
    return text.length() == 0 ? null : ClusterMarks.parse(text.toString());
  }

  private Path write(Path folder, ClusterMarks marks) throws IOException {
    Path file = new Path(new Path(folder, MARKS), UUID.randomUUID() + ".txt");
    byte[] bytes = marks.toString().getBytes(StandardCharsets.UTF_8);
    return new Store(fs, folder).publish(out -> out.write(bytes), checksum -> file);
  }

  private List<Path> filesIn(Path folder) throws IOException {
    return Store.filesIn(fs, folder).stream().map(FileStatus::getPath).collect(Collectors.toList());
  }

  private static boolean isNameless(String folder) {
    return folder.matches(DEFAULT + "(-[0-9a-f]{8})?");
  }
}
