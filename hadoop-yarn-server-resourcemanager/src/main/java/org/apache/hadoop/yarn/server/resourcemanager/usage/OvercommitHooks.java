/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.hadoop.thirdparty.com.google.common.collect.MapMaker;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Cause;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Reason;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Follows the warnings on nodes that were shrunk below what runs on them. Thread-safe. */
public final class OvercommitHooks {
  private final RMContext context;
  private final HookGuard guard;
  /** Weak, so that a lost node takes its entry along. */
  private final Map<SchedulerNode, Set<ContainerHooks>> warned =
      new MapMaker().weakKeys().makeMap();
  private volatile boolean everWarned;

  OvercommitHooks(RMContext context, HookGuard guard) {
    this.context = context;
    this.guard = guard;
  }

  /** The scheduler is about to warn the container's master, or to kill it. */
  public void chosen(SchedulerNode node, RMContainer container, SchedulerEventType signal) {
    guard.run(() -> {
      // Fifo sends itself these signals, and then ignores them.
      if (context.getScheduler() instanceof FifoScheduler) {
        return;
      }
      ContainerHooks hooks = UsageHooks.of(container);
      hooks.explain(Reason.of(Cause.NODE_OVERCOMMIT));
      if (signal == SchedulerEventType.MARK_CONTAINER_FOR_PREEMPTION) {
        hooks.warned();
        warned.computeIfAbsent(node, unused -> ConcurrentHashMap.newKeySet()).add(hooks);
        everWarned = true;
      }
    });
  }

  /**
   * Hadoop never takes such a warning back, but it means nothing once the node has room again. This
   * takes the node's lock, as its caller is about to.
   */
  public void review(SchedulerNode node) {
    if (everWarned) {
      guard.run(() -> {
        if (warned.containsKey(node)
            && Resources.fitsIn(context.getScheduler().getResourceCalculator(), Resources.none(),
                node.getUnallocatedResource())) {
          warned.remove(node).forEach(
              container -> container.withdrawWarningIf(cause -> cause == Cause.NODE_OVERCOMMIT));
        }
      });
    }
  }
}
