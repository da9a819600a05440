/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.PrometheusPage;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Unavailable;

/**
 * What all clients together may take of the process, however many they are and however slowly they
 * read. History's queries have their own part, in its lanes. docs/rest.md adds it all up.
 */
final class ReaderBudget {
  /** Each holds a thread of the web server, and the start of an answer. */
  static final Seats REQUESTS = new Seats("requests", 32, Duration.ofMinutes(5));
  /** Each holds a temporary file. They are few, so that they cannot keep small answers out. */
  static final Seats DOWNLOADS = new Seats("large downloads", 8, Duration.ofMinutes(5));

  private static final long SCRAPES_BYTES = 16 << 20;
  private static final int SCRAPE_BYTES_PER_LEAF = 2048;
  /** Prometheus gives up on a scrape after 10 seconds. */
  private static final Seats SCRAPES = new Seats("scrapes", SCRAPES_BYTES, Duration.ofSeconds(10));
  private static final Semaphore LISTS = new Semaphore(1, true);
  private static final long LIST_WAIT_SECONDS = 10;

  private ReaderBudget() {
  }

  /** Three always fit, so that a pair of Prometheus servers is not refused on a large cluster. */
  static Seats.Seat takeForScrape(UsageState state, Client client) {
    long bytes = 2L * PrometheusPage.CHUNK_BYTES
        + (long) SCRAPE_BYTES_PER_LEAF * state.queues().leaves().size();
    return SCRAPES.take(Math.min(bytes, SCRAPES_BYTES / 3), client::hangUp);
  }

  /** A list is made from all that the ResourceManager knows, so one is made at a time. */
  static <T> T makeList(Supplier<T> maker) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(LISTS, LIST_WAIT_SECONDS, TimeUnit.SECONDS)) {
      throw new Unavailable("too many lists are being made");
    }
    try {
      return maker.get();
    } finally {
      LISTS.release();
    }
  }
}
