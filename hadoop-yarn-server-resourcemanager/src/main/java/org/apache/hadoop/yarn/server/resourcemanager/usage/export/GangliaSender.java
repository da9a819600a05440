/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.RateLimiter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that sends: a value when it has changed, and each series in full once in a refresh.
 * Packets are spaced out, because gmond's default socket buffer holds only a few hundred.
 */
final class GangliaSender {
  /** Sends one packet about a series. */
  interface Message {
    void send(GangliaSeries series) throws IOException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(GangliaSender.class);
  private static final int BURST = 32;
  private static final int PASSES_PER_REFRESH = 20;
  /** gmetad ignores a host that is silent for 4 times gmond's host_tmax, which is 20 seconds. */
  private static final long MAX_SILENCE_NANOS = TimeUnit.SECONDS.toNanos(15);

  private final GangliaTable table;
  private final long refreshNanos;
  private final long pauseNanos;
  private final Message metadata;
  private final Message value;
  private final Semaphore news = new Semaphore(0);
  private final RateLimiter logLimit = RateLimiter.create(1.0 / 600);
  private final Thread thread = new Thread(this::run, "Queue usage Ganglia sender");
  private int packetsInBurst;
  private long sentAtNanos = System.nanoTime();

  GangliaSender(GangliaTable table, GangliaSettings settings, Message metadata, Message value) {
    this.table = table;
    this.refreshNanos = settings.refresh().toNanos();
    this.pauseNanos = TimeUnit.SECONDS.toNanos(BURST) / settings.packetsPerSecond();
    this.metadata = metadata;
    this.value = value;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  void wake() {
    news.release();
  }

  void stop() {
    thread.interrupt();
  }

  /** Sends all that is due. */
  void pass(LongSupplier nanoClock) throws InterruptedException {
    boolean owesSignOfLife = nanoClock.getAsLong() - sentAtNanos >= MAX_SILENCE_NANOS;
    for (GangliaGroup group : table.currentGroups()) {
      owesSignOfLife = owesSignOfLife && !group.repeatOne();
      long now = nanoClock.getAsLong();
      for (GangliaSeries series : group.takeDue(now, refreshNanos)) {
        if (series.need() == GangliaSeries.Need.DESCRIPTION_AND_VALUE) {
          send(metadata, series);
        }
        send(value, series);
        sentAtNanos = now;
      }
    }
  }

  private void run() {
    long waitNanos = Math.min(refreshNanos / PASSES_PER_REFRESH, MAX_SILENCE_NANOS);
    try {
      while (true) {
        if (news.tryAcquire(waitNanos, TimeUnit.NANOSECONDS)) {
          news.drainPermits();
        }
        pass(System::nanoTime);
      }
    } catch (InterruptedException e) {
      LOG.debug("The Ganglia sink has closed");
    }
  }

  /** Pauses after a burst, however late it is: catching up would be a larger burst. */
  private void send(Message message, GangliaSeries series) throws InterruptedException {
    try {
      message.send(series);
    } catch (IOException | RuntimeException e) {
      if (logLimit.tryAcquire()) {
        LOG.warn("Cannot send to Ganglia; every series is tried again at its next refresh", e);
      }
    }
    if (++packetsInBurst == BURST) {
      packetsInBurst = 0;
      TimeUnit.NANOSECONDS.sleep(pauseNanos);
    }
  }
}
