/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** What is known of an answer before its rows: the time that it covers, and what it lacks. */
public final class Report {
  private final Plan plan;
  private final Duration resolution;
  private final Spans unknown;
  private final Spans estimated;
  private final Spans recorded;
  private final boolean priced;
  private final Set<String> customResources;
  private final List<String> problems;
  private boolean lacksStoredRows;
  private String storeFailure;

  Report(Plan plan, PriceHistory prices, Set<String> customResources, List<String> problems) {
    this.plan = plan;
    this.customResources = Collections.unmodifiableSet(customResources);
    this.problems = Collections.unmodifiableList(problems);
    resolution = plan.resolution();
    Spans covered = Claim.covered(plan.claims());
    unknown = Spans.of(plan.from(), plan.to()).minus(covered);
    estimated = Claim.estimated(plan.claims());
    recorded = covered.minus(estimated);
    priced = prices.hasAny();
  }

  public long from() {
    return plan.from();
  }

  public long to() {
    return plan.to();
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

  /** How much of that time is in neither kind of gap. */
  public long recordedMs(long from, long to) {
    return recorded.within(Spans.of(from, to)).length();
  }

  /** Whether the cluster has, or ever had, a price. */
  public boolean isPriced() {
    return priced;
  }

  /** Today's, and all others that the rows have. */
  public Set<String> customResources() {
    return customResources;
  }

  public List<String> problems() {
    return problems;
  }

  void noteMissingRows() {
    lacksStoredRows = true;
  }

  void noteStoreFailure(String failure) {
    storeFailure = failure;
    noteMissingRows();
  }

  /** Null if the store was read. */
  String storeFailure() {
    return storeFailure;
  }

  boolean lacksStoredRows() {
    return lacksStoredRows;
  }

  /** Opens a sink, on another thread. It is asked again if the query has to begin again. */
  public interface Reader<T extends ReportSink> {
    T open(Report report) throws IOException;
  }
}
