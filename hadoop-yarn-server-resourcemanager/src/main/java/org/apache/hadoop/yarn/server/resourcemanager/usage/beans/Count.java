/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.thirdparty.com.google.common.primitives.Ints;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;

/**
 * Stock's attributes that are counts. Those of containers come first, so that an account or a tally
 * with nothing else stays short.
 */
public enum Count {
  ALLOCATED_CONTAINERS("AllocatedContainers", Shape.INT_GAUGE, "Live guaranteed containers"),
  ALLOCATED_MB("AllocatedMB", Shape.LONG_GAUGE, "Memory that containers hold"),
  ALLOCATED_VCORES("AllocatedVCores", Shape.INT_GAUGE, "Vcores that containers hold"),
  PENDING_CONTAINERS("PendingContainers", Shape.INT_GAUGE, "Containers that are asked for"),
  PENDING_MB("PendingMB", Shape.LONG_GAUGE, "Memory that is asked for"),
  PENDING_VCORES("PendingVCores", Shape.INT_GAUGE, "Vcores that are asked for"),
  ALLOCATIONS("AggregateContainersAllocated", Shape.LONG_COUNTER,
      "Guaranteed containers given so far"),
  RELEASES("AggregateContainersReleased", Shape.LONG_COUNTER, "Guaranteed containers that ended"),
  NODE_LOCAL("AggregateNodeLocalContainersAllocated", Shape.LONG_COUNTER,
      "Containers given on a node that was asked for"),
  RACK_LOCAL("AggregateRackLocalContainersAllocated", Shape.LONG_COUNTER,
      "Containers given in a rack that was asked for"),
  OFF_SWITCH("AggregateOffSwitchContainersAllocated", Shape.LONG_COUNTER,
      "Containers given anywhere else"),
  ACTIVE_APPLICATIONS("ActiveApplications", Shape.INT_GAUGE,
      "Applications that ask for containers"),
  ACTIVE_USERS("ActiveUsers", Shape.INT_GAUGE, "Users who ask for containers"),
  SUBMITTED("AppsSubmitted", Shape.INT_COUNTER, "Applications submitted"),
  PENDING("AppsPending", Shape.INT_GAUGE, "Applications that have had no container yet"),
  RUNNING("AppsRunning", Shape.INT_GAUGE, "Applications that have had a container"),
  COMPLETED("AppsCompleted", Shape.INT_COUNTER, "Applications that finished"),
  KILLED("AppsKilled", Shape.INT_COUNTER, "Applications that were killed"),
  FAILED("AppsFailed", Shape.INT_COUNTER, "Applications that failed"),
  UNMANAGED_SUBMITTED(SUBMITTED),
  UNMANAGED_PENDING(PENDING),
  UNMANAGED_RUNNING(RUNNING),
  UNMANAGED_COMPLETED(COMPLETED),
  UNMANAGED_KILLED(KILLED),
  UNMANAGED_FAILED(FAILED),
  RESERVED_CONTAINERS("ReservedContainers", Shape.INT_GAUGE, "Containers that have a reservation"),
  RESERVED_MB("ReservedMB", Shape.LONG_GAUGE,
      "Memory set aside for containers that do not fit yet"),
  RESERVED_VCORES("ReservedVCores", Shape.INT_GAUGE,
      "Vcores set aside for containers that do not fit yet"),
  // The ledger has these. Their slots hold only what others add through the public methods.
  PREEMPTED_CONTAINERS("AggregateContainersPreempted"),
  PREEMPTED_MB("AggregateMemoryMBPreempted"),
  PREEMPTED_VCORES("AggregateVcoresPreempted"),
  PREEMPTED_MB_SECONDS("AggregateMemoryMBSecondsPreempted"),
  PREEMPTED_VCORE_SECONDS("AggregateVcoreSecondsPreempted");

  static final ImmutableList<Count> ALL = ImmutableList.copyOf(values());

  private enum Shape { INT_GAUGE, LONG_GAUGE, INT_COUNTER, LONG_COUNTER }

  @SuppressWarnings("ImmutableEnumChecker") // both kinds of MetricsInfo here are immutable
  private final MetricsInfo info;
  private final Shape shape;

  Count(String attribute, Shape shape, String help) {
    info = Interns.info(attribute, help);
    this.shape = shape;
  }

  Count(Count ofAll) {
    this("Unmanaged" + ofAll.info.name(), ofAll.shape, ofAll.help() + ", with an unmanaged master");
  }

  Count(String attribute) {
    info = QueueMetricList.ALL.stream().filter(metric -> attribute.equals(metric.name()))
        .findFirst().orElseThrow(IllegalStateException::new);
    shape = Shape.LONG_COUNTER;
  }

  public String help() {
    return info.description();
  }

  MetricsInfo info() {
    return info;
  }

  @SuppressWarnings("EnumOrdinal") // slots live only in memory
  int slot() {
    return ordinal();
  }

  /** The same count of applications, for those with an unmanaged master. */
  Count unmanaged() {
    return ALL.get(slot() + UNMANAGED_SUBMITTED.slot() - SUBMITTED.slot());
  }

  boolean isUnmanaged() {
    return slot() >= UNMANAGED_SUBMITTED.slot() && slot() <= UNMANAGED_FAILED.slot();
  }

  /** What the ledger adds to its slot. */
  long in(Totals totals) {
    return info instanceof QueueMetric ? ((QueueMetric) info).valueIn(totals).longValue() : 0;
  }

  /** An int stops at its limit; the count behind it stays exact. */
  void addTo(MetricsRecordBuilder record, long value) {
    switch (shape) {
      case INT_GAUGE:
        record.addGauge(info, Ints.saturatedCast(value));
        break;
      case LONG_GAUGE:
        record.addGauge(info, value);
        break;
      case INT_COUNTER:
        record.addCounter(info, Ints.saturatedCast(value));
        break;
      default:
        record.addCounter(info, value);
    }
  }
}
