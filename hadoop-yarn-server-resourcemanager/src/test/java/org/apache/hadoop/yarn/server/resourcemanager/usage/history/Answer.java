/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/** All of an answer, in memory. */
public final class Answer implements ReportSink {
  private final Report report;
  private final List<ReportRow> rows = new ArrayList<>();

  Answer(Report report) {
    this.report = report;
  }

  public static Answer of(History history, Query query) {
    return history.answer(query, Answer::new, () -> false);
  }

  public static long memoryMs(ReportRow row) {
    return row.figures(RowKey.USAGE).columns().get(Figures.MEMORY);
  }

  @Override
  public void add(ReportRow row) {
    rows.add(row);
  }

  public Report report() {
    return report;
  }

  public List<ReportRow> rows() {
    return rows;
  }

  long memoryMs() {
    return rows.stream().mapToLong(Answer::memoryMs).sum();
  }

  double cost() {
    return rows.stream().mapToDouble(row -> row.cost(Set.of(RowKey.USAGE)).doubleValue()).sum();
  }

  List<String> lines() {
    return rows.stream().map(row -> row.key().queue() + " " + row.from() + " " + memoryMs(row))
        .toList();
  }
}
