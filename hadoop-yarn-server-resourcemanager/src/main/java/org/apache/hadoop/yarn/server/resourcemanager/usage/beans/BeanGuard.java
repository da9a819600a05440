/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import org.apache.hadoop.yarn.server.usage.HookGuard;

/**
 * Counts the faults of code that Hadoop calls without a context: {@code QueueMetrics} and static
 * hooks. It is static as the beans are, and reports to the active ResourceManager's guard.
 * Callers catch for themselves, since a lambda would be allocated on each call.
 */
public final class BeanGuard {
  private static volatile HookGuard guard = new HookGuard();

  private BeanGuard() {
  }

  public static void count(Throwable fault) {
    guard.count(fault);
  }

  /** For what is rare enough to pay for a lambda. */
  public static void run(Runnable hook) {
    guard.run(hook);
  }

  static void reportTo(HookGuard active) {
    guard = active;
  }
}
