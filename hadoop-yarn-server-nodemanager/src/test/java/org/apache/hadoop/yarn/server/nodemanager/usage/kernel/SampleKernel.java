/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.fs.FileUtil;
import org.junit.rules.TemporaryFolder;

/** A folder with the kernel's files as a test describes them. */
public final class SampleKernel extends TemporaryFolder {
  public static final long TICK_MS = Kernel.TICK_MS;
  private static final String NET_HEADER = """
      Inter-|   Receive                                                |  Transmit
       face |bytes    packets errs drop fifo frame compressed multicast|bytes    packets errs drop
      """;

  /** One process, with the fields that tests change. */
  public final class Process {
    private final int pid;
    private final long[] fields = new long[53];
    private String name = "sh";

    private Process(int pid, int parent, int session) {
      this.pid = pid;
      fields[4] = parent;
      fields[5] = session;
      fields[6] = session;
      fields[22] = pid;
      fields[23] = 4096L * pid;
    }

    public Process named(String newName) {
      name = newName;
      return set(0, 0);
    }

    public Process ticks(long own, long ofChildren) {
      return set(14, own - own / 3).set(15, own / 3).set(16, ofChildren / 2)
          .set(17, ofChildren - ofChildren / 2);
    }

    public Process megabytes(long resident) {
      return set(24, (resident << 20) / Kernel.PAGE_BYTES);
    }

    public Process written(long bytes) {
      write("proc/" + pid + "/io", "rchar: 999\nwchar: 999\nsyscr: 9\nsyscw: 9\nread_bytes: 0\n"
          + "write_bytes: " + bytes + "\ncancelled_write_bytes: 7\n");
      return this;
    }

    /** By the number that proc_pid_stat(5) gives the field. */
    public Process set(int field, long value) {
      fields[field] = value;
      write("proc/" + pid + "/stat", stat());
      return this;
    }

    public String stat() {
      return pid + " (" + name + ") S " + Arrays.stream(fields).skip(4).mapToObj(Long::toString)
          .collect(Collectors.joining(" ")) + "\n";
    }

    public void exit() {
      FileUtil.fullyDelete(path("proc/" + pid).toFile());
    }
  }

  /** A line for each "name received sent". */
  public static String netDev(String... interfaces) {
    return NET_HEADER + Stream.of(interfaces)
        .map(line ->
            "%6s:%s 1 0 0 0 0 0 0 %s 1 0 0 0 0 0 0\n".formatted((Object[]) line.split(" ")))
        .collect(Collectors.joining());
  }

  public Kernel kernel() {
    return new Kernel(getRoot().toPath());
  }

  public ProcessTable table() {
    return ProcessTable.read(kernel());
  }

  public Process process(int pid, int parent, int session) {
    return new Process(pid, parent, session).named("sh");
  }

  public Path path(String relative) {
    return getRoot().toPath().resolve(relative);
  }

  public Path write(String relative, String text) {
    try {
      Files.createDirectories(path(relative).getParent());
      return Files.writeString(path(relative), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives these entries of sysfs the link that only hardware has. */
  public void hardware(String folder, String... names) {
    Stream.of(names).forEach(name -> write("sys/" + folder + "/" + name + "/device/uevent", ""));
  }
}
