/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.usage;

import java.util.concurrent.atomic.AtomicLong;

import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.RateLimiter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps our faults out of the daemon: counts them, and logs one a minute. Thread-safe. */
public class HookGuard {
  private static final Logger LOG = LoggerFactory.getLogger(HookGuard.class);

  private final AtomicLong errors = new AtomicLong();
  private final RateLimiter logLimit = RateLimiter.create(1.0 / 60);

  public void run(Runnable hook) {
    try {
      hook.run();
    } catch (Throwable fault) {
      // Errors too: a fork that lacks a method we call must still schedule.
      count(fault);
    }
  }

  /** For a caller that has caught it. It never throws. */
  public void count(Throwable fault) {
    long count = errors.incrementAndGet();
    try {
      if (logLimit.tryAcquire()) {
        LOG.error("Queue usage metrics missed an event and may be wrong; scheduling goes on."
            + " Faults so far: {}", count, fault);
      }
    } catch (Throwable whileLogging) {
      // What caused the fault, such as a full heap or stack, can break the log too.
      errors.incrementAndGet();
    }
  }

  public long errors() {
    return errors.get();
  }
}
