/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Waits for a condition, and fails by name if it does not come. */
public final class Await {
  private Await() {
  }

  public static void until(String what, Callable<Boolean> condition) throws Exception {
    until(what, Duration.ofSeconds(60), condition);
  }

  public static void until(String what, Duration limit, Callable<Boolean> condition)
      throws Exception {
    long start = System.nanoTime();
    for (long pauseMs = 1; !condition.call(); pauseMs = Math.min(100, pauseMs * 2)) {
      if (System.nanoTime() - start > limit.toNanos()) {
        throw new TimeoutException("waited " + limit.toSeconds() + " s in vain for " + what);
      }
      Thread.sleep(pauseMs);
    }
  }
}
