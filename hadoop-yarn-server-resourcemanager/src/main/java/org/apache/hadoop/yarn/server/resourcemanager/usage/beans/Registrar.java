/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;

import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;

/**
 * Registers and unregisters beans, in the order asked. The metrics system is locked while it
 * samples all beans, which can take seconds, so an active ResourceManager leaves this to a thread
 * of ours. Thread-safe.
 */
final class Registrar {
  private final Deque<Runnable> steps = new ConcurrentLinkedDeque<>();
  private volatile boolean hasSteps;
  /** Null while each caller does its own steps. */
  private volatile Executor background;

  /** It is done at the next {@link #flush}. */
  void register(MetricsSystem metrics, String name, QueueMetrics bean) {
    add(metrics, () -> metrics.register(name, "Queue metrics", bean));
  }

  void unregister(MetricsSystem metrics, String name, QueueMetrics bean) {
    add(metrics, () -> {
      // In a mini cluster, another ResourceManager may have that name.
      if (bean.equals(metrics.getSource(name))) {
        metrics.unregisterSource(name);
      }
    });
  }

  /** Never call it with the ledger's lock: the metrics system takes that one under its own. */
  void flush() {
    if (hasSteps) {
      hasSteps = false;
      Executor executor = background;
      if (executor == null) {
        runSteps();
      } else {
        executor.execute(this::runSteps);
      }
    }
  }

  /** With null, it returns when no step is left. */
  void useThread(Executor executor) {
    background = executor;
    if (executor == null) {
      runSteps();
    }
  }

  private void add(MetricsSystem metrics, Runnable step) {
    if (metrics != null) {
      steps.add(step);
      hasSteps = true;
    }
  }

  private synchronized void runSteps() {
    for (Runnable step = steps.poll(); step != null; step = steps.poll()) {
      BeanGuard.run(step);
    }
  }
}
