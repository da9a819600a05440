/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.thirdparty.com.google.common.io.ByteStreams;
import org.apache.hadoop.thirdparty.com.google.common.primitives.Longs;
import org.apache.hadoop.util.SysInfoLinux;
import org.apache.hadoop.yarn.server.usage.Consumption;

/**
 * The kernel's files. Any may be absent, forbidden, or gone in mid-read; none of that is an error.
 */
public final class Kernel {
  static final long TICK_MS = SysInfoLinux.JIFFY_LENGTH_IN_MILLIS;
  static final long PAGE_BYTES = SysInfoLinux.PAGE_SIZE;
  /** All that a physical address can reach. */
  static final long MAX_MEMORY_BYTES = 1L << 52;

  private final Path root;

  /** The root is "/", or a copy of some of its files. */
  public Kernel(Path root) {
    this.root = root;
  }

  Path path(String relative) {
    return root.resolve(relative);
  }

  Path ofProcess(int pid, String file) {
    return root.resolve("proc/" + pid + "/" + file);
  }

  /** Whether that process exists. Unlike reading one of its files, this never blocks. */
  public boolean has(int pid) {
    return path("proc/" + pid).toFile().exists();
  }

  /** Null if it has gone. */
  public ProcessStat process(int pid) {
    return ProcessStat.parse(text(ofProcess(pid, "stat")));
  }

  /** Empty if it cannot be read. A process's name may be any bytes, hence Latin-1. */
  static String text(Path file) {
    // Not a channel, which an interrupt would close.
    try (InputStream in = new FileInputStream(file.toFile())) {
      return new String(ByteStreams.toByteArray(in), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  static List<String> list(Path directory) {
    return Arrays.asList(ArrayUtils.nullToEmpty(directory.toFile().list()));
  }

  /** The words of each line. */
  static List<String[]> rows(String text) {
    return Arrays.stream(StringUtils.split(text, '\n')).map(StringUtils::split)
        .collect(Collectors.toList());
  }

  /** The number after that first word of a line. */
  static long value(List<String[]> rows, String name) {
    return rows.stream().filter(row -> row.length == 2 && row[0].equals(name))
        .mapToLong(row -> number(row[1])).findFirst().orElse(Consumption.UNAVAILABLE);
  }

  static long number(String word) {
    Long number = Longs.tryParse(word);
    return number == null || number < 0 ? Consumption.UNAVAILABLE : number;
  }

  /** Unavailable if either is, or if no long holds the product. */
  static long times(long count, long unit) {
    return count < 0 || unit <= 0 || count > Long.MAX_VALUE / unit
        ? Consumption.UNAVAILABLE : count * unit;
  }
}
