/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import static org.apache.hadoop.metrics2.MetricType.COUNTER;
import static org.apache.hadoop.metrics2.MetricType.GAUGE;

import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.QueueMetric.Home;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.DelaySummary;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Use;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/** The one declaration of the ledger's figures: JMX, Ganglia, Prometheus and the docs follow it. */
public final class QueueMetricList {
  /** Followed by a custom resource's name. */
  public static final String PREEMPTED_SECONDS_PREFIX = "AggregatePreemptedSeconds.";
  public static final String ALLOCATED_SECONDS_PREFIX = "AggregateAllocatedSeconds.";
  public static final String ALLOCATED_CUSTOM =
      "Custom resources of containers that have run or still run, integrated over their lives";
  public static final String PREEMPTED = "that the ResourceManager preempted";
  public static final String PREEMPTED_CUSTOM =
      "Custom resources of preempted containers, integrated over their lives";
  public static final List<QueueMetric> ALL = new QueueMetricList().declare();

  private final ImmutableList.Builder<QueueMetric> all = ImmutableList.builder();

  private QueueMetricList() {
  }

  private List<QueueMetric> declare() {
    work(Outcome.PREEMPTED, "Preempted", Home.STOCK_COUNTER, PREEMPTED);
    all.add(new QueueMetric("AggregateMemoryMBPreempted", Home.STOCK_COUNTER, null, COUNTER,
        Unit.MB, "Memory of preempted containers when they were killed",
        totals -> totals.lost(Outcome.PREEMPTED).amount(Work.MEMORY)));
    all.add(new QueueMetric("AggregateVcoresPreempted", Home.STOCK_COUNTER, null, COUNTER,
        Unit.VCORES, "Vcores of preempted containers when they were killed",
        totals -> totals.lost(Outcome.PREEMPTED).amount(Work.VCORES)));
    all.add(new QueueMetric("AggregateAMContainersPreempted", Home.QUEUE_BEAN,
        "preempted_masters_total", COUNTER, Unit.CONTAINERS,
        "Preempted containers that were application masters", Totals::mastersPreempted));
    work(Outcome.YIELDED, "Yielded", Home.QUEUE_BEAN, "that their master gave up when warned");
    work(Outcome.LOST_WITH_MASTER, "", Home.NONE, "that were killed with their preempted master");
    work(Outcome.PREEMPTED_ON_NODE, "", Home.NONE_AND_RARE,
        "that their NodeManager killed to make room");
    for (WorkMeasure measure : EnumSet.of(WorkMeasure.MEMORY, WorkMeasure.VCORES)) {
      all.add(new QueueMetric(measure.attribute("Allocated"), Home.QUEUE_BEAN,
          measure.series("allocated"), COUNTER, measure.unit(),
          measure.help("that have run or still run"),
          totals -> totals.allocated(measure == WorkMeasure.MEMORY ? Work.MEMORY : Work.VCORES)));
    }
    consumption();
    delay("AppAttemptFirstContainerAllocationDelay", Unit.ATTEMPTS, Home.EVERY_BEAN,
        "an attempt's first container", Totals::firstContainerDelay);
    delay("ContainerAllocationDelay", Unit.CONTAINERS, Home.QUEUE_BEAN, "any container",
        Totals::containerDelay);
    all.add(new QueueMetric("OldestPendingRequestAgeMs", Home.QUEUE_BEAN,
        "oldest_pending_request_age_seconds", GAUGE, Unit.MILLISECONDS,
        "How long the oldest request has waited so far; 0 if none waits",
        Totals::oldestRequestAgeMs));
    return all.build();
  }

  /** Each is absent until a container has reported it. */
  private void consumption() {
    used("AggregateMemoryMBSecondsUsed", "used_memory_byte_seconds_total", Use.MEMORY_MB_MS,
        Unit.MB_SECONDS, "Resident memory of containers, integrated over their lives");
    used("AggregateCpuSecondsUsed", "used_cpu_seconds_total", Use.CPU_MS, Unit.CPU_SECONDS,
        "CPU time of containers");
    used(null, "measured_memory_byte_seconds_total", Use.MEMORY_MEASURED_MB_MS, Unit.MB_SECONDS,
        "Memory that containers were given while their use of it was measured");
    used(null, "measured_vcore_seconds_total", Use.VCORE_MEASURED_MS, Unit.VCORE_SECONDS,
        "Vcores that containers were given while their CPU time was measured");
    used("AggregateDiskReadBytes", "disk_read_bytes_total", Use.DISK_READ_BYTES, Unit.BYTES,
        "Bytes that containers read from storage");
    used("AggregateDiskWriteBytes", "disk_write_bytes_total", Use.DISK_WRITE_BYTES, Unit.BYTES,
        "Bytes that containers wrote to storage");
    used("AggregateNetworkReadBytes", "network_read_bytes_total", Use.NETWORK_READ_BYTES,
        Unit.BYTES, "Bytes received by containers with a network namespace of their own");
    used("AggregateNetworkWriteBytes", "network_write_bytes_total", Use.NETWORK_WRITE_BYTES,
        Unit.BYTES, "Bytes sent by containers with a network namespace of their own");
    efficiency("Memory", "memory", Use.MEMORY_MB_MS, Work.MEMORY);
    efficiency("Cpu", "vcores", Use.CPU_MS, Work.VCORES);
  }

  private void used(String name, String series, Use use, Unit unit, String help) {
    all.add(new QueueMetric(name, name == null ? Home.NONE : Home.QUEUE_BEAN, series, COUNTER, unit,
        help, totals -> totals.used().get(use)));
  }

  private void efficiency(String name, String noun, Use use, int resource) {
    all.add(new QueueMetric(name + "Efficiency", Home.QUEUE_BEAN, null, GAUGE, Unit.FRACTION,
        "Used over allocated " + noun + " so far, of the containers that reported",
        totals -> totals.used().efficiency(use)));
    all.add(new QueueMetric(name + "Coverage", Home.QUEUE_BEAN, null, GAUGE, Unit.FRACTION,
        "The part of all allocated " + noun + " that the efficiency speaks for",
        totals -> totals.used().get(use) == null ? null
            : totals.used().coverage(use, totals.allocated(resource))));
  }

  private void work(Outcome outcome, String participle, Home home, String whichContainers) {
    for (WorkMeasure measure : WorkMeasure.values()) {
      all.add(new QueueMetric(measure.attribute(participle), home,
          measure.series(outcome.label()), COUNTER, measure.unit(),
          measure.help(whichContainers), totals -> measure.of(totals.lost(outcome))));
    }
  }

  private void delay(String name, Unit counted, Home basics, String subject,
      Function<Totals, DelaySummary> delay) {
    all.add(new QueueMetric(name + "NumOps", basics, null, COUNTER, counted,
        "Finished waits for " + subject, delay.andThen(DelaySummary::count)));
    all.add(new QueueMetric(name + "TotalMs", Home.QUEUE_BEAN, null, COUNTER, Unit.MILLISECONDS,
        "Sum of the waits for " + subject, delay.andThen(DelaySummary::totalMs)));
    String inWindow = " wait for " + subject + " in the window";
    windowed(name + "AvgTime", basics, "Average" + inWindow,
        delay.andThen(DelaySummary::averageMs));
    windowed(name + "MaxMs", Home.QUEUE_BEAN, "Longest" + inWindow,
        delay.andThen(DelaySummary::maxMs));
    for (int percent : new int[] {50, 95, 99}) {
      windowed(name + percent + "thPercentileMs", Home.QUEUE_BEAN,
          percent + "th percentile" + inWindow,
          delay.andThen(summary -> summary.percentileMs(percent)));
    }
  }

  private void windowed(String name, Home home, String help, Function<Totals, Number> value) {
    all.add(new QueueMetric(name, home, null, GAUGE, Unit.MILLISECONDS, help, value));
  }
}
