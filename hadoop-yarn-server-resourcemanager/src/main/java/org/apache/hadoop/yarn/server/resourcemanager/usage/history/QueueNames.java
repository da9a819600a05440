/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.HashSet;
import java.util.Set;

/** Keeps the queues of an answer's rows. */
final class QueueNames implements ReportSink {
  private final Set<String> names = new HashSet<>();
  private final Report report;

  QueueNames(Report report) {
    this.report = report;
  }

  @Override
  public void add(ReportRow row) {
    names.add(row.key().queue());
  }

  Set<String> names() {
    return names;
  }

  Report report() {
    return report;
  }
}
