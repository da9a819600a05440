/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import static org.apache.hadoop.metrics2.MetricType.COUNTER;
import static org.apache.hadoop.metrics2.MetricType.GAUGE;

import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.QueueMetric.Home;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.DelaySummary;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/** The one declaration of the ledger's figures: JMX, Ganglia, Prometheus and the docs follow it. */
final class QueueMetricList {
  /** Followed by a custom resource's name. */
  static final String PREEMPTED_SECONDS_PREFIX = "AggregatePreemptedSeconds.";
  static final String ALLOCATED_SECONDS_PREFIX = "AggregateAllocatedSeconds.";
  static final String ALLOCATED_CUSTOM =
      "Custom resources of containers that have run or still run, integrated over their lives";
  static final String PREEMPTED = "that the ResourceManager preempted";
  static final String PREEMPTED_CUSTOM =
      "Custom resources of preempted containers, integrated over their lives";
  static final List<QueueMetric> ALL = new QueueMetricList().declare();

  private final ImmutableList.Builder<QueueMetric> all = ImmutableList.builder();

  private QueueMetricList() {
  }

  private List<QueueMetric> declare() {
    work(Outcome.PREEMPTED, "Preempted", Home.STOCK_COUNTER, PREEMPTED);
    all.add(new QueueMetric("AggregateMemoryMBPreempted", Home.STOCK_COUNTER, null,
        COUNTER, Unit.MB,
        "Memory of preempted containers when they were killed",
        totals -> totals.lost(Outcome.PREEMPTED).amount(Work.MEMORY)));
    all.add(new QueueMetric("AggregateVcoresPreempted", Home.STOCK_COUNTER, null,
        COUNTER, Unit.VCORES,
        "Vcores of preempted containers when they were killed",
        totals -> totals.lost(Outcome.PREEMPTED).amount(Work.VCORES)));
    all.add(new QueueMetric("AggregateAMContainersPreempted", Home.QUEUE_BEAN,
        "preempted_masters_total", COUNTER, Unit.CONTAINERS,
        "Preempted containers that were application masters", Totals::mastersPreempted));
    work(Outcome.YIELDED, "Yielded", Home.QUEUE_BEAN, "that their master gave up when warned");
    work(Outcome.LOST_WITH_MASTER, "", Home.NONE, "that were killed with their preempted master");
    work(Outcome.PREEMPTED_ON_NODE, "", Home.NONE, "that their NodeManager killed to make room");
    for (WorkMeasure measure : EnumSet.of(WorkMeasure.MEMORY, WorkMeasure.VCORES)) {
      all.add(new QueueMetric(measure.attribute("Allocated"), Home.QUEUE_BEAN, null, COUNTER,
          measure.unit(), measure.help("that have run or still run"),
          totals -> totals.allocated(measure == WorkMeasure.MEMORY ? Work.MEMORY : Work.VCORES)));
    }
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
