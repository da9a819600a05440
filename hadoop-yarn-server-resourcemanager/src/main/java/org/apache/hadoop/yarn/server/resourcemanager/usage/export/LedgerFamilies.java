/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

import org.apache.hadoop.thirdparty.com.google.common.base.CaseFormat;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.QueueMetric;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.QueueMetricList;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.WorkMeasure;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.Scrape.PartitionRow;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.Scrape.QueueRow;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Breakdown;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.DelaySummary;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Reason;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Starvation;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/** Declares the Prometheus metrics that come from the ledger. */
final class LedgerFamilies {
  private static final String PREFIX = "yarn_queue_";
  private static final String BY_CAUSE = "queue, cause, beneficiary, attribution";
  private static final byte[] BUCKET = TextFormat.bytes("_bucket");
  private static final byte[] SUM = TextFormat.bytes("_sum");
  private static final byte[] COUNT = TextFormat.bytes("_count");

  private final List<Family> all = new ArrayList<>();

  private LedgerFamilies() {
  }

  static List<Family> declare() {
    LedgerFamilies families = new LedgerFamilies();
    families.totals();
    families.starvation("starved", "1 while the queue waits for a container that its guarantee"
        + " and its maxima leave room for", part -> part.isStarved() ? 1 : 0);
    families.starvation("starved_seconds_total", "Time for which the queue was starved",
        part -> part.totalMs() / 1000.0);
    families.customGuarantees();
    for (WorkMeasure measure : WorkMeasure.values()) {
      families.byCause(measure);
      families.byUser(measure);
    }
    families.customResources();
    families.warnings("issued", "Containers whose master was warned of their preemption",
        Breakdown::warningsIssued);
    families.warnings("withdrawn", "Warnings that lapsed with the container still running",
        Breakdown::warningsWithdrawn);
    families.histogram("first_container_wait_seconds", "Waits for an attempt's first container",
        Totals::firstContainerDelay);
    families.histogram("container_wait_seconds", "Waits for any container", Totals::containerDelay);
    families.states();
    return families.all;
  }

  private void totals() {
    for (QueueMetric metric : QueueMetricList.ALL) {
      if (metric.series() != null) {
        all.add(Family.plain(PREFIX + metric.series(), "queue", metric.description(),
            (scrape, out) -> {
              boolean showsZero = metric.home() != QueueMetric.Home.NONE_AND_RARE
                  || scrape.state().settings().hasOpportunistic();
              out.samples(scrape.queues(), row -> {
                Number value = metric.valueIn(row.totals());
                return value == null || (!showsZero && value.doubleValue() == 0) ? Double.NaN
                    : metric.unit().inBaseUnit(value);
              });
            }));
      }
    }
  }

  private void starvation(String name, String help, ToDoubleFunction<Starvation> value) {
    all.add(Family.plain(PREFIX + name, "queue, partition", help, (scrape, out) -> {
      Map<String, byte[]> labels = new HashMap<>();
      for (QueueRow row : scrape.queues()) {
        for (Starvation part : row.metrics().getUsage().starvation()) {
          out.sample(TextFormat.NONE, row.labels(), labels.computeIfAbsent(part.partition(),
              partition -> TextFormat.labels("partition", partition)), value.applyAsDouble(part));
        }
      }
    }));
  }

  private void customGuarantees() {
    all.add(Family.plain(PREFIX + "guaranteed_resource", "queue, partition, resource",
        "Custom resources that the queue is guaranteed", (scrape, out) -> {
          List<String> names = CustomResources.names();
          for (int i = 0; i < names.size(); i++) {
            byte[] label = TextFormat.labels("resource", names.get(i));
            for (PartitionRow row : scrape.partitions()) {
              out.sample(TextFormat.NONE, row.labels(), label,
                  (double) row.guarantee().amount(Work.FIRST_CUSTOM + i));
            }
          }
        }));
  }

  private void byCause(WorkMeasure measure) {
    all.add(Family.plain(PREFIX + measure.series("preempted_by_cause"), BY_CAUSE,
        measure.help(QueueMetricList.PREEMPTED), (scrape, out) -> writeByCause(scrape, out, null,
            work -> measure.unit().inBaseUnit(measure.of(work)))));
  }

  private static void writeByCause(Scrape scrape, TextFormat out, String resource,
      ToDoubleFunction<Work> value) throws IOException {
    Map<Reason, byte[]> labels = new HashMap<>();
    for (QueueRow row : scrape.queues()) {
      for (Map.Entry<Reason, Work> part : row.breakdown().preemptedByReason().entrySet()) {
        out.sample(TextFormat.NONE, row.labels(), labels.computeIfAbsent(part.getKey(), reason ->
            TextFormat.labels("cause", reason.cause().label(), "beneficiary", reason.beneficiary(),
                "attribution", reason.attribution(), "resource", resource)),
            value.applyAsDouble(part.getValue()));
      }
    }
  }

  private void byUser(WorkMeasure measure) {
    all.add(Family.plain(PREFIX + measure.series("user_preempted"), "queue, user",
        measure.help(QueueMetricList.PREEMPTED), (scrape, out) ->
            out.samples(scrape.users(), row -> measure.unit().inBaseUnit(measure.of(row.lost())))));
  }

  private void customResources() {
    String help = QueueMetricList.PREEMPTED_CUSTOM;
    all.add(Family.plain(PREFIX + "preempted_resource_seconds_total", "queue, resource", help,
        (scrape, out) -> {
          List<String> names = CustomResources.names();
          for (int i = 0; i < names.size(); i++) {
            byte[] label = TextFormat.labels("resource", names.get(i));
            for (QueueRow row : scrape.queues()) {
              out.sample(TextFormat.NONE, row.labels(), label,
                  row.totals().lost(Outcome.PREEMPTED).seconds(Work.FIRST_CUSTOM + i)
                  .doubleValue());
            }
          }
        }));
    all.add(Family.plain(PREFIX + "preempted_by_cause_resource_seconds_total",
        BY_CAUSE + ", resource", help, (scrape, out) -> {
          List<String> names = CustomResources.names();
          for (int i = 0; i < names.size(); i++) {
            int resource = Work.FIRST_CUSTOM + i;
            writeByCause(scrape, out, names.get(i), work -> work.seconds(resource).doubleValue());
          }
        }));
  }

  private void warnings(String which, String help, ToLongFunction<Breakdown> value) {
    all.add(Family.plain(PREFIX + "preemption_warnings_" + which + "_total", "queue", help,
        (scrape, out) ->
            out.samples(scrape.queues(), row -> (double) value.applyAsLong(row.breakdown()))));
  }

  private void histogram(String name, String help, Function<Totals, DelaySummary> delays) {
    List<byte[]> bounds = new ArrayList<>();
    DelaySummary.BOUNDS_MS.forEach(ms -> bounds.add(TextFormat.labels(
        "le", BigDecimal.valueOf(ms, 3).stripTrailingZeros().toPlainString())));
    bounds.add(TextFormat.labels("le", "+Inf"));
    all.add(new Family(PREFIX + name, "histogram", "queue", help, (scrape, out) -> {
      for (QueueRow row : scrape.queues()) {
        DelaySummary summary = delays.apply(row.totals());
        for (int i = 0; i < bounds.size(); i++) {
          out.sample(BUCKET, row.labels(), bounds.get(i), (double) summary.countUpTo(i));
        }
        sumAndCount(out, row, TextFormat.NONE, summary.totalMs(), summary.count());
      }
    }));
  }

  private void states() {
    all.add(new Family(PREFIX + "state_seconds", "summary", "queue, machine, state",
        "Finished stays in each state of applications, attempts and containers", (scrape, out) -> {
          IdentityHashMap<Enum<?>, byte[]> labels = new IdentityHashMap<>();
          for (QueueRow row : scrape.queues()) {
            Breakdown times = row.breakdown();
            for (int i = 0; i < times.states(); i++) {
              sumAndCount(out, row,
                  labels.computeIfAbsent(times.state(i), LedgerFamilies::labelsOf),
                  times.totalMs(i), times.visits(i));
            }
          }
        }));
  }

  /** {@code RMAppAttemptState.SCHEDULED} is the state SCHEDULED of the machine app_attempt. */
  private static byte[] labelsOf(Enum<?> state) {
    String machine = state.getDeclaringClass().getSimpleName().replaceAll("^RM|State$", "");
    return TextFormat.labels(
        "machine", CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, machine),
        "state", state.name());
  }

  private static void sumAndCount(TextFormat out, QueueRow row, byte[] labels, long totalMs,
      long count) throws IOException {
    out.sample(SUM, row.labels(), labels, totalMs / 1000.0);
    out.sample(COUNT, row.labels(), labels, (double) count);
  }
}
