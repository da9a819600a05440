/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.util.ProcfsBasedProcessTree;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;

/**
 * Our process tree for one container's memory checks, and stock's from our first fault on, so that
 * its limits are enforced either way. For the monitor's thread.
 */
final class GuardedProcessTree extends ResourceCalculatorProcessTree {
  private final String pid;
  private final HookGuard guard;
  private ResourceCalculatorProcessTree ours;
  /** Null until ours has failed. */
  private ResourceCalculatorProcessTree stock;

  GuardedProcessTree(String pid, Supplier<ResourceCalculatorProcessTree> maker, HookGuard guard) {
    super(pid);
    this.pid = pid;
    this.guard = guard;
    guard.run(() -> ours = maker.get());
  }

  @Override
  public void updateProcessTree() {
    ask(tree -> {
      tree.updateProcessTree();
      return true;
    });
  }

  @Override
  public long getVirtualMemorySize(int olderThanAge) {
    return ask(tree -> tree.getVirtualMemorySize(olderThanAge));
  }

  @Override
  public long getRssMemorySize(int olderThanAge) {
    return ask(tree -> tree.getRssMemorySize(olderThanAge));
  }

  @Override
  public long getCumulativeCpuTime() {
    return ask(ResourceCalculatorProcessTree::getCumulativeCpuTime);
  }

  @Override
  public float getCpuUsagePercent() {
    return ask(ResourceCalculatorProcessTree::getCpuUsagePercent);
  }

  @Override
  public String getProcessTreeDump() {
    return ask(ResourceCalculatorProcessTree::getProcessTreeDump);
  }

  @Override
  public boolean checkPidPgrpidForMatch() {
    return ask(ResourceCalculatorProcessTree::checkPidPgrpidForMatch);
  }

  private <T> T ask(Function<ResourceCalculatorProcessTree, T> question) {
    AtomicReference<T> answer = new AtomicReference<>();
    if (ours != null) {
      guard.run(() -> answer.set(question.apply(ours)));
    }
    return answer.get() != null ? answer.get() : question.apply(stock());
  }

  /** Until its first update it has no figures, and the monitor skips the container. */
  private ResourceCalculatorProcessTree stock() {
    if (stock == null) {
      ours = null;
      stock = new ProcfsBasedProcessTree(pid);
    }
    return stock;
  }
}
