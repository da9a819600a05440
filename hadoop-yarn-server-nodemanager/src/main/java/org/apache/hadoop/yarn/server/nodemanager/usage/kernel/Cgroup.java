/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;
import org.apache.hadoop.thirdparty.com.google.common.primitives.Ints;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One container's cgroups, of either version. A controller that it lacks gives no figure. */
public final class Cgroup {
  private static final Logger LOG = LoggerFactory.getLogger(Cgroup.class);
  private static final String V1_DISKS = "blkio.throttle.io_service_bytes";
  private static final Pattern DEVICE = Pattern.compile("\\d+:\\d+|\\(unknown\\)");

  private final Kernel kernel;
  private final List<Path> directories;

  /** The container's folder below each of these, where it has one. */
  public Cgroup(Kernel kernel, Collection<Path> parents, String name) {
    this(kernel, parents.stream().map(parent -> parent.resolve(name))
        .filter(directory -> directory.toFile().isDirectory()));
  }

  private Cgroup(Kernel kernel, Stream<Path> directories) {
    this.kernel = kernel;
    this.directories = directories.collect(Collectors.toList());
  }

  /**
   * Where YARN may make the cgroups of containers.
   *
   * @param mountPath the operator's own mount point or folder of them; empty if there is none
   */
  public static Set<Path> parents(Kernel kernel, String mountPath, String hierarchy) {
    List<String> mounts = new ArrayList<>();
    for (String[] mount : Kernel.rows(Kernel.text(kernel.path("proc/mounts")))) {
      if (mount.length > 2 && mount[2].startsWith("cgroup")) {
        mounts.add(unescape(mount[1]));
      }
    }
    if (!mountPath.isEmpty()) {
      mounts.add(mountPath);
      Kernel.list(kernel.path("./" + mountPath))
          .forEach(name -> mounts.add(mountPath + "/" + name));
    }
    Set<Path> parents = new HashSet<>();
    for (String mount : mounts) {
      try {
        parents.add(kernel.path("./" + mount + "/" + hierarchy).normalize());
      } catch (InvalidPathException e) {
        LOG.debug("This JVM cannot name the mount point {}", mount, e);
      }
    }
    return parents;
  }

  /** The kernel writes these four in octal. The backslash is last, so none is decoded twice. */
  private static String unescape(String mountPoint) {
    return new String(mountPoint.getBytes(ISO_8859_1), UTF_8).replace("\\040", " ")
        .replace("\\011", "\t").replace("\\012", "\n").replace("\\134", "\\");
  }

  public boolean exists() {
    return !directories.isEmpty();
  }

  /** Only those that have all of these processes, in themselves or below. Others say too little. */
  public Cgroup holding(ProcessFamily family) {
    return new Cgroup(kernel, directories.stream().filter(directory -> {
      Set<Integer> outside = new HashSet<>(family.pids());
      removeProcessesIn(directory, outside);
      return outside.size() < family.pids().size() && outside.stream().allMatch(this::isGone);
    }));
  }

  /** With its processes gone, only a counter above 0 shows that they were in it. */
  public Cgroup ifUsed() {
    Consumption counters = counters();
    return Arrays.stream(Figure.values()).anyMatch(figure -> counters.get(figure) > 0)
        ? this : new Cgroup(kernel, Stream.empty());
  }

  /** A process that ends gives up its memory first, and then its cgroup. */
  private boolean isGone(int pid) {
    ProcessStat process = kernel.process(pid);
    return process == null || process.virtualBytes() == 0;
  }

  private static void removeProcessesIn(Path directory, Set<Integer> pids) {
    for (String pid : StringUtils.split(Kernel.text(directory.resolve("cgroup.procs")))) {
      pids.remove(Ints.tryParse(pid));
    }
    if (!pids.isEmpty()) {
      Arrays.stream(children(directory)).forEach(child -> removeProcessesIn(child.toPath(), pids));
    }
  }

  /** As a process's resident memory, but a shared page counts once. The page cache is left out. */
  public long residentBytes() {
    List<String[]> rows = Kernel.rows(text("memory.stat"));
    long anonymous = Math.max(Kernel.value(rows, "anon"), Kernel.value(rows, "total_rss"));
    long mapped =
        Math.max(Kernel.value(rows, "file_mapped"), Kernel.value(rows, "total_mapped_file"));
    return anonymous < 0 || Math.max(anonymous, mapped) > Kernel.MAX_MEMORY_BYTES
        ? Consumption.UNAVAILABLE : anonymous + Math.max(0, mapped);
  }

  public Consumption counters() {
    long nanos = Kernel.number(text("cpuacct.usage").trim());
    // Both versions have a cpu.stat, and only that of version 2 has the usage.
    long micros = nanos >= 0 ? nanos / 1000 : directories.stream()
        .map(directory -> Kernel.rows(Kernel.text(directory.resolve("cpu.stat"))))
        .mapToLong(rows -> Kernel.value(rows, "usage_usec")).max().orElse(Consumption.UNAVAILABLE);
    return disks().with(Figure.CPU_MS, Math.floorDiv(micros, 1000));
  }

  private Consumption disks() {
    for (String name : Arrays.asList("io.stat", V1_DISKS + "_recursive", V1_DISKS)) {
      Path file = find(name);
      // Docker runs in a cgroup below this one, which the last of these leaves out.
      if (file != null && !(name.equals(V1_DISKS) && children(file.getParent()).length > 0)) {
        // Version 2 has "8:0 rbytes=1 wbytes=2 ...", and version 1 a line "8:0 Read 1" for each.
        return disks(Kernel.rows(Kernel.text(file).replace('=', ' ')));
      }
    }
    return Consumption.NONE;
  }

  /** A volume's bytes are listed again for the disks below it, so only real disks count. */
  private Consumption disks(List<String[]> rows) {
    long read = 0;
    long written = 0;
    for (String[] row : rows) {
      // Some kernels leave out the line end after an idle device, so the bytes are the last one's.
      String device = Arrays.stream(row).filter(word -> DEVICE.matcher(word).matches())
          .reduce((earlier, later) -> later).orElse(null);
      if (device != null && kernel.path("sys/dev/block/" + device + "/device").toFile().exists()) {
        read = LongMath.saturatedAdd(read, Math.max(after(row, "rbytes"), after(row, "Read")));
        written =
            LongMath.saturatedAdd(written, Math.max(after(row, "wbytes"), after(row, "Write")));
      }
    }
    return Consumption.NONE.with(Figure.DISK_READ_BYTES, read)
        .with(Figure.DISK_WRITE_BYTES, written);
  }

  private static File[] children(Path directory) {
    return ArrayUtils.nullToEmpty(directory.toFile().listFiles(File::isDirectory), File[].class);
  }

  private static long after(String[] row, String word) {
    int next = ArrayUtils.indexOf(row, word) + 1;
    return next == 0 || next == row.length ? 0 : Math.max(0, Kernel.number(row[next]));
  }

  private String text(String name) {
    Path file = find(name);
    return file == null ? "" : Kernel.text(file);
  }

  /** Only the first, since links and second mounts give one cgroup several paths. */
  private Path find(String name) {
    return directories.stream().map(directory -> directory.resolve(name))
        .filter(file -> file.toFile().exists()).findFirst().orElse(null);
  }
}
