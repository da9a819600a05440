/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

import org.apache.hadoop.thirdparty.com.google.common.base.CaseFormat;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableSet;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query.Dimension;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Report;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.ReportRow;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Histogram;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Measure;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Sums;

/** The columns of an answer, the same in JSON and CSV. A value is text, a number or null. */
final class ReportColumns {
  private static final ImmutableSet<String> CHARGED = ImmutableSet.of(RowKey.USAGE);
  private static final ImmutableSet<String> LOST = ImmutableSet.of(Outcome.PREEMPTED.label(),
      Outcome.LOST_WITH_MASTER.label(), Outcome.PREEMPTED_ON_NODE.label());

  private final Map<String, Function<ReportRow, ?>> columns = new LinkedHashMap<>();
  private final Set<String> customResources;

  ReportColumns(Query query, Report report, boolean isAboutUsers) {
    customResources = report.customResources();
    dimensions(query);
    boolean all = !query.isAboutLossAlone();
    if (all) {
      resources(RowKey.USAGE, "Allocated");
    }
    if (report.isPriced()) {
      if (all) {
        columns.put("cost", row -> row.cost(CHARGED));
      }
      columns.put("costOfLostWork", row -> row.cost(LOST));
    }
    for (Outcome outcome : Outcome.values()) {
      String participle = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, outcome.name());
      columns.put("containers" + participle,
          row -> row.figures(outcome.label()).columns().get(Figures.CONTAINERS));
      resources(outcome.label(), participle);
    }
    if (all && !isAboutUsers) {
      queueFigures();
    }
    if (all) {
      waits("firstContainerWait", Figures::firstContainerWaits);
      waits("containerWait", Figures::containerWaits);
      columns.putAll(UsedColumns.<ReportRow>of(ReportRow::used,
          row -> row.figures(RowKey.USAGE).columns().exact(Figures.MEMORY).doubleValue() / 1000,
          row -> row.figures(RowKey.USAGE).columns().exact(Figures.VCORES).doubleValue() / 1000));
    }
    if (all && !isAboutUsers) {
      customResources.forEach(this::customQueueFigures);
    }
  }

  Map<String, Function<ReportRow, ?>> all() {
    return columns;
  }

  private void dimensions(Query query) {
    if (query.hasSteps()) {
      columns.put("from", row -> Instant.ofEpochMilli(row.from()));
      columns.put("to", row -> Instant.ofEpochMilli(row.to()));
    }
    Map<Dimension, Function<RowKey, String>> parts = ImmutableMap.of(Dimension.QUEUE, RowKey::queue,
        Dimension.USER, RowKey::user, Dimension.PARTITION, RowKey::partition,
        Dimension.CAUSE, RowKey::cause, Dimension.BENEFICIARY, RowKey::beneficiary);
    query.groupBy().forEach(dimension -> columns.put(
        dimension.name().toLowerCase(Locale.ROOT), parts.get(dimension).compose(ReportRow::key)));
    if (query.groupBy().contains(Dimension.BENEFICIARY)) {
      columns.put("attribution", row -> row.key().attribution());
    }
  }

  private void resources(String kind, String participle) {
    seconds("memoryMBSeconds" + participle, kind, Figures.MEMORY);
    seconds("vcoreSeconds" + participle, kind, Figures.VCORES);
    customResources.forEach(name -> columns.put("resourceSeconds" + participle + "." + name,
        row -> custom(row.figures(kind), name, Measure.AMOUNT)));
  }

  private void queueFigures() {
    seconds("memoryMBSecondsPending", RowKey.QUEUE, Figures.PENDING_MEMORY);
    seconds("vcoreSecondsPending", RowKey.QUEUE, Figures.PENDING_VCORES);
    seconds("memoryMBSecondsGuaranteed", RowKey.QUEUE, Figures.GUARANTEED_MEMORY);
    seconds("vcoreSecondsGuaranteed", RowKey.QUEUE, Figures.GUARANTEED_VCORES);
    seconds("secondsStarved", RowKey.QUEUE, Figures.STARVED);
    ImmutableMap.of("peakMemoryMB", Figures.PEAK_MEMORY, "peakVcores", Figures.PEAK_VCORES)
        .forEach((name, column) -> columns.put(name,
            row -> row.hasPeaks() ? row.figures(RowKey.QUEUE).columns().get(column) : null));
  }

  private void customQueueFigures(String resource) {
    ImmutableMap.of("resourceSecondsPending.", Measure.PENDING, "resourceSecondsGuaranteed.",
        Measure.GUARANTEED, "peakResources.", Measure.PEAK).forEach((prefix, measure) ->
        columns.put(prefix + resource,
            row -> row.hasCustomDemand() && (measure != Measure.PEAK || row.hasPeaks())
                ? custom(row.figures(RowKey.QUEUE), resource, measure) : null));
  }

  private static Number custom(Figures figures, String resource, Measure measure) {
    Sums sums = figures.customResources().get(resource);
    if (sums == null) {
      return 0L;
    }
    return measure == Measure.PEAK ? (Number) sums.get(measure.number())
        : sums.seconds(measure.number());
  }

  private void seconds(String name, String kind, int column) {
    columns.put(name, row -> row.figures(kind).columns().seconds(column));
  }

  private void waits(String name, Function<Figures, Histogram> histogram) {
    Function<ReportRow, Histogram> waits = histogram.compose(row -> row.figures(RowKey.USAGE));
    columns.put(name + "s", waits.andThen(Histogram::count));
    for (int percent : new int[] {50, 95, 99}) {
      columns.put(name + percent + "thPercentileMs",
          waits.andThen(all -> all.count() == 0 ? null : all.percentileMs(percent)));
    }
  }
}
