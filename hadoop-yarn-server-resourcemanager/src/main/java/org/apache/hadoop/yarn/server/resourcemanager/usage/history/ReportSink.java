/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.Closeable;
import java.io.IOException;

/** Takes an answer's rows, in order. It is closed if the answer is given up. */
public interface ReportSink extends Closeable {
  void add(ReportRow row) throws IOException;

  /** There are no more rows. */
  default void finish() throws IOException {
  }

  @Override
  default void close() throws IOException {
  }
}
