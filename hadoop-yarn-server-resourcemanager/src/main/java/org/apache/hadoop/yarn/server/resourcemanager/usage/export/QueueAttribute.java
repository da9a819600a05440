/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import static org.apache.hadoop.metrics2.MetricType.COUNTER;
import static org.apache.hadoop.metrics2.MetricType.GAUGE;

import java.util.List;
import java.util.function.Function;

import org.apache.hadoop.metrics2.MetricType;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.DelaySummary;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/** The one declaration of what the ledger shows on the {@code QueueMetrics} beans. Immutable. */
final class QueueAttribute implements MetricsInfo {
  /** Where an attribute is kept and shown. */
  enum Home {
    /** In a counter of stock's, on every bean. */
    STOCK_COUNTER,
    /** With us, on every bean. */
    EVERY_BEAN,
    /** With us, on a queue's own bean, from its first application. */
    QUEUE_BEAN
  }

  /** Followed by a custom resource's name. */
  static final String PREEMPTED_SECONDS_PREFIX = "AggregatePreemptedSeconds.";
  static final List<QueueAttribute> ALL = declare();

  private final String name;
  private final MetricType type;
  private final Unit unit;
  private final Home home;
  private final String help;
  private final Function<Totals, Number> value;

  private QueueAttribute(String name, MetricType type, Unit unit, Home home, String help,
      Function<Totals, Number> value) {
    this.name = name;
    this.type = type;
    this.unit = unit;
    this.home = home;
    this.help = help;
    this.value = value;
  }

  private static List<QueueAttribute> declare() {
    ImmutableList.Builder<QueueAttribute> all = ImmutableList.builder();
    all.add(new QueueAttribute("AggregateContainersPreempted", COUNTER, Unit.CONTAINERS,
        Home.STOCK_COUNTER, "Containers that the ResourceManager preempted",
        totals -> totals.preempted().containers()));
    all.add(new QueueAttribute("AggregateMemoryMBPreempted", COUNTER, Unit.MB,
        Home.STOCK_COUNTER, "Memory of preempted containers when they were killed",
        totals -> totals.preempted().amount(Work.MEMORY)));
    all.add(new QueueAttribute("AggregateVcoresPreempted", COUNTER, Unit.VCORES,
        Home.STOCK_COUNTER, "Vcores of preempted containers when they were killed",
        totals -> totals.preempted().amount(Work.VCORES)));
    all.add(new QueueAttribute("AggregateMemoryMBSecondsPreempted", COUNTER, Unit.MB_SECONDS,
        Home.STOCK_COUNTER, "Memory of preempted containers, integrated over their lives",
        totals -> totals.preempted().seconds(Work.MEMORY)));
    all.add(new QueueAttribute("AggregateVcoreSecondsPreempted", COUNTER, Unit.VCORE_SECONDS,
        Home.STOCK_COUNTER, "Vcores of preempted containers, integrated over their lives",
        totals -> totals.preempted().seconds(Work.VCORES)));
    all.add(new QueueAttribute("AggregateAMContainersPreempted", COUNTER, Unit.CONTAINERS,
        Home.QUEUE_BEAN, "Preempted containers that were application masters",
        Totals::mastersPreempted));
    declareDelay(all, "AppAttemptFirstContainerAllocationDelay", Unit.ATTEMPTS, Home.EVERY_BEAN,
        "an attempt's first container", Totals::firstContainerDelay);
    return all.build();
  }

  private static void declareDelay(ImmutableList.Builder<QueueAttribute> all, String name,
      Unit counted, Home basics, String subject, Function<Totals, DelaySummary> delay) {
    all.add(new QueueAttribute(name + "NumOps", COUNTER, counted, basics,
        "Finished waits for " + subject, delay.andThen(DelaySummary::count)));
    all.add(new QueueAttribute(name + "TotalMs", COUNTER, Unit.MILLISECONDS, Home.QUEUE_BEAN,
        "Sum of the waits for " + subject, delay.andThen(DelaySummary::totalMs)));
    String inWindow = " wait for " + subject + " in the window";
    all.add(new QueueAttribute(name + "AvgTime", GAUGE, Unit.MILLISECONDS, basics,
        "Average" + inWindow, delay.andThen(DelaySummary::averageMs)));
    all.add(new QueueAttribute(name + "MaxMs", GAUGE, Unit.MILLISECONDS, Home.QUEUE_BEAN,
        "Longest" + inWindow, delay.andThen(DelaySummary::maxMs)));
    for (int percent : new int[] {50, 95, 99}) {
      all.add(new QueueAttribute(name + percent + "thPercentileMs", GAUGE, Unit.MILLISECONDS,
          Home.QUEUE_BEAN, percent + "th percentile" + inWindow,
          delay.andThen(summary -> summary.percentileMs(percent))));
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return help;
  }

  MetricType type() {
    return type;
  }

  Unit unit() {
    return unit;
  }

  Home home() {
    return home;
  }

  Number valueIn(Totals totals) {
    return value.apply(totals);
  }

  void addTo(MetricsRecordBuilder record, Totals totals) {
    Number number = valueIn(totals);
    if (type == COUNTER) {
      record.addCounter(this, number.longValue());
    } else if (number instanceof Double) {
      record.addGauge(this, number.doubleValue());
    } else {
      record.addGauge(this, number.longValue());
    }
  }
}
