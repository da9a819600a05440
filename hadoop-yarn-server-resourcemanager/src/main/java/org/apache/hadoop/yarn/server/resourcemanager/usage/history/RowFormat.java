/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.ResolvingDecoder;
import org.apache.avro.util.Utf8;
import org.apache.hadoop.thirdparty.com.google.common.io.Resources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Histogram;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Measure;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Sums;

/**
 * Rows as Avro, in the order of the schema's fields. A query reads millions, so the reader makes no
 * object for a row whose key is that of the last. A new field goes last and has a default, and Avro
 * then reads older files. One for each open file.
 */
final class RowFormat implements DatumReader<Row>, DatumWriter<Row> {
  static final int VERSION = 3;
  static final Schema SCHEMA = loadSchema();

  private static final int KEY_FIELDS = 7;
  /** The names of {@link Figures}' columns, and of each {@link Measure} of custom resources. */
  private static final List<String> COLUMNS = fieldsOf(Schema.Type.LONG, 2, Figures.COLUMNS);
  private static final List<String> MEASURES = fieldsOf(Schema.Type.MAP, 0, Measure.ALL.size());

  private final Utf8[] lastBytes = new Utf8[KEY_FIELDS];
  private final String[] lastText = new String[KEY_FIELDS];
  private Utf8 spare;
  private RowKey lastKey;
  private Schema written = SCHEMA;
  private boolean isOlder;
  private ResolvingDecoder resolver;

  private static Schema loadSchema() {
    try {
      return new Schema.Parser().parse(Resources.toString(
          Resources.getResource(RowFormat.class, "row.avsc"), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> fieldsOf(Schema.Type type, int skipped, int count) {
    return SCHEMA.getFields().stream().filter(field -> field.schema().getType() == type)
        .skip(skipped).limit(count).map(Schema.Field::name).collect(Collectors.toList());
  }

  @Override
  public void setSchema(Schema schema) {
    written = schema;
    isOlder = !schema.equals(SCHEMA);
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
      out.writeLong(figures.columns().get(column));
    }
    writeCustom(figures, Measure.AMOUNT, out);
    writeWaits(figures.firstContainerWaits(), out);
    writeWaits(figures.containerWaits(), out);
    for (int column = Figures.FIRST_USE; column < Figures.COLUMNS; column++) {
      out.writeLong(figures.columns().get(column));
    }
    writeCustom(figures, Measure.PENDING, out);
    writeCustom(figures, Measure.GUARANTEED, out);
    writeCustom(figures, Measure.PEAK, out);
    writeExcess(figures, out);
  }

  @Override
  public Row read(Row reuse, Decoder in) throws IOException {
    Row row = reuse == null ? new Row(new Figures()) : reuse;
    if (isOlder) {
      if (resolver == null) {
        resolver = DecoderFactory.get().resolvingDecoder(written, SCHEMA, null);
      }
      resolver.configure(in);
      readInto(row, resolver);
      resolver.drain();
    } else {
      readInto(row, in);
    }
    return row;
  }

  private void readInto(Row row, Decoder in) throws IOException {
    row.set(readKey(in), in.readLong(), in.readLong());
    Figures figures = row.figures();
    figures.clear();
    for (int column = 0; column < Figures.FIRST_USE; column++) {
      figures.add(column, in.readLong());
    }
    readCustom(figures, Measure.AMOUNT, in);
    readWaits(figures.firstContainerWaits(), in);
    readWaits(figures.containerWaits(), in);
    for (int column = Figures.FIRST_USE; column < Figures.COLUMNS; column++) {
      figures.add(column, in.readLong());
    }
    readCustom(figures, Measure.PENDING, in);
    readCustom(figures, Measure.GUARANTEED, in);
    readCustom(figures, Measure.PEAK, in);
    readExcess(figures, in);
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

  private static void writeCustom(Figures figures, Measure measure, Encoder out)
      throws IOException {
    out.writeMapStart();
    for (Map.Entry<String, Sums> resource : figures.customResources().entrySet()) {
      if (resource.getValue().get(measure.number()) != 0) {
        startEntry(resource.getKey(), out);
        out.writeLong(resource.getValue().get(measure.number()));
      }
    }
    out.writeMapEnd();
  }

  private static void readCustom(Figures figures, Measure measure, Decoder in) throws IOException {
    for (long items = in.readMapStart(); items > 0; items = in.mapNext()) {
      for (long i = 0; i < items; i++) {
        figures.customResource(in.readString()).add(measure.number(), in.readLong());
      }
    }
  }

  /** By a column's name, or by a map's name, a dot and a resource. */
  private static void writeExcess(Figures figures, Encoder out) throws IOException {
    out.writeMapStart();
    writeExcess(figures.columns(), COLUMNS, "", out);
    for (Map.Entry<String, Sums> resource : figures.customResources().entrySet()) {
      if (resource.getValue().hasExcess()) {
        writeExcess(resource.getValue(), MEASURES, "." + resource.getKey(), out);
      }
    }
    out.writeMapEnd();
  }

  private static void writeExcess(Sums sums, List<String> names, String suffix, Encoder out)
      throws IOException {
    for (int i = 0; sums.hasExcess() && i < names.size(); i++) {
      if (sums.excess(i).signum() > 0) {
        startEntry(names.get(i) + suffix, out);
        out.writeString(sums.excess(i).toString());
      }
    }
  }

  private static void readExcess(Figures figures, Decoder in) throws IOException {
    for (long items = in.readMapStart(); items > 0; items = in.mapNext()) {
      for (long i = 0; i < items; i++) {
        String[] name = in.readString().split("\\.", 2);
        BigInteger excess = new BigInteger(in.readString());
        if (name.length == 1) {
          figures.columns().add(COLUMNS.indexOf(name[0]), excess);
        } else {
          figures.customResource(name[1]).add(MEASURES.indexOf(name[0]), excess);
        }
      }
    }
  }

  private static void startEntry(String key, Encoder out) throws IOException {
    out.setItemCount(1);
    out.startItem();
    out.writeString(key);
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
