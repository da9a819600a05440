/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.thirdparty.com.google.common.io.ByteStreams;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Unavailable;

/**
 * An answer's bytes, which are all made before the first is sent. So a failure can still change the
 * status, and a slow client holds no more of the heap than a fast one: a large answer waits in a
 * private temporary file.
 */
final class Download implements Closeable {
  private static final int BYTES_IN_MEMORY = 1 << 18;

  private final Client client;
  private final ByteArrayOutputStream start = new ByteArrayOutputStream();
  private volatile Seats.Seat seat;
  private volatile FileChannel file;

  Download(Client client) {
    this.client = client;
  }

  /** Closing the stream does nothing. */
  OutputStream output() {
    return new OutputStream() {
      @Override
      public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (file == null && start.size() + length <= BYTES_IN_MEMORY) {
          start.write(bytes, offset, length);
        } else {
          append(ByteBuffer.wrap(bytes, offset, length));
        }
      }
    };
  }

  long length() throws IOException {
    return start.size() + (file == null ? 0 : file.size());
  }

  void sendTo(OutputStream out) throws IOException {
    start.writeTo(out);
    if (file != null) {
      ByteStreams.copy(Channels.newInputStream(file.position(0)), out);
    }
  }

  @Override
  public void close() {
    IOUtils.cleanupWithLogger(null, file, seat);
  }

  private void append(ByteBuffer bytes) {
    try {
      if (file == null) {
        seat = ReaderBudget.DOWNLOADS.take(1, () -> {
          client.hangUp();
          close();
        });
        // On Linux the name goes at once, so not even a kill leaves the file behind.
        file = FileChannel.open(Files.createTempFile("yarn-usage", null), StandardOpenOption.READ,
            StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
      }
      while (bytes.hasRemaining()) {
        file.write(bytes);
      }
    } catch (IOException e) {
      // It must not pass for a fault of the store.
      throw new Unavailable("a large answer cannot be kept in java.io.tmpdir: " + e);
    }
  }
}
