/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.commons.configuration2.SubsetConfiguration;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsSink;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import yarn.usage.cluster.Await;

/** A plain metrics2 sink that keeps the last values of one queue's record. */
final class RecordingSink implements MetricsSink {
  private final String queue;
  private final Map<String, Number> values = new ConcurrentHashMap<>();

  private RecordingSink(String queue) {
    this.queue = queue;
  }

  static RecordingSink register(String queue) {
    RecordingSink sink = new RecordingSink(queue);
    return DefaultMetricsSystem.instance().register(sink.toString(), "", sink);
  }

  /** Has the metrics system publish, and returns the value that came. */
  Number sample(String attribute) throws Exception {
    values.clear();
    Await.until(attribute, () -> {
      DefaultMetricsSystem.instance().publishMetricsNow();
      return values.containsKey(attribute);
    });
    return values.get(attribute);
  }

  @Override
  public void putMetrics(MetricsRecord record) {
    Map<String, String> tags = new HashMap<>();
    record.tags().forEach(tag -> tags.put(tag.name(), tag.value()));
    if (record.name().equals("QueueMetrics") && queue.equals(tags.get("Queue"))
        && !tags.containsKey("User")) {
      record.metrics().forEach(metric -> values.put(metric.name(), metric.value()));
    }
  }

  @Override
  public void init(SubsetConfiguration conf) {
  }

  @Override
  public void flush() {
  }
}
