/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Rows in a file or in memory, sorted by key. */
interface Source {
  Header header();

  /**
   * Starts at or before the first row of that queue.
   *
   * @param progress is called often while the work goes on, and may end it by throwing
   */
  Cursor open(String firstQueue, Runnable progress) throws IOException;

  /** Writes it as a whole Avro file. */
  void writeTo(OutputStream out, Runnable progress) throws IOException;

  static Spans covered(Collection<? extends Source> sources) {
    return Spans.union(sources.stream().map(source -> source.header().covered()));
  }

  static <S extends Source> List<S> select(Collection<S> sources, Predicate<Header> wanted) {
    return sources.stream().filter(source -> wanted.test(source.header()))
        .collect(Collectors.toList());
  }

  /** The time that those which are no estimates cover. */
  static Spans measured(Collection<? extends Source> sources) {
    return covered(select(sources, header -> !header.isEstimate()));
  }

  /** Reads one source. */
  interface Cursor extends Closeable {
    /** The next row, valid until the next call; null after the last. */
    Row next() throws IOException;

    @Override
    default void close() throws IOException {
    }

    static Cursor of(Iterator<Row> rows) {
      return () -> rows.hasNext() ? rows.next() : null;
    }
  }
}
