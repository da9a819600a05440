/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.thirdparty.com.google.common.base.Throwables;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/**
 * Runs queries on threads of our own, a few at a time, so that they take a fixed amount of memory
 * and a dead store cannot use up the web server. All begin in the quick lane. One that turns out
 * long moves to the slow lane, and so never keeps a short one waiting. Thread-safe.
 */
final class QueryLanes {
  static final long QUERY_SECONDS = 60;

  private static final int QUERIES = 24;
  /** Waiting for a store, or for a collector, makes no query long unless it goes on and on. */
  private static final long QUICK_CPU_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long QUICK_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final long LOOK_EVERY_MS = 100;

  private final Semaphore quick = new Semaphore(2, true);
  private final Semaphore slow = new Semaphore(1, true);
  /** For queries that do without the store, in which the others may be stuck. */
  private final Semaphore local = new Semaphore(1, true);
  private final ExecutorService threads = new ThreadPoolExecutor(0, QUERIES, 1, TimeUnit.MINUTES,
      new SynchronousQueue<>(), new ThreadFactoryBuilder().setDaemon(true)
          .setNameFormat("Queue usage history reader").build());
  private volatile long anyProgressAt = System.nanoTime();

  /**
   * Waits for the job's result. A job that is given up is ended, and its result closed.
   *
   * @param silence how long it may go without progress
   * @param isAbandoned whether the client has gone; it is asked on the caller's thread
   * @throws IOException if the job did, or was silent for too long
   */
  <T extends Closeable> T run(Job<T> job, Duration silence, BooleanSupplier isAbandoned)
      throws IOException, InterruptedException {
    Turn<T> turn = new Turn<>(job);
    Future<?> work;
    try {
      work = threads.submit(turn);
    } catch (RejectedExecutionException e) {
      throw new Unavailable("too many queries of history are under way");
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(QUERY_SECONDS);
    boolean isTaken = false;
    try {
      while (true) {
        try {
          T result = turn.result.get(LOOK_EVERY_MS, TimeUnit.MILLISECONDS);
          isTaken = true;
          return result;
        } catch (TimeoutException e) {
          if (isAbandoned.getAsBoolean()) {
            throw new Unavailable("the client has gone");
          } else if (turn.silentNanos() > silence.toNanos()) {
            throw new IOException("it has not answered for " + SettingReader.format(silence), e);
          } else if (System.nanoTime() - deadline > 0) {
            throw new Unavailable("the query was not answered in " + QUERY_SECONDS + " seconds");
          }
        } catch (ExecutionException e) {
          Throwables.throwIfInstanceOf(e.getCause(), RuntimeException.class);
          throw e.getCause() instanceof IOException ? (IOException) e.getCause()
              : new IOException(e.getCause());
        }
      }
    } finally {
      if (!isTaken) {
        turn.giveUp();
        work.cancel(true);
      }
    }
  }

  /** Runs a job that reads only memory and the spool, on the caller's thread. */
  <T> T runWithoutStore(Job<T> job, BooleanSupplier isAbandoned)
      throws IOException, InterruptedException {
    if (!local.tryAcquire(QUERY_SECONDS / 4, TimeUnit.SECONDS)) {
      throw new Unavailable("too many queries of history are under way");
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(QUERY_SECONDS);
    try {
      return job.run(() -> {
        if (isAbandoned.getAsBoolean() || System.nanoTime() - deadline > 0) {
          throw new Unavailable("the query was not answered in time");
        }
      });
    } finally {
      local.release();
    }
  }

  void close() {
    threads.shutdownNow();
  }

  /** A query's work. It calls {@code progress} often, and may be begun more than once. */
  interface Job<T> {
    T run(Runnable progress) throws IOException, InterruptedException;
  }

  /** Ends a job that must wait for the slow lane, so that it holds no memory meanwhile. */
  private static final class TooSlow extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final class Turn<T extends Closeable> implements Runnable {
    private final Job<T> job;
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private volatile long progressAt = System.nanoTime();
    /** Null while it waits for one. */
    private volatile Semaphore lane;
    /** A file system's client may swallow the interrupt. */
    private volatile boolean isGivenUp;
    private long enteredAt;
    private long cpuAtEntry;

    Turn(Job<T> job) {
      this.job = job;
    }

    @Override
    public void run() {
      try {
        try {
          result.complete(runIn(quick));
        } catch (TooSlow e) {
          result.complete(runIn(slow));
        }
      } catch (Throwable e) {
        result.completeExceptionally(e);
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // closing does not throw
    void giveUp() {
      isGivenUp = true;
      result.thenAccept(IOUtils::closeStream);
    }

    /** While it waits, those that it waits for must be making progress. */
    long silentNanos() {
      long now = System.nanoTime();
      return lane == null ? Math.min(now - progressAt, now - anyProgressAt) : now - progressAt;
    }

    private T runIn(Semaphore first) throws IOException, InterruptedException {
      first.acquire();
      enteredAt = System.nanoTime();
      cpuAtEntry = THREADS.getCurrentThreadCpuTime();
      progressAt = enteredAt;
      lane = first;
      try {
        progress();
        return job.run(this::progress);
      } finally {
        lane.release();
        lane = null;
      }
    }

    private void progress() {
      long now = System.nanoTime();
      progressAt = now;
      anyProgressAt = now;
      if (isGivenUp) {
        throw new Unavailable("the query was given up");
      } else if (lane == quick && (now - enteredAt > QUICK_NANOS
          || THREADS.getCurrentThreadCpuTime() - cpuAtEntry > QUICK_CPU_NANOS)) {
        if (!slow.hasQueuedThreads() && slow.tryAcquire()) {
          lane = slow;
          quick.release();
        } else if (quick.hasQueuedThreads()) {
          throw new TooSlow();
        }
      }
    }
  }
}
