/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;

/** Rows in a file or in memory, sorted by queue. */
interface Source {
  Header header();

  /** Starts at or before the first row of that queue. */
  Cursor open(String firstQueue) throws IOException;

  static Spans covered(Collection<? extends Source> sources) {
    return sources.stream().map(source -> source.header().covered())
        .reduce(Spans.NONE, Spans::plus);
  }

  /** Reads one source. */
  interface Cursor extends Closeable {
    /** The next row, valid until the next call; null after the last. */
    Row next() throws IOException;

    @Override
    default void close() throws IOException {
    }
  }
}
