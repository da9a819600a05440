/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One ResourceManager process's way to the history store, which outlasts its active terms. Rows go
 * from memory to a spool on the local disk, and from there to the store, each step on a thread of
 * its own. If the spool fails, they go to the store directly. Thread-safe.
 */
public final class Archive {
  private static final Logger LOG = LoggerFactory.getLogger(Archive.class);
  private static final Duration STALL = Duration.ofSeconds(30);
  private static final Duration LAST_FLUSH_PATIENCE = Duration.ofSeconds(10);
  private static final Duration OPENING = Duration.ofSeconds(5);

  private final Configuration conf;
  private final HistorySettings settings;
  private final Supplier<ClusterMarks> marks;
  private final Backlog backlog = new Backlog();
  private final SpoolWriter spoolWriter;
  private final StoreWriter storeWriter;
  private final QueryLanes lanes = new QueryLanes();
  private final AtomicReference<Recorder> term = new AtomicReference<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Starts its threads, and does no I/O itself. */
  Archive(Configuration conf, HistorySettings settings, Supplier<ClusterMarks> marks,
      Duration stall) {
    this.conf = conf;
    this.settings = settings;
    this.marks = marks;
    spoolWriter = new SpoolWriter(this, stall);
    storeWriter = new StoreWriter(this, stall);
    spoolWriter.start();
    storeWriter.start();
  }

  /** One that is closed when the process's service has stopped. */
  public static Archive untilStopOf(Service process, Configuration conf, HistorySettings settings,
      Supplier<ClusterMarks> marks) {
    Archive archive = new Archive(conf, settings, marks, STALL);
    process.registerServiceListener(service -> {
      if (service.isInState(Service.STATE.STOPPED)) {
        new HookGuard().run(() -> archive.close(LAST_FLUSH_PATIENCE));
      }
    });
    return archive;
  }

  /** Waits at most that long for the last rows to be stored. */
  void close(Duration patience) {
    if (closed.compareAndSet(false, true)) {
      long deadline = System.nanoTime() + patience.toNanos();
      lanes.close();
      spoolWriter.end(deadline - patience.toNanos() / 2);
      storeWriter.end(deadline);
      if (backlog.oldest() != null) {
        LOG.warn("{} rows of queue usage history are lost. {}. {}", backlog.rows(), spoolProblem(),
            problem());
      }
      IOUtils.closeStream(spool());
    }
  }

  /** Why rows are not being stored, with the path; null if they are. */
  public String problem() {
    return storeWriter.problem();
  }

  /** In memory and in the spool, but for a checkpoint. */
  public long rowsWaiting() {
    Spool spool = spool();
    Recorder current = term();
    return backlog.rows() + (spool == null ? 0
        : spool.files().rowsKnown(header -> current == null || !current.isProvisional(header)));
  }

  void begin(Recorder recorder) {
    Spool spool = spool();
    if (spool != null) {
      recorder.tellClock(clock -> clock.avoid(spool.recorded()));
    }
    term.set(recorder);
    wake();
  }

  void wake() {
    spoolWriter.wake();
    storeWriter.wake();
  }

  void add(Batch batch) {
    backlog.add(batch);
    spoolWriter.wake();
    if (spoolProblem() != null) {
      storeWriter.wake();
    }
  }

  /** So that a standby does not keep the ledger of its last term. */
  void forget(Recorder ended) {
    term.compareAndSet(ended, null);
  }

  /** Null on a standby. */
  Recorder term() {
    return term.get();
  }

  void logAnyProblem() {
    spoolWriter.logAnyProblem();
    storeWriter.logAnyProblem();
  }

  void wakeStoreWriter() {
    storeWriter.wake();
  }

  String spoolProblem() {
    return spoolWriter.problem();
  }

  /** Null while it cannot be opened. */
  Spool spool() {
    return spoolWriter.spool();
  }

  /** As {@link #spool}, but it waits a little for the first try. */
  Spool awaitSpool() throws InterruptedException {
    spoolWriter.awaitFirstTry(OPENING);
    return spool();
  }

  /** Null if there is none yet, so that it has no rows. It throws if it may have some. */
  Store awaitStore() throws IOException, InterruptedException {
    return storeWriter.awaitStore(OPENING);
  }

  String describeStore() {
    return storeWriter.describeStore();
  }

  ClusterMarks marks() {
    Spool spool = spool();
    return spool == null ? marks.get() : marks.get().withSpool(spool.id());
  }

  Backlog backlog() {
    return backlog;
  }

  QueryLanes lanes() {
    return lanes;
  }

  Configuration conf() {
    return conf;
  }

  HistorySettings settings() {
    return settings;
  }
}
