/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSLeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.BeanTree;

/**
 * Which queues exist. Our own thread lists them, and readers see its last list: a reader that asked
 * the scheduler would wait for its locks, and under metrics2's lock it could deadlock.
 */
public final class QueueDirectory {
  private volatile List<Leaf> listed = Collections.emptyList();
  /** By path and then partition. */
  private volatile Map<String, Map<String, QueueLimits>> limits = Collections.emptyMap();
  private Guarantees guarantees;

  static String pathOf(Queue queue) {
    return queue instanceof CSQueue ? ((CSQueue) queue).getQueuePath() : queue.getQueueName();
  }

  /** Returns the paths of all queues. History has their guarantees before any reader does. */
  synchronized Set<String> refresh(RMContext context) {
    guarantees = new Guarantees(context, guarantees);
    Set<String> paths = new HashSet<>();
    List<Leaf> leaves = new ArrayList<>();
    Map<String, Map<String, QueueLimits>> newLimits = new HashMap<>();
    ResourceScheduler scheduler = context.getScheduler();
    if (scheduler instanceof CapacityScheduler) {
      CapacityScheduler capacity = (CapacityScheduler) scheduler;
      for (CSQueue queue : capacity.getCapacitySchedulerQueueManager().getQueues().values()) {
        paths.add(pathOf(queue));
        // Only a leaf has users. The class of leaves differs between versions.
        if (queue.getAbstractUsersManager() != null && hasFigures(queue)) {
          newLimits.put(pathOf(queue), QueueLimits.of(queue));
          leaves.add(new Leaf(pathOf(queue), queue.getMetrics(), guarantees.of(queue)));
        }
      }
    } else if (scheduler instanceof FairScheduler) {
      FairScheduler fair = (FairScheduler) scheduler;
      Map<String, Long> mastersMb = QueueLimits.mastersMb(fair);
      for (FSQueue queue : fair.getQueueManager().getQueues()) {
        paths.add(pathOf(queue));
        if (queue instanceof FSLeafQueue && hasFigures(queue)) {
          newLimits.put(pathOf(queue), Collections.singletonMap(RMNodeLabelsManager.NO_LABEL,
              QueueLimits.of(
                  (FSLeafQueue) queue, fair, mastersMb.getOrDefault(pathOf(queue), 0L))));
          leaves.add(new Leaf(pathOf(queue), queue.getMetrics(), guarantees.of(queue)));
        }
      }
    } else {
      // Fifo has one queue. We cannot list another scheduler's, so none may be taken for deleted.
      QueueMetrics root = scheduler.getRootQueueMetrics();
      paths.addAll(BeanTree.of(root).paths());
      leaves.add(new Leaf(root.getUsage().scope().queue(), root, guarantees.ofAll()));
    }
    BeanTree beans = BeanTree.of(scheduler.getRootQueueMetrics());
    leaves.addAll(deleted(beans, paths, leaves));
    beans.ledger().journal().setGuarantees(
        leaves.stream().collect(Collectors.toMap(Leaf::path, Leaf::guarantees)));
    limits = newLimits;
    listed = Collections.unmodifiableList(leaves);
    return paths;
  }

  /** The leaf queues, and deleted ones for as long as their figures are kept. */
  public List<Leaf> leaves() {
    return listed;
  }

  /** As of the last listing; unknown for a queue or partition that was not in it. */
  public QueueLimits limits(String path, String partition) {
    return limits.getOrDefault(path, Collections.emptyMap())
        .getOrDefault(partition, QueueLimits.UNKNOWN);
  }

  private static boolean hasFigures(Queue queue) {
    return queue.getMetrics().getUsage().isBound();
  }

  /** Fair deletes an empty dynamic queue within seconds, perhaps before we have even listed it. */
  private List<Leaf> deleted(BeanTree beans, Set<String> paths, List<Leaf> live) {
    Map<String, QueueMetrics> gone = new LinkedHashMap<>();
    listed.stream().filter(old -> !paths.contains(old.path()))
        .forEach(old -> gone.put(old.path(), old.metrics()));
    gone.putAll(beans.childlessBesides(paths));
    gone.values().removeIf(bean -> bean.getUsage().queue().isRemoved());
    Set<String> leaves = new HashSet<>(gone.keySet());
    live.forEach(leaf -> leaves.add(leaf.path()));
    // A parent that has become a leaf shows the totals of its former children.
    return gone.keySet().stream()
        .filter(path -> !gone.get(path).getUsage().queue().isBelowAny(leaves))
        .map(path -> new Leaf(path, gone.get(path), Collections.emptyMap()))
        .collect(Collectors.toList());
  }
}
