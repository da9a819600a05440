/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntToLongFunction;

import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.lib.MetricsRegistry;
import org.apache.hadoop.metrics2.lib.MutableCounterLong;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.metrics.CustomResourceMetricValue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetricsForCustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/**
 * The reading side of {@code QueueMetrics}, under stock's names. What schedulers read for each
 * allocation takes no lock: reservations, what is available, and a leaf's or the root's own counts.
 * None throws: after a fault, which is counted, the answer is 0.
 */
public abstract class QueueGetters {
  private static final AtomicLongArray NOT_SET = new AtomicLongArray(0);

  /** By resource number. It is set for each bean, and not added up. */
  private volatile AtomicLongArray available = NOT_SET;
  private QueueMetricsForCustomResources customResources;
  private volatile int lastFingerprint;

  public abstract BeanUsage getUsage();

  /** Hadoop 3.3 has no attributes for unmanaged applications. */
  protected boolean showsUnmanaged() {
    return true;
  }

  protected void addAttributes(MetricsRecordBuilder record, boolean all) {
    try {
      getUsage().tree().attributes().addTo(record, this, all);
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  public void setAvailableResources(Resource limit) {
    try {
      // Fair admits no ApplicationMaster without this, so it depends on nothing else of ours.
      ResourceInformation[] parts = limit.getResources();
      int resources = parts == null ? Work.FIRST_CUSTOM : parts.length;
      AtomicLongArray amounts = available;
      if (amounts.length() < resources) {
        amounts = new AtomicLongArray(resources);
        available = amounts;
      }
      amounts.lazySet(Work.MEMORY, limit.getMemorySize());
      amounts.lazySet(Work.VCORES, limit.getVirtualCores());
      for (int i = Work.FIRST_CUSTOM; i < resources; i++) {
        amounts.lazySet(i, parts[i].getValue());
      }
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  /** Each custom resource that the target lacks gets what is available, up to the limit's. */
  public void fillInValuesFromAvailableResources(Resource limit, Resource target) {
    try {
      for (int i = Work.FIRST_CUSTOM; i < available.length(); i++) {
        String name = target.getResourceInformation(i).getName();
        if (target.getResourceValue(name) == 0) {
          target.setResourceValue(name, Math.min(available(i), limit.getResourceValue(name)));
        }
      }
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  /** A copy as of this call; null if there are no custom resources. */
  public synchronized QueueMetricsForCustomResources getQueueMetricsForCustomResources() {
    try {
      if (ResourceUtils.getNumberOfKnownResourceTypes() <= Work.FIRST_CUSTOM) {
        return null;
      } else if (customResources == null) {
        customResources = new QueueMetricsForCustomResources();
      }
      customResources.getAllocatedValues().putAll(byName(held(Holding.ALLOCATED)));
      customResources.getPendingValues().putAll(byName(held(Holding.PENDING)));
      customResources.getReservedValues().putAll(byName(held(Holding.RESERVED)));
      customResources.getAvailableValues().putAll(byName(this::available));
      return customResources;
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return customResources;
    }
  }

  protected synchronized void setQueueMetricsForCustomResources(
      QueueMetricsForCustomResources ofSubclass) {
    customResources = ofSubclass;
  }

  public CustomResourceMetricValue getAggregatedPreemptedSecondsResources() {
    CustomResourceMetricValue seconds = new CustomResourceMetricValue();
    BeanGuard.run(() -> {
      Work lost = getUsage().totals().lost(Outcome.PREEMPTED);
      seconds.getValues().putAll(byName(
          i -> getUsage().count(Holding.preemptedSecondsSlot(i)) + lost.seconds(i).longValue()));
    });
    return seconds;
  }

  public int getAppsSubmitted() {
    return small(Count.SUBMITTED);
  }

  public int getUnmanagedAppsSubmitted() {
    return small(Count.UNMANAGED_SUBMITTED);
  }

  public int getAppsRunning() {
    return small(Count.RUNNING);
  }

  public int getUnmanagedAppsRunning() {
    return small(Count.UNMANAGED_RUNNING);
  }

  public int getAppsPending() {
    return small(Count.PENDING);
  }

  public int getUnmanagedAppsPending() {
    return small(Count.UNMANAGED_PENDING);
  }

  public int getAppsCompleted() {
    return small(Count.COMPLETED);
  }

  public int getUnmanagedAppsCompleted() {
    return small(Count.UNMANAGED_COMPLETED);
  }

  public int getAppsKilled() {
    return small(Count.KILLED);
  }

  public int getAppsFailed() {
    return small(Count.FAILED);
  }

  public int getUnmanagedAppsFailed() {
    return small(Count.UNMANAGED_FAILED);
  }

  public int getActiveUsers() {
    return small(Count.ACTIVE_USERS);
  }

  public int getActiveApps() {
    return small(Count.ACTIVE_APPLICATIONS);
  }

  public Resource getAllocatedResources() {
    return resource(this::allocated);
  }

  public long getAllocatedMB() {
    return allocated(Work.MEMORY);
  }

  public int getAllocatedVirtualCores() {
    return saturated(allocated(Work.VCORES));
  }

  public int getAllocatedContainers() {
    return small(Count.ALLOCATED_CONTAINERS);
  }

  public Resource getPendingResources() {
    return resource(held(Holding.PENDING));
  }

  public long getPendingMB() {
    return count(Count.PENDING_MB);
  }

  public int getPendingVirtualCores() {
    return small(Count.PENDING_VCORES);
  }

  public int getPendingContainers() {
    return small(Count.PENDING_CONTAINERS);
  }

  public Resource getReservedResources() {
    return resource(held(Holding.RESERVED));
  }

  public long getReservedMB() {
    return amount(Holding.RESERVED, Work.MEMORY);
  }

  public int getReservedVirtualCores() {
    return saturated(amount(Holding.RESERVED, Work.VCORES));
  }

  public int getReservedContainers() {
    return small(Count.RESERVED_CONTAINERS);
  }

  public Resource getAvailableResources() {
    return resource(this::available);
  }

  public long getAvailableMB() {
    return available(Work.MEMORY);
  }

  public int getAvailableVirtualCores() {
    return (int) available(Work.VCORES);
  }

  public long getAggregateAllocatedContainers() {
    return count(Count.ALLOCATIONS);
  }

  public long getAggegatedReleasedContainers() {
    return count(Count.RELEASES);
  }

  public long getAggregateNodeLocalContainersAllocated() {
    return count(Count.NODE_LOCAL);
  }

  public long getAggregateRackLocalContainersAllocated() {
    return count(Count.RACK_LOCAL);
  }

  public long getAggregateOffSwitchContainersAllocated() {
    return count(Count.OFF_SWITCH);
  }

  public long getAggregatePreemptedContainers() {
    return preempted(Count.PREEMPTED_CONTAINERS);
  }

  public long getAggregateMemoryMBPreempted() {
    return preempted(Count.PREEMPTED_MB);
  }

  public long getAggregateVcoresPreempted() {
    return preempted(Count.PREEMPTED_VCORES);
  }

  public MutableCounterLong getAggregateMemoryMBSecondsPreempted() {
    return counter(Count.PREEMPTED_MB_SECONDS);
  }

  public MutableCounterLong getAggregateVcoreSecondsPreempted() {
    return counter(Count.PREEMPTED_VCORE_SECONDS);
  }

  long available(int resource) {
    AtomicLongArray amounts = available;
    return resource < amounts.length() ? amounts.get(resource) : 0;
  }

  /** Remembers the fingerprint of stock's attributes, and returns whether it is a new one. */
  boolean noteFingerprint(int fingerprint) {
    boolean isNew = fingerprint != lastFingerprint;
    lastFingerprint = fingerprint;
    return isNew;
  }

  private long count(Count count) {
    try {
      return getUsage().count(count.slot());
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return 0;
    }
  }

  private int small(Count count) {
    return saturated(count(count));
  }

  private long preempted(Count count) {
    try {
      return count(count) + count.in(getUsage().totals());
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return 0;
    }
  }

  /** A copy as of this call; null after a fault. */
  private MutableCounterLong counter(Count count) {
    try {
      return new MetricsRegistry(count.info()).newCounter(count.info(), preempted(count));
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return null;
    }
  }

  private IntToLongFunction held(Holding holding) {
    return resource -> amount(holding, resource);
  }

  private long amount(Holding holding, int resource) {
    try {
      return getUsage().amount(holding, resource);
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return 0;
    }
  }

  private long allocated(int resource) {
    try {
      return getUsage().allocated(resource);
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      return 0;
    }
  }

  private static int saturated(long value) {
    return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, value));
  }

  private static Resource resource(IntToLongFunction amount) {
    Resource resource = Resource.newInstance(0, 0);
    try {
      resource.setMemorySize(amount.applyAsLong(Work.MEMORY));
      resource.setVirtualCores(saturated(amount.applyAsLong(Work.VCORES)));
      for (int i = Work.FIRST_CUSTOM; i < resource.getResources().length; i++) {
        resource.setResourceValue(i, amount.applyAsLong(i));
      }
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
    return resource;
  }

  private static Map<String, Long> byName(IntToLongFunction amount) {
    Map<String, Long> amounts = new HashMap<>();
    for (String name : CustomResources.names()) {
      amounts.put(name, amount.applyAsLong(Work.FIRST_CUSTOM + amounts.size()));
    }
    return amounts;
  }
}
