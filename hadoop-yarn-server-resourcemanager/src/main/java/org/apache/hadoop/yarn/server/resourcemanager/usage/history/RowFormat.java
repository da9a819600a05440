/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.apache.avro.util.Utf8;
import org.apache.hadoop.thirdparty.com.google.common.io.Resources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Histogram;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/**
 * Rows as Avro, in the order of the schema's fields. A query reads millions, so the reader makes no
 * object for a row whose key is that of the last. One for each open file.
 */
final class RowFormat implements DatumReader<Row>, DatumWriter<Row> {
  static final int VERSION = 2;
  static final Schema SCHEMA = loadSchema();

  private static final int KEY_FIELDS = 7;

  private final Utf8[] lastBytes = new Utf8[KEY_FIELDS];
  private final String[] lastText = new String[KEY_FIELDS];
  private Utf8 spare;
  private RowKey lastKey;
  /** Version 1 lacks the columns of real use, which come last. */
  private int columns;

  private static Schema loadSchema() {
    try {
      return new Schema.Parser().parse(Resources.toString(
          Resources.getResource(RowFormat.class, "row.avsc"), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void setSchema(Schema schema) {
    columns = schema.getField("cpu_ms") == null ? Figures.FIRST_USE : Figures.COLUMNS;
  }

  @Override
  public void write(Row row, Encoder out) throws IOException {
    RowKey key = row.key();
    for (String text : Arrays.asList(key.queue(), key.user(), key.partition(), key.kind(),
        key.cause(), key.beneficiary(), key.attribution())) {
      out.writeString(text);
    }
    out.writeLong(row.from());
    out.writeLong(row.to());
    Figures figures = row.figures();
    for (int column = 0; column < Figures.FIRST_USE; column++) {
      out.writeLong(figures.get(column));
    }
    out.writeMapStart();
    out.setItemCount(figures.customResources().size());
    for (Map.Entry<String, Long> resource : figures.customResources().entrySet()) {
      out.startItem();
      out.writeString(resource.getKey());
      out.writeLong(resource.getValue());
    }
    out.writeMapEnd();
    writeWaits(figures.firstContainerWaits(), out);
    writeWaits(figures.containerWaits(), out);
    for (int column = Figures.FIRST_USE; column < Figures.COLUMNS; column++) {
      out.writeLong(figures.get(column));
    }
  }

  @Override
  public Row read(Row reuse, Decoder in) throws IOException {
    Row row = reuse == null ? new Row(new Figures()) : reuse;
    row.set(readKey(in), in.readLong(), in.readLong());
    Figures figures = row.figures();
    figures.clear();
    for (int column = 0; column < Figures.FIRST_USE; column++) {
      figures.add(column, in.readLong());
    }
    for (long items = in.readMapStart(); items > 0; items = in.mapNext()) {
      for (long i = 0; i < items; i++) {
        figures.customResources().put(in.readString(), in.readLong());
      }
    }
    readWaits(figures.firstContainerWaits(), in);
    readWaits(figures.containerWaits(), in);
    for (int column = Figures.FIRST_USE; column < columns; column++) {
      figures.add(column, in.readLong());
    }
    return row;
  }

  private RowKey readKey(Decoder in) throws IOException {
    for (int i = 0; i < KEY_FIELDS; i++) {
      Utf8 bytes = in.readString(spare);
      if (bytes.equals(lastBytes[i])) {
        spare = bytes;
      } else {
        spare = lastBytes[i];
        lastBytes[i] = bytes;
        lastText[i] = bytes.toString();
        lastKey = null;
      }
    }
    if (lastKey == null) {
      lastKey = new RowKey(lastText[0], lastText[1], lastText[2], lastText[3], lastText[4],
          lastText[5], lastText[6]);
    }
    return lastKey;
  }

  private static void writeWaits(Histogram waits, Encoder out) throws IOException {
    out.writeArrayStart();
    out.setItemCount(waits.buckets());
    for (int i = 0; i < waits.buckets(); i++) {
      out.startItem();
      out.writeLong(waits.upperMs(i));
      out.writeLong(waits.samples(i));
    }
    out.writeArrayEnd();
  }

  private static void readWaits(Histogram waits, Decoder in) throws IOException {
    for (long items = in.readArrayStart(); items > 0; items = in.arrayNext()) {
      for (long i = 0; i < items; i++) {
        waits.add(in.readLong(), in.readLong());
      }
    }
  }
}
