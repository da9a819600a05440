/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSLeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;

/**
 * Which queues exist. Our own thread lists them, and readers see its last list: a reader that asked
 * the scheduler would wait for its locks, and under metrics2's lock it could deadlock.
 */
public final class QueueDirectory {
  /** A scheduler registers a queue's bean a moment before it lists the queue. */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);
  /** Fair deletes an empty dynamic queue within seconds, before a scrape has seen its counters. */
  private static final long LINGER_NANOS = TimeUnit.MINUTES.toNanos(15);

  private volatile Listing listing = new Listing(0, null, Collections.emptyList());

  static String pathOf(Queue queue) {
    return queue instanceof CSQueue ? ((CSQueue) queue).getQueuePath() : queue.getQueueName();
  }

  void refresh(RMContext context) {
    long now = System.nanoTime();
    Set<String> paths = new HashSet<>();
    List<Leaf> leaves = new ArrayList<>();
    ResourceScheduler scheduler = context.getScheduler();
    if (scheduler instanceof CapacityScheduler) {
      for (CSQueue queue
          : ((CapacityScheduler) scheduler).getCapacitySchedulerQueueManager().getQueues()
          .values()) {
        paths.add(queue.getQueuePath());
        // Only a leaf has users. The class of leaves differs between versions.
        if (queue.getAbstractUsersManager() != null) {
          leaves.add(new Leaf(
              queue.getQueuePath(), queue.getMetrics(), Guarantees.of(queue, context), now));
        }
      }
    } else if (scheduler instanceof FairScheduler) {
      for (FSQueue queue : ((FairScheduler) scheduler).getQueueManager().getQueues()) {
        paths.add(queue.getName());
        if (queue instanceof FSLeafQueue) {
          leaves.add(
              new Leaf(queue.getName(), queue.getMetrics(), Guarantees.of(queue, context), now));
        }
      }
    } else {
      QueueMetrics only = scheduler.getRootQueueMetrics();
      paths.add(only.getUsage().scope().queue());
      leaves.add(new Leaf(paths.iterator().next(), only, Guarantees.ofAll(context), now));
    }
    for (Leaf old : listing.leaves) {
      if (!paths.contains(old.path()) && now - old.listedAtNanos() < LINGER_NANOS) {
        leaves.add(old.asDeleted());
      }
    }
    listing = new Listing(now, paths, Collections.unmodifiableList(leaves));
  }

  /** The leaf queues, those that were deleted in the last minutes included. */
  public List<Leaf> leaves() {
    return listing.leaves;
  }

  /** Whether the queue, known to exist at that {@link System#nanoTime}, was deleted since. */
  public boolean isDeleted(String path, long existedAtNanos) {
    Listing last = listing;
    return last.paths != null && last.takenAtNanos - existedAtNanos > GRACE_NANOS
        && !last.paths.contains(path);
  }

  private static final class Listing {
    private final long takenAtNanos;
    private final Set<String> paths;
    private final List<Leaf> leaves;

    Listing(long takenAtNanos, Set<String> paths, List<Leaf> leaves) {
      this.takenAtNanos = takenAtNanos;
      this.paths = paths;
      this.leaves = leaves;
    }
  }
}
