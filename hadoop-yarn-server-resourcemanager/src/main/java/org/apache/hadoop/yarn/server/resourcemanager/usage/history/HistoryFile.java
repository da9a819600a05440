/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import java.util.zip.Deflater;

import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.hadoop.fs.AvroFSInput;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.thirdparty.com.google.common.io.ByteStreams;

/**
 * One immutable file, checked and with its header read. Its name has the time that it spans and its
 * CRC-32, since Avro would take a file that was cut short, or slightly changed, for a good one.
 */
final class HistoryFile implements Source {
  private static final Pattern NAME =
      Pattern.compile("(\\d{1,18})-(\\d{1,18})-\\d+-(\\w{8})\\.avro");
  private static final String FORMAT = "yarn.usage.format";
  private static final String COVERED = "yarn.usage.covered";
  private static final String ESTIMATED = "yarn.usage.estimated";
  private static final String ZONE = "yarn.usage.zone";
  private static final String STEP = "yarn.usage.step";
  private static final String WRITER = "yarn.usage.writer";
  private static final String SEQUENCE = "yarn.usage.sequence";
  private static final int BLOCK_BYTES = 1 << 16;

  private final FileSystem fs;
  private final FileStatus status;
  private final Header header;
  private volatile boolean failed;

  /** Throws {@link Unreadable} if the file is at fault, and another IOException if the store is. */
  HistoryFile(FileSystem fs, FileStatus status, Tier tier) throws IOException {
    this.fs = fs;
    this.status = status;
    Matcher name = NAME.matcher(path().getName());
    if (!name.matches()) {
      throw new Unreadable("its name is not that of a history file");
    }
    try (CheckedInputStream in = new CheckedInputStream(fs.open(path()), new CRC32())) {
      ByteStreams.exhaust(in);
      if (!hex(in.getChecksum()).equals(name.group(3))) {
        throw new Unreadable("it is damaged: its CRC-32 is not the one in its name");
      }
    } catch (ChecksumException e) {
      throw new Unreadable("it is damaged: " + e.getMessage());
    }
    header = readHeader(tier);
  }

  /** What the file's name says that it spans; all time if it says nothing. */
  static Spans spanOf(Path file) {
    Matcher name = NAME.matcher(file.getName());
    return name.matches() ? Spans.of(Long.parseLong(name.group(1)), Long.parseLong(name.group(2)))
        : Spans.ALL;
  }

  /** Writes the rows and returns the name that the file must be given. */
  static String write(OutputStream out, Header header, Cursor rows) throws IOException {
    CheckedOutputStream checked = new CheckedOutputStream(out, new CRC32()) {
      @Override
      public void close() throws IOException {
        // The caller still has to sync it.
        flush();
      }
    };
    try (DataFileWriter<Row> file = new DataFileWriter<>(new RowFormat())) {
      file.setCodec(CodecFactory.deflateCodec(Deflater.BEST_SPEED)).setSyncInterval(BLOCK_BYTES)
          .setMeta(FORMAT, RowFormat.VERSION)
          .setMeta(COVERED, header.covered().toString())
          .setMeta(ESTIMATED, header.estimated().toString())
          .setMeta(ZONE, header.rows().zone().getId())
          .setMeta(STEP, header.rows().step().toMillis())
          .setMeta(WRITER, header.writer())
          .setMeta(SEQUENCE, header.sequence())
          .create(RowFormat.SCHEMA, checked);
      for (Row row = rows.next(); row != null; row = rows.next()) {
        file.append(row);
      }
    }
    return header.covered().from() + "-" + header.covered().to() + "-" + header.writer() + "-"
        + hex(checked.getChecksum()) + ".avro";
  }

  /** Whether a read has failed since it was checked. */
  boolean hasFailed() {
    return failed;
  }

  Path path() {
    return status.getPath();
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Cursor open(String firstQueue) throws IOException {
    AvroFSInput input = null;
    try {
      input = input();
      DataFileReader<Row> reader = new DataFileReader<>(input, new RowFormat());
      if (!firstQueue.isEmpty()) {
        reader.seek(blockBefore(reader, firstQueue));
      }
      return new FileCursor(reader);
    } catch (IOException | RuntimeException | FSError e) {
      failed = true;
      IOUtils.closeStream(input);
      throw e;
    }
  }

  /** Rows are sorted by queue, so a binary search over Avro's blocks needs no index. */
  private long blockBefore(DataFileReader<Row> reader, String queue) throws IOException {
    long found = reader.previousSync();
    long low = found;
    long high = status.getLen();
    while (high - low > BLOCK_BYTES / 8) {
      long middle = (low + high) / 2;
      reader.sync(middle);
      long block = reader.previousSync();
      if (reader.hasNext() && reader.next().key().queue().compareTo(queue) < 0) {
        found = block;
        low = middle;
      } else {
        high = middle;
      }
    }
    return found;
  }

  private Header readHeader(Tier tier) throws IOException {
    try (AvroFSInput input = input();
        DataFileReader<Row> file = new DataFileReader<>(input, new RowFormat())) {
      if (file.getMetaLong(FORMAT) > RowFormat.VERSION) {
        throw new Unreadable("it has format version " + file.getMetaLong(FORMAT)
            + ", and this release reads up to version " + RowFormat.VERSION);
      }
      ZoneId zone = ZoneId.of(file.getMetaString(ZONE));
      return new Header(tier, Spans.parse(file.getMetaString(COVERED)),
          Spans.parse(file.getMetaString(ESTIMATED)),
          tier == Tier.MONTHLY ? Grid.months(zone)
              : Grid.of(Duration.ofMillis(file.getMetaLong(STEP)), zone),
          file.getMetaLong(WRITER), file.getMetaLong(SEQUENCE));
    } catch (RuntimeException e) {
      throw new Unreadable("its header is not that of a history file: " + e);
    }
  }

  private AvroFSInput input() throws IOException {
    return new AvroFSInput(fs.open(path()), status.getLen());
  }

  private static String hex(Checksum checksum) {
    return String.format("%08x", checksum.getValue());
  }

  /** A file that must be left alone, and named. */
  static final class Unreadable extends IOException {
    private static final long serialVersionUID = 1L;

    Unreadable(String why) {
      super(why);
    }
  }

  private final class FileCursor implements Cursor {
    private final DataFileReader<Row> reader;
    private Row row;

    FileCursor(DataFileReader<Row> reader) {
      this.reader = reader;
    }

    @Override
    public Row next() throws IOException {
      try {
        row = reader.hasNext() ? reader.next(row) : null;
        return row;
      } catch (IOException | RuntimeException | FSError e) {
        failed = true;
        throw e;
      }
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
