/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

import org.apache.avro.file.SeekableByteArrayInput;

/** Rows in memory, as the bytes of a file: some 20 for each row. Immutable. */
final class Batch implements Source {
  private final Header header;
  private final byte[] bytes;
  private int rows;

  /** The cursor must read from memory too. */
  Batch(Header header, Cursor content) {
    this.header = header;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      AvroRows.write(out, header, () -> {
        Row row = content.next();
        rows += row == null ? 0 : 1;
        return row;
      });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    bytes = out.toByteArray();
  }

  int rows() {
    return rows;
  }

  int bytes() {
    return bytes.length;
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Cursor open(String firstQueue, Runnable progress) throws IOException {
    return AvroRows.open(new SeekableByteArrayInput(bytes), firstQueue, progress);
  }

  @Override
  public void writeTo(OutputStream out, Runnable progress) throws IOException {
    out.write(bytes);
  }
}
