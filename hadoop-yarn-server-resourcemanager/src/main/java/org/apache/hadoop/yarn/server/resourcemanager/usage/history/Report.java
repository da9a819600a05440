/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The answer to a query, with the time that it really covers. */
public final class Report {
  private final long from;
  private final long to;
  private final Duration resolution;
  private final Spans unknown;
  private final Spans estimated;
  private final List<ReportRow> rows;
  private final List<String> problems = new ArrayList<>();

  Report(long from, long to, Duration resolution, Spans unknown, Spans estimated,
      List<ReportRow> rows) {
    this.from = from;
    this.to = to;
    this.resolution = resolution;
    this.unknown = unknown;
    this.estimated = estimated;
    this.rows = rows;
  }

  /** Adds a problem, unless it is null. */
  Report note(String problem) {
    if (problem != null) {
      problems.add(problem);
    }
    return this;
  }

  public long from() {
    return from;
  }

  public long to() {
    return to;
  }

  /** The shortest step that a query over this time can have. */
  public Duration resolution() {
    return resolution;
  }

  /** Time of which nothing is known. */
  public Spans unknown() {
    return unknown;
  }

  /** Time without a ResourceManager, for which only containers that outlived it are charged. */
  public Spans estimated() {
    return estimated;
  }

  public List<ReportRow> rows() {
    return rows;
  }

  public List<String> problems() {
    return problems;
  }
}
