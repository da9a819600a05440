/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.zip.Deflater;

import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;

/** A {@link Header} and its rows as an Avro container, on a disk or in memory. */
final class AvroRows {
  private static final String FORMAT = "yarn.usage.format";
  private static final String COVERED = "yarn.usage.covered";
  private static final String ESTIMATED = "yarn.usage.estimated";
  private static final String ZONE = "yarn.usage.zone";
  private static final String STEP = "yarn.usage.step";
  private static final String WRITER = "yarn.usage.writer";
  private static final String SEQUENCE = "yarn.usage.sequence";
  private static final String PRICES = "yarn.usage.prices";
  private static final String SURVIVORS_ONLY = "yarn.usage.survivors-only";
  private static final String NODES = "yarn.usage.nodes";
  private static final int BLOCK_BYTES = 1 << 15;
  private static final int ROWS_BETWEEN_PROGRESS = 1024;

  private AvroRows() {
  }

  /** It closes the stream. */
  static void write(OutputStream out, Header header, Source.Cursor rows) throws IOException {
    try (DataFileWriter<Row> file = new DataFileWriter<>(new RowFormat())) {
      file.setCodec(CodecFactory.deflateCodec(Deflater.BEST_SPEED)).setSyncInterval(BLOCK_BYTES)
          .setMeta(FORMAT, RowFormat.VERSION)
          .setMeta(COVERED, header.covered().toString())
          .setMeta(ESTIMATED, header.estimated().toString())
          .setMeta(ZONE, header.rows().zone().getId())
          .setMeta(STEP, header.rows().step().toMillis())
          .setMeta(WRITER, header.writer())
          .setMeta(SEQUENCE, header.sequence())
          .setMeta(SURVIVORS_ONLY, Boolean.toString(header.isEstimate()))
          .setMeta(PRICES, header.prices().entrySet().stream()
              .map(prices -> prices.getValue() + ":" + prices.getKey())
              .collect(Collectors.joining(";")));
      if (header.nodes() != null) {
        file.setMeta(NODES, header.nodes().toString());
      }
      file.create(RowFormat.SCHEMA, out);
      for (Row row = rows.next(); row != null; row = rows.next()) {
        file.append(row);
      }
    }
  }

  /** Avro allocates whatever length a damaged header states, so this must pass first. */
  static void skipHeader(InputStream in) throws IOException {
    Decoder header = DecoderFactory.get().binaryDecoder(in, null);
    header.skipFixed(DataFileConstants.MAGIC.length);
    for (long items = header.readMapStart(); items > 0; items = header.mapNext()) {
      for (long i = 0; i < items; i++) {
        header.skipString();
        header.skipBytes();
      }
    }
    header.readFixed(new byte[DataFileConstants.SYNC_SIZE]);
  }

  static Header readHeader(InputStream in, Tier folder) throws IOException {
    DataFileStream<Row> file = new DataFileStream<>(in, new RowFormat());
    if (file.getMetaLong(FORMAT) > RowFormat.VERSION) {
      throw new HistoryFile.Unreadable("it has format version " + file.getMetaLong(FORMAT)
          + ", and this release reads up to version " + RowFormat.VERSION);
    }
    ZoneId zone = ZoneId.of(file.getMetaString(ZONE));
    Spans estimated = Spans.parse(file.getMetaString(ESTIMATED));
    // Before format 3, survivors' rows came in as all others did.
    Tier tier = folder == Tier.INCOMING && !estimated.isEmpty() ? Tier.SURVIVORS : folder;
    Map<Prices, Spans> prices = new HashMap<>(2);
    Splitter.on(';').omitEmptyStrings().withKeyValueSeparator(':')
        .split(Objects.toString(file.getMetaString(PRICES), ""))
        .forEach((time, list) -> prices.put(Prices.parse(list), Spans.parse(time)));
    String nodes = file.getMetaString(NODES);
    return new Header(tier, Spans.parse(file.getMetaString(COVERED)),
        tier == Tier.MONTHLY ? Grid.months(zone)
            : Grid.of(Duration.ofMillis(file.getMetaLong(STEP)), zone),
        file.getMetaLong(WRITER), file.getMetaLong(SEQUENCE))
        .setFormat((int) file.getMetaLong(FORMAT)).setEstimated(estimated).setPrices(prices)
        .setSurvivorsOnly(Boolean.parseBoolean(file.getMetaString(SURVIVORS_ONLY)))
        .setNodes(nodes == null ? null : NodeSet.parse(nodes));
  }

  /** As {@link Source#open}. The cursor closes the input. */
  static Source.Cursor open(SeekableInput input, String firstQueue, Runnable progress)
      throws IOException {
    DataFileReader<Row> reader = new DataFileReader<>(input, new RowFormat());
    if (!firstQueue.isEmpty()) {
      reader.seek(blockBefore(reader, input.length(), firstQueue));
    }
    return new Source.Cursor() {
      private Row row;
      private int count;

      @Override
      public Row next() throws IOException {
        if (count++ % ROWS_BETWEEN_PROGRESS == 0) {
          progress.run();
        }
        row = reader.hasNext() ? reader.next(row) : null;
        return row;
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }

  /** Rows are sorted by queue, so a binary search over Avro's blocks needs no index. */
  private static long blockBefore(DataFileReader<Row> reader, long length, String queue)
      throws IOException {
    long found = reader.previousSync();
    long low = found;
    long high = length;
    while (high - low > BLOCK_BYTES / 4) {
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
}
