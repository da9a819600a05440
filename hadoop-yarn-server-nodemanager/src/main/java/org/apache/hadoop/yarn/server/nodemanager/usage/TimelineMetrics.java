/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.timelineservice.TimelineEntity;
import org.apache.hadoop.yarn.api.records.timelineservice.TimelineMetric;
import org.apache.hadoop.yarn.api.records.timelineservice.TimelineMetricOperation;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;

/** A container's figures as metrics of its entity in Timeline Service v2. */
final class TimelineMetrics {
  private TimelineMetrics() {
  }

  static void add(TimelineEntity entity, Consumption figures) {
    long now = Time.now();
    for (Figure figure : Figure.values()) {
      // Stock posts present memory, as MEMORY.
      if (figures.has(figure) && figure != Figure.MEMORY_MB) {
        TimelineMetric metric = new TimelineMetric();
        metric.setId(figure.name());
        metric.setRealtimeAggregationOp(
            figure.isSum() ? TimelineMetricOperation.SUM : TimelineMetricOperation.MAX);
        metric.addValue(now, figures.get(figure));
        entity.addMetric(metric);
      }
    }
  }
}
