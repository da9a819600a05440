/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.RateLimiter;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Journal;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Survivor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that does all writing: batches, the charge for the gap before us, and roll-ups. Nobody
 * waits for it, except for a few seconds when the process ends.
 */
final class StoreWriter {
  private static final Logger LOG = LoggerFactory.getLogger(StoreWriter.class);
  private static final long RETRY_SECONDS = 5;
  /** A file system client may retry in silence for many minutes. */
  private static final long STALL_SECONDS = 30;

  private final Configuration conf;
  private final HistorySettings settings;
  private final Journal journal;
  private final Recorder recorder;
  private final Handover handover;
  private final long nodeExpiryMs;
  private final Semaphore work = new Semaphore(0);
  private final RateLimiter logLimit = RateLimiter.create(1.0 / 300);
  private final Thread thread = new Thread(this::runAsLoginUser, "Queue usage history writer");
  private final CountDownLatch opened = new CountDownLatch(1);
  private volatile Store store;
  private volatile String failure;
  /** When the present write began, by {@link System#nanoTime}; null between writes. */
  private volatile Long writingSince;
  private volatile boolean ending;
  private volatile boolean relieved;

  // The thread's own.
  private Spans gaps;
  /** Until then, nodes may report survivors, and a deposed writer may store what it measured. */
  private long rollUpFrom;
  private int survivorsCharged;
  private long rolledUpTo = -1;

  StoreWriter(Configuration conf, HistorySettings settings, Journal journal, Recorder recorder,
      Handover handover) {
    this.conf = conf;
    this.settings = settings;
    this.journal = journal;
    this.recorder = recorder;
    this.handover = handover;
    nodeExpiryMs = conf.getLong(YarnConfiguration.RM_NM_EXPIRY_INTERVAL_MS,
        YarnConfiguration.DEFAULT_RM_NM_EXPIRY_INTERVAL_MS);
    rollUpFrom = recorder.beganAt() + nodeExpiryMs;
  }

  /** Takes over from the last spell's writer, so that a dead store cannot make them pile up. */
  void start() {
    StoreWriter last = handover.passTo(this);
    if (last != null) {
      last.recorder.backlog().all().forEach(recorder.backlog()::add);
      last.relieved = true;
    }
    thread.setDaemon(true);
    thread.start();
  }

  void wake() {
    work.release();
  }

  /** The thread ends when all is stored, or when the next writer starts. */
  void end(Duration patience) {
    ending = true;
    wake();
    Uninterruptibles.joinUninterruptibly(thread, patience.toMillis(), TimeUnit.MILLISECONDS);
    if (!patience.isZero() && thread.isAlive()) {
      LOG.warn("{} rows of queue usage history are not stored yet, and will be lost if the process"
          + " ends now. {}", recorder.backlog().rows(), Objects.toString(problem(), ""));
    }
  }

  /** Null if it cannot be opened. Waits a little for the first try. */
  Store store() throws InterruptedException {
    return opened.await(RETRY_SECONDS, TimeUnit.SECONDS) ? store : null;
  }

  /** Why rows are not being stored, with the path; null if they are. */
  String problem() {
    Long since = writingSince;
    String cause = failure;
    if (cause == null && since != null
        && System.nanoTime() - since > TimeUnit.SECONDS.toNanos(STALL_SECONDS)) {
      cause = "it has not answered for over " + STALL_SECONDS + " seconds";
    }
    Store open = store;
    return cause == null ? null : "History cannot be written to "
        + (open == null ? Store.describe(conf, settings) : open.root()) + ": " + cause;
  }

  void logAnyProblem() {
    String problem = problem();
    if (problem != null && logLimit.tryAcquire()) {
      LOG.warn("{}. Its rows wait in memory.", problem);
    }
  }

  private void runAsLoginUser() {
    try {
      UserGroupInformation.getLoginUser().doAs((PrivilegedExceptionAction<Void>) () -> {
        run();
        return null;
      });
    } catch (IOException | InterruptedException e) {
      failure = e.toString();
      logAnyProblem();
    }
  }

  private void run() throws InterruptedException {
    while (!relieved) {
      boolean isLast = ending;
      boolean more = false;
      try {
        flush();
        if (isLast) {
          break;
        }
        more = rollUpIfDue();
        if (failure != null) {
          LOG.info("Queue usage history is being written to {} again", store.root());
          failure = null;
        }
      } catch (Throwable e) {
        // Errors too: left to Hadoop's handler for uncaught ones, they would halt the process.
        failure = e.toString();
        logAnyProblem();
      }
      opened.countDown();
      if (!more && work.tryAcquire(RETRY_SECONDS, TimeUnit.SECONDS)) {
        work.drainPermits();
      }
    }
    handover.finished(this);
    IOUtils.closeStream(store);
  }

  private void flush() throws IOException {
    try {
      writingSince = System.nanoTime();
      if (store == null) {
        store = new Store(conf, settings);
        LOG.info("Queue usage history is kept in {}", store.root());
        opened.countDown();
      }
      Backlog backlog = recorder.backlog();
      for (Batch batch = backlog.oldest(); batch != null; batch = backlog.oldest()) {
        write(batch);
        backlog.removeOldest();
      }
      chargeGap();
    } finally {
      writingSince = null;
    }
  }

  /** Each charge has all survivors so far, and outranks the one before. */
  private void chargeGap() throws IOException {
    List<Survivor> survivors = journal.survivors();
    if (survivors.size() > survivorsCharged) {
      if (gaps == null) {
        gaps = gapsBeforeUs();
      }
      for (Range<Long> gap : gaps.list()) {
        write(recorder.gapCharge(gap.lowerEndpoint(), gap.upperEndpoint(), survivors));
      }
      survivorsCharged = survivors.size();
      rollUpFrom = recorder.lastCut() + nodeExpiryMs;
    }
  }

  /** A spell that was too short to hear from the nodes has left the gap before it to us. */
  private Spans gapsBeforeUs() throws IOException {
    Spans stored = store.timeInNames().before(recorder.beganAt());
    long from = recorder.beganAt();
    for (Range<Long> spell : ImmutableList.copyOf(stored.list()).reverse()) {
      from = spell.upperEndpoint();
      if (from - spell.lowerEndpoint() >= nodeExpiryMs) {
        break;
      }
    }
    return Spans.of(from, recorder.beganAt()).minus(stored);
  }

  private void write(Batch batch) throws IOException {
    writingSince = System.nanoTime();
    store.write(batch.header(), batch.open(""));
  }

  private boolean rollUpIfDue() throws IOException {
    long now = recorder.lastCut();
    long hour = settings.files(Tier.FINE).floor(now);
    if (now < rollUpFrom || hour == rolledUpTo || recorder.backlog().oldest() != null) {
      return false;
    }
    journal.forgetSurvivors();
    if (new RollUp(store, settings, recorder.beganAt(), recorder::nextSequence).step(now)) {
      return true;
    }
    rolledUpTo = hour;
    return false;
  }
}
