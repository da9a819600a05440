/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;

/**
 * Which queues exist. Our own thread lists them, and readers see its last list: a reader that asked
 * the scheduler would wait for its locks, and under metrics2's lock it could deadlock.
 */
public final class QueueDirectory {
  /** A scheduler registers a queue's bean a moment before it lists the queue. */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private volatile Listing listing;

  static String pathOf(Queue queue) {
    return queue instanceof CSQueue ? ((CSQueue) queue).getQueuePath() : queue.getQueueName();
  }

  void refresh(ResourceScheduler scheduler) {
    long now = System.nanoTime();
    Collection<? extends Queue> queues;
    if (scheduler instanceof CapacityScheduler) {
      queues = ((CapacityScheduler) scheduler).getCapacitySchedulerQueueManager().getQueues()
          .values();
    } else if (scheduler instanceof FairScheduler) {
      queues = ((FairScheduler) scheduler).getQueueManager().getQueues();
    } else {
      return;
    }
    listing = new Listing(now,
        queues.stream().map(QueueDirectory::pathOf).collect(Collectors.toSet()));
  }

  /** Whether the queue, known to exist at that {@link System#nanoTime}, was deleted since. */
  public boolean isDeleted(String path, long existedAtNanos) {
    Listing last = listing;
    return last != null && last.takenAtNanos - existedAtNanos > GRACE_NANOS
        && !last.paths.contains(path);
  }

  private static final class Listing {
    private final long takenAtNanos;
    private final Set<String> paths;

    Listing(long takenAtNanos, Set<String> paths) {
      this.takenAtNanos = takenAtNanos;
      this.paths = paths;
    }
  }
}
