/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.RateLimiter;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.hadoop.yarn.server.usage.SettingReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread that does rounds of work on one file system, and says when that fails or hangs. Nobody
 * waits for it, except for a few seconds when the process ends.
 */
abstract class DiskWorker {
  private static final Logger LOG = LoggerFactory.getLogger(DiskWorker.class);

  private final Thread thread;
  private final Duration period;
  private final Duration stall;
  private final Semaphore work = new Semaphore(0);
  private final RateLimiter logLimit = RateLimiter.create(1.0 / 300);
  private final CountDownLatch tried = new CountDownLatch(1);
  private volatile String failure;
  /** When the file system last answered, by {@link System#nanoTime}; null between rounds. */
  private volatile Long busySince;
  private volatile boolean ending;

  /**
   * Makes one that is not started.
   *
   * @param period the longest time from one round's start to the next
   * @param stall how long a file system may be silent; its client may retry for many minutes
   */
  DiskWorker(String name, Duration period, Duration stall) {
    this.period = period;
    this.stall = stall;
    thread = new Thread(this::loop, name);
    thread.setDaemon(true);
  }

  abstract void round() throws IOException, InterruptedException;

  /** Called once, after the last round. */
  void release() {
  }

  /** What cannot be done where, such as "History cannot be written to /x". */
  abstract String describeFailure();

  final void start() {
    thread.start();
  }

  final void wake() {
    work.release();
  }

  /** Has it do one more round, and waits for that until the deadline, by the nanosecond clock. */
  final void end(long deadline) {
    ending = true;
    wake();
    Uninterruptibles.joinUninterruptibly(
        thread, Math.max(1, deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
  }

  final boolean isEnding() {
    return ending;
  }

  /** Waits that long at most for its first try to open the file system. */
  final void awaitFirstTry(Duration patience) throws InterruptedException {
    if (!tried.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
      LOG.debug("{} has not opened its file system yet", thread.getName());
    }
  }

  final void opened() {
    tried.countDown();
  }

  /** The file system has answered. */
  final void progress() {
    busySince = System.nanoTime();
  }

  /** The path and the cause; null while all is well. */
  final String problem() {
    Long since = busySince;
    String cause = failure;
    if (cause == null && since != null && System.nanoTime() - since > stall.toNanos()) {
      cause = "it has not answered for over " + SettingReader.format(stall);
    }
    return cause == null ? null : describeFailure() + ": " + cause;
  }

  final void logAnyProblem() {
    String problem = problem();
    if (problem != null && logLimit.tryAcquire()) {
      LOG.warn("{}", problem);
    }
  }

  private void loop() {
    for (boolean isLast = false; !isLast;) {
      isLast = ending;
      long next = System.nanoTime() + period.toNanos();
      progress();
      try {
        UserGroupInformation.getLoginUser().doAs((PrivilegedExceptionAction<Void>) () -> {
          round();
          return null;
        });
        if (failure != null) {
          LOG.info("{} works again", thread.getName());
          failure = null;
        }
      } catch (Throwable e) {
        // Errors too: left to Hadoop's handler for uncaught ones, they would halt the process.
        failure = e.toString();
        logAnyProblem();
      }
      busySince = null;
      opened();
      if (!isLast && Uninterruptibles.tryAcquireUninterruptibly(
          work, next - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        work.drainPermits();
      }
    }
    release();
  }
}
