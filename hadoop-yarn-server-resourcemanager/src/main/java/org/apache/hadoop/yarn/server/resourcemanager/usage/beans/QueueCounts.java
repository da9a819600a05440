/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.concurrent.ConcurrentHashMap;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.NodeType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Tally;

/**
 * The superclass of {@code QueueMetrics}, with its calls about containers under stock's names. Each
 * takes the ledger's lock once, finds one tally, allocates nothing, and never throws.
 */
public abstract class QueueCounts extends QueueEvents {
  private final BeanUsage usage;

  /**
   * Makes a queue's bean.
   *
   * @param conf null for a user's or a partition's bean, which its queue is about to adopt
   */
  @SuppressWarnings("ConstructorLeaksThis") // nothing uses it before it is built
  protected QueueCounts(String queueName, Queue parent, boolean enableUserMetrics,
      Configuration conf) {
    usage = new BeanUsage(this, enableUserMetrics ? new ConcurrentHashMap<>(2) : null);
    try {
      if (conf != null) {
        usage.bind(new QueueBeans(usage, queueName, parent, conf), null, null);
      }
    } catch (NumberFormatException badRuntimeBuckets) {
      // Stock refuses that setting in the same way.
      throw badRuntimeBuckets;
    } catch (Throwable fault) {
      // The queue runs with a bean that counts nothing and is never shown.
      BeanGuard.count(fault);
    }
  }

  public abstract MetricsSystem getMetricsSystem();

  protected abstract QueueMetrics tag(MetricsInfo info, String value);

  protected abstract QueueMetrics newUserMetrics();

  protected abstract QueueMetrics newPartitionMetrics(boolean enableUserMetrics);

  @Override
  public BeanUsage getUsage() {
    return usage;
  }

  /** Null if users have no beans, or after a fault. */
  public QueueMetrics getUserMetrics(String user) {
    try {
      return usage.users() == null ? null : registered(usage.queue().user(usage, user));
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return null;
    }
  }

  public QueueMetrics getPartitionQueueMetrics(String partition) {
    try {
      return registered(usage.queue().partition(partition == null ? "" : partition).metrics());
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return null;
    }
  }

  public Queue getParentQueue() {
    try {
      return usage.scope().user() == null ? usage.queue().parentQueue() : null;
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return null;
    }
  }

  public void setParentQueue(Queue parentQueue) {
    try {
      usage.queue().setParentQueue(parentQueue);
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  /** A queue's path fixes its parent, so this changes nothing. */
  public void setParent(QueueMetrics parent) {
  }

  public void setAvailableResourcesToQueue(Resource limit) {
    setAvailableResourcesToQueue(RMNodeLabelsManager.NO_LABEL, limit);
  }

  public void setAvailableResourcesToQueue(String partition, Resource limit) {
    try {
      String label = partition == null ? "" : partition;
      if (label.isEmpty()) {
        setAvailableResources(limit);
      }
      QueueBeans queue = usage.queue();
      registered(queue.partition(label).metrics()).setAvailableResources(limit);
      if (queue.isRoot()) {
        registered(queue.wholePartition(label).metrics()).setAvailableResources(limit);
      }
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  public void setAvailableResourcesToUser(String partition, String user, Resource limit) {
    try {
      QueueMetrics ofPartition = getPartitionQueueMetrics(partition);
      if (usage.users() != null) {
        if (partition == null || partition.isEmpty()) {
          getUserMetrics(user).setAvailableResources(limit);
        }
        ofPartition.getUserMetrics(user).setAvailableResources(limit);
      }
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  /** A master may send a negative count, which the scheduler takes as none. */
  public void incrPendingResources(String partition, String user, int containers, Resource res) {
    pend(partition, user, Math.max(0, containers), res);
  }

  public void decrPendingResources(String partition, String user, int containers, Resource res) {
    pend(partition, user, -Math.max(0, containers), res);
  }

  public void allocateResources(String partition, String user, int containers, Resource res,
      boolean decrPending) {
    try {
      synchronized (usage.tree().ledger()) {
        allocate(inPartition(partition, user), containers, res, decrPending);
      }
      usage.tree().registrar().flush();
    } catch (Throwable fault) {
      missedAllocation(fault);
    }
  }

  public void releaseResources(String partition, String user, int containers, Resource res) {
    try {
      synchronized (usage.tree().ledger()) {
        release(inPartition(partition, user), containers, res);
      }
      usage.tree().registrar().flush();
    } catch (Throwable fault) {
      missedAllocation(fault);
    }
  }

  public void incrNodeTypeAggregations(String user, NodeType type) {
    try {
      Count count = type == NodeType.NODE_LOCAL ? Count.NODE_LOCAL
          : type == NodeType.RACK_LOCAL ? Count.RACK_LOCAL : Count.OFF_SWITCH;
      if (type != null) {
        synchronized (usage.tree().ledger()) {
          upwards(user).add(count.slot(), 1);
        }
        usage.tree().registrar().flush();
      }
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  public void reserveResource(String partition, String user, Resource res) {
    reserve(partition, user, 1, res);
  }

  public void unreserveResource(String partition, String user, Resource res) {
    reserve(partition, user, -1, res);
  }

  /** A live container comes, or goes with -1, because its application or its node has moved. */
  public void transferContainer(String partition, String user, int sign, Resource res) {
    try {
      synchronized (usage.tree().ledger()) {
        Holding.ALLOCATED.add(inPartition(partition, user), sign, res);
      }
      usage.tree().registrar().flush();
    } catch (Throwable fault) {
      missedAllocation(fault);
    }
  }

  /** A container grows by that much. As in stock, partitions' beans do not show it. */
  public void allocateResources(String partition, String user, Resource res) {
    book(user, tally -> {
      Holding.ALLOCATED.addResources(tally, 1, res);
      Holding.PENDING.addResources(tally, -1, res);
    });
  }

  /** This and the next four are public in stock, but only its own class called them. */
  public void internalIncrPendingResources(String partition, String user, int containers,
      Resource res) {
    book(user, tally -> Holding.PENDING.add(tally, containers, res));
  }

  public void internalAllocateResources(String partition, String user, int containers,
      Resource res, boolean decrPending) {
    book(user, tally -> allocate(tally, containers, res, decrPending));
  }

  public void internalReleaseResources(String partition, String user, int containers,
      Resource res) {
    book(user, tally -> release(tally, containers, res));
  }

  public void incrReserveResources(Resource res) {
    bookHere(tally -> Holding.RESERVED.add(tally, 1, res));
  }

  public void decrReserveResource(Resource res) {
    bookHere(tally -> Holding.RESERVED.add(tally, -1, res));
  }

  private void pend(String partition, String user, long containers, Resource res) {
    try {
      synchronized (usage.tree().ledger()) {
        Holding.PENDING.add(inPartition(partition, user), containers, res);
      }
      usage.tree().registrar().flush();
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  /** Capacity reads every parent's reservations for each allocation, so they are posted at once. */
  private void reserve(String partition, String user, int sign, Resource res) {
    try {
      synchronized (usage.tree().ledger()) {
        Tally tally = inPartition(partition, user);
        Holding.RESERVED.add(tally, sign, res);
        tally.post();
      }
      usage.tree().registrar().flush();
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  private void missedAllocation(Throwable fault) {
    BeanGuard.count(fault);
    if (usage.isBound()) {
      usage.tree().distrustAllocations();
    }
  }

  private Tally inPartition(String partition, String user) {
    return usage.scope().isWholeQueue() ? usage.queue().talliesOf(user).ofPartition(partition)
        : upwards(user);
  }

  private QueueMetrics registered(QueueMetrics bean) {
    usage.tree().registrar().flush();
    return bean;
  }

  private static void allocate(Tally tally, int containers, Resource res, boolean decrPending) {
    Holding.ALLOCATED.add(tally, containers, res);
    tally.add(Count.ALLOCATIONS.slot(), containers);
    if (decrPending) {
      Holding.PENDING.add(tally, -containers, res);
    }
  }

  private static void release(Tally tally, int containers, Resource res) {
    Holding.ALLOCATED.add(tally, -containers, res);
    tally.add(Count.RELEASES.slot(), containers);
  }
}
