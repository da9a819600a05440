/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Map;

import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Guarantee;

/** A leaf queue as the {@link QueueDirectory} last saw it. Immutable. */
public final class Leaf {
  private final String path;
  private final QueueMetrics metrics;
  private final Map<String, Guarantee> guarantees;

  Leaf(String path, QueueMetrics metrics, Map<String, Guarantee> guarantees) {
    this.path = path;
    this.metrics = metrics;
    this.guarantees = guarantees;
  }

  public String path() {
    return path;
  }

  public QueueMetrics metrics() {
    return metrics;
  }

  /** By partition: the default one, and each in which the queue has a share. None if deleted. */
  public Map<String, Guarantee> guarantees() {
    return guarantees;
  }

  public boolean isDeleted() {
    return guarantees.isEmpty();
  }
}
