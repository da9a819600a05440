/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

import org.apache.hadoop.thirdparty.com.google.common.base.CaseFormat;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Prices;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query.Dimension;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Report;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.ReportRow;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Histogram;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/** The columns of an answer, the same in JSON and CSV. A value is text, a number or null. */
final class ReportColumns {
  private final Map<String, Function<ReportRow, ?>> columns = new LinkedHashMap<>();
  private final Set<String> customResources = new TreeSet<>(CustomResources.names());

  ReportColumns(Query query, Report report, Prices prices, HistoryRequest request) {
    report.rows().forEach(row -> customResources.addAll(row.customResources()));
    dimensions(query);
    boolean all = !query.isAboutLossAlone();
    if (all) {
      resources(RowKey.USAGE, "Allocated");
    }
    if (prices.areSet()) {
      if (all) {
        columns.put("cost", row -> prices.cost(row, RowKey.USAGE));
      }
      columns.put("costOfLostWork", row -> prices.cost(row, Outcome.PREEMPTED.label(),
          Outcome.LOST_WITH_MASTER.label(), Outcome.PREEMPTED_ON_NODE.label()));
    }
    for (Outcome outcome : Outcome.values()) {
      String participle = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, outcome.name());
      columns.put("containers" + participle, row -> row.containers(outcome.label()));
      resources(outcome.label(), participle);
    }
    if (all && !request.isAboutUsers(query)) {
      queueFigures();
    }
    if (all) {
      waits("firstContainerWait", ReportRow::firstContainerWaits);
      waits("containerWait", ReportRow::containerWaits);
      columns.putAll(UsedColumns.<ReportRow>of(ReportRow::used,
          row -> row.seconds(RowKey.USAGE, Figures.MEMORY),
          row -> row.seconds(RowKey.USAGE, Figures.VCORES)));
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
    customResources.forEach(name -> columns.put(
        "resourceSeconds" + participle + "." + name, row -> row.seconds(kind, name).longValue()));
  }

  private void queueFigures() {
    seconds("memoryMBSecondsPending", RowKey.QUEUE, Figures.PENDING_MEMORY);
    seconds("vcoreSecondsPending", RowKey.QUEUE, Figures.PENDING_VCORES);
    seconds("memoryMBSecondsGuaranteed", RowKey.QUEUE, Figures.GUARANTEED_MEMORY);
    seconds("vcoreSecondsGuaranteed", RowKey.QUEUE, Figures.GUARANTEED_VCORES);
    seconds("secondsStarved", RowKey.QUEUE, Figures.STARVED);
    columns.put("peakMemoryMB", ReportRow::peakMemory);
    columns.put("peakVcores", ReportRow::peakVcores);
  }

  private void seconds(String name, String kind, int column) {
    columns.put(name, row -> row.seconds(kind, column).longValue());
  }

  private void waits(String name, Function<ReportRow, Histogram> waits) {
    columns.put(name + "s", waits.andThen(Histogram::count));
    for (int percent : new int[] {50, 95, 99}) {
      columns.put(name + percent + "thPercentileMs",
          waits.andThen(all -> all.count() == 0 ? null : all.percentileMs(percent)));
    }
  }
}
