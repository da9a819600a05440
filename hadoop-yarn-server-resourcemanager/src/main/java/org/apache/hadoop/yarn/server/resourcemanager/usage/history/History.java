/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;

import org.apache.avro.AvroRuntimeException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.thirdparty.com.google.common.base.Throwables;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Journal;

/** History for one spell as the active ResourceManager: records it, and answers queries. */
public final class History {
  private static final int QUERIES_AT_ONCE = 2;
  private static final int QUERIES_WAITING = 16;
  private static final long QUERY_SECONDS = 60;
  private static final int TRIES = 4;

  private final HistorySettings settings;
  private final LongSupplier wallClock;
  private final Recorder recorder;
  private final StoreWriter writer;
  /** Of our own, so that neither many queries nor a dead store can use up the web server. */
  private final ThreadPoolExecutor readers = new ThreadPoolExecutor(QUERIES_AT_ONCE,
      QUERIES_AT_ONCE, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(QUERIES_WAITING),
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("Queue usage history reader")
      .build());

  /** Starts recording. It does no I/O itself. */
  public History(Configuration conf, HistorySettings settings, Journal journal,
      LongSupplier wallClock, Handover handover) {
    this.settings = settings;
    this.wallClock = wallClock;
    recorder = new Recorder(journal, settings, wallClock);
    writer = new StoreWriter(conf, settings, journal, recorder, handover);
    readers.allowCoreThreadTimeOut(true);
    if (settings.isEnabled()) {
      writer.start();
    } else {
      journal.forgetSurvivors();
    }
  }

  /** Call it several times a second. Even without a store, a cut frees the ledger's memory. */
  public void tick() {
    if (recorder.cutIfDue()) {
      writer.wake();
    }
    writer.logAnyProblem();
  }

  /** Takes the last rows, and waits at most that long for them to be stored. */
  public void end(Duration patience) {
    readers.shutdown();
    recorder.end();
    writer.end(patience);
  }

  public long now() {
    return wallClock.getAsLong();
  }

  /** Why rows are not being stored, with the path; null if they are. */
  public String problem() {
    return writer.problem();
  }

  public int rowsWaiting() {
    return recorder.backlog().rows();
  }

  /**
   * Answers from the store and from memory. If the store fails, its time is a gap.
   *
   * @throws IllegalArgumentException if the query cannot be answered, with the reason
   * @throws RejectedExecutionException if too many others are waiting
   */
  public Report answer(Query query) throws InterruptedException {
    // First, so that a batch that is stored meanwhile is seen in one place at least.
    List<Batch> unstored = recorder.unstored();
    String problem = writer.problem();
    Store store = writer.store();
    Future<Report> stored =
        store == null ? null : readers.submit(() -> read(query, store, unstored));
    try {
      if (stored != null) {
        // A full store can still be read, but a dead one should not make the page wait.
        return stored.get(problem == null ? QUERY_SECONDS : 5, TimeUnit.SECONDS).note(problem);
      }
    } catch (ExecutionException e) {
      Throwables.throwIfInstanceOf(e.getCause(), IllegalArgumentException.class);
      return fromMemory(query, unstored).note(problem)
          .note("History cannot be read from " + store.root() + ": " + e.getCause());
    } catch (TimeoutException e) {
      stored.cancel(true);
      return fromMemory(query, unstored).note(problem)
          .note("History was not read from " + store.root() + " in time");
    }
    return fromMemory(query, unstored)
        .note(Objects.toString(writer.problem(), "The history store has not been opened yet"));
  }

  private Report fromMemory(Query query, List<Batch> unstored) {
    try {
      return new Search(query, settings, unstored).run();
    } catch (IOException e) {
      throw new AssertionError("memory does no I/O", e);
    }
  }

  private Report read(Query query, Store store, List<Batch> unstored) throws IOException {
    for (int tries = 1;; tries++) {
      try {
        Store.Listing listing = store.list(Search.timeToList(query));
        List<Source> sources = new ArrayList<>(unstored);
        sources.addAll(listing.files());
        Report report = new Search(query, settings, sources).run();
        listing.unreadable().forEach((path, why) -> report.note(path + " was left out: " + why));
        return report;
      } catch (IOException | AvroRuntimeException | FSError e) {
        // The next listing sees that a file was rolled up, or has gone bad.
        if (tries == TRIES || Thread.currentThread().isInterrupted()) {
          throw e;
        }
      }
    }
  }
}
