/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;

import org.apache.avro.AvroRuntimeException;
import org.apache.hadoop.fs.AvroFSInput;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.thirdparty.com.google.common.io.ByteStreams;
import org.apache.hadoop.util.Time;

/**
 * One immutable file, with its header read. Its name has the time that it spans and its CRC-32,
 * since Avro would take a file that was cut short, or slightly changed, for a good one. That is
 * checked before any row is read. Thread-safe.
 */
final class HistoryFile implements Source {
  private static final Pattern NAME =
      Pattern.compile("(\\d{1,18})-(\\d{1,18})-\\d+-(\\w{8})\\.avro");
  private static final long PROBLEM_KEPT_MS = TimeUnit.MINUTES.toMillis(1);
  private static final int CHUNK_BYTES = 1 << 20;

  private final FileSystem fs;
  private final Path path;
  private final long length;
  private final long modified;
  /** Null if it could not be read. */
  private Header header;
  /** Negative until they are counted. */
  private volatile long rows = -1;
  private volatile boolean verified;
  private volatile boolean saturated;
  private volatile String problem;
  private volatile long problemAt;

  /** Throws only if the store is at fault. A fault of the file becomes its {@link #problem}. */
  HistoryFile(FileSystem fs, FileStatus status, Tier tier, Runnable progress) throws IOException {
    this.fs = fs;
    path = status.getPath();
    length = status.getLen();
    modified = status.getModificationTime();
    check(progress, () -> {
      if (spanInName().isEmpty()) {
        throw new Unreadable("its name is not that of a history file");
      }
      try (FSDataInputStream in = fs.open(path)) {
        AvroRows.skipHeader(in);
        in.seek(0);
        header = AvroRows.readHeader(in, tier);
        if (!header.covered().hull().toString().equals(spanInName().toString())) {
          throw new Unreadable("it is damaged: its time is not the one in its name");
        }
      } catch (EOFException | RuntimeException e) {
        throw new Unreadable("it is damaged: its header is not that of a history file: " + e);
      }
    });
  }

  static String nameOf(Header header, Checksum checksum) {
    return header.covered().hull() + "-" + header.writer() + "-" + hex(checksum) + ".avro";
  }

  /** What a file's name says that it spans; no time if it says nothing. */
  static Spans spanOf(Path file) {
    Matcher name = NAME.matcher(file.getName());
    return name.matches() ? Spans.of(Long.parseLong(name.group(1)), Long.parseLong(name.group(2)))
        : Spans.NONE;
  }

  Spans spanInName() {
    return spanOf(path);
  }

  Path path() {
    return path;
  }

  /** Why it must be left alone, and named; null if no fault of it is known. */
  String problem() {
    return problem;
  }

  /** Whether it is a month's file of an older format, in which a sum was seen at its limit. */
  boolean isSaturated() {
    return saturated;
  }

  /** False if someone has changed it, or if it is time to see whether its fault has passed. */
  boolean holdsFor(FileStatus now) {
    return length == now.getLen() && modified == now.getModificationTime()
        && (problem == null || Time.monotonicNow() - problemAt < PROBLEM_KEPT_MS);
  }

  @Override
  public Header header() {
    return header;
  }

  /** It is 1 until they are counted. */
  long rows() {
    return Math.abs(rows);
  }

  void setRows(long count) {
    rows = count;
  }

  void countRows(Runnable progress) throws IOException {
    if (rows < 0) {
      long count = 0;
      try (Cursor all = open("", progress)) {
        while (all.next() != null) {
          count++;
        }
      }
      rows = count;
    }
  }

  /** Reads all of it once, and throws {@link Unreadable} if it is at fault. */
  void verify(Runnable progress) throws IOException {
    if (!verified) {
      check(progress, () -> {
        try (CheckedInputStream in = new CheckedInputStream(fs.open(path), new CRC32())) {
          while (ByteStreams.exhaust(ByteStreams.limit(in, CHUNK_BYTES)) > 0) {
            progress.run();
          }
          if (!path.getName().endsWith(hex(in.getChecksum()) + ".avro")) {
            throw new Unreadable("it is damaged: its CRC-32 is not the one in its name");
          }
          verified = true;
        }
      });
    }
    if (problem != null) {
      throw new Unreadable(path + " was left out: " + problem);
    }
  }

  @Override
  public void writeTo(OutputStream out, Runnable progress) throws IOException {
    verify(progress);
    try (InputStream in = fs.open(path)) {
      while (ByteStreams.copy(ByteStreams.limit(in, CHUNK_BYTES), out) > 0) {
        progress.run();
      }
    }
  }

  @Override
  public Cursor open(String firstQueue, Runnable progress) throws IOException {
    verify(progress);
    AvroFSInput input = null;
    try {
      input = new AvroFSInput(fs.open(path), length);
      return new FileCursor(AvroRows.open(input, firstQueue, progress));
    } catch (IOException | AvroRuntimeException | FSError e) {
      verified = false;
      IOUtils.closeStream(input);
      throw e;
    }
  }

  private void check(Runnable progress, Check check) throws IOException {
    String found;
    try {
      check.run();
      return;
    } catch (Unreadable e) {
      found = e.getMessage();
    } catch (ChecksumException e) {
      found = "it is damaged: " + e.getMessage();
    } catch (IOException | FSError e) {
      // A query that was given up fails here too.
      progress.run();
      // If the store still answers, the fault is this file's, such as a lost block.
      if (e instanceof InterruptedIOException || !fs.exists(path)) {
        throw e;
      }
      found = "it cannot be read: " + e;
    }
    problemAt = Time.monotonicNow();
    problem = found;
  }

  private static String hex(Checksum checksum) {
    return String.format("%08x", checksum.getValue());
  }

  private interface Check {
    void run() throws IOException;
  }

  /** A file has turned out to be of no use. The next listing leaves it out. */
  static final class Unreadable extends IOException {
    private static final long serialVersionUID = 1L;

    Unreadable(String why) {
      super(why);
    }
  }

  private final class FileCursor implements Cursor {
    private final Cursor content;
    private final boolean maySaturate =
        header.tier() == Tier.MONTHLY && header.format() < 3 && !saturated;

    FileCursor(Cursor content) {
      this.content = content;
    }

    @Override
    public Row next() throws IOException {
      Row row;
      try {
        row = content.next();
      } catch (IOException | AvroRuntimeException | FSError e) {
        verified = false;
        throw e;
      }
      if (maySaturate && row != null && row.figures().hasLargestLong()) {
        saturated = true;
        throw new Unreadable(path + " has a sum that its format could not hold");
      }
      return row;
    }

    @Override
    public void close() throws IOException {
      content.close();
    }
  }
}
