/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricType;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsTag;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hadoop.thirdparty.com.google.common.escape.Escaper;
import org.apache.hadoop.thirdparty.com.google.common.hash.Hashing;
import org.apache.hadoop.thirdparty.com.google.common.net.PercentEscaper;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.QueueMetric;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.QueueMetricList;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.Unit;

/** Ganglia's names and units for metrics2's records and metrics. */
final class GangliaNames {
  static final String RATE_SUFFIX = "PerSecond";

  /** The tags that tell one of the ResourceManager's records from another of the same name. */
  private static final List<String> IDENTITY_TAGS =
      ImmutableList.of("Partition", "Queue", "User", "port");
  /** A name goes unquoted into gmond's XML, a file name and RRDtool's command line. */
  private static final Escaper ESCAPER = new PercentEscaper("-_.", false);
  /** With ".rrd", a name must fit a file name's 255 bytes. */
  private static final int MAX_NAME = 240;
  private static final int MAX_GROUP = 160;
  private static final Pattern GRAPHED_QUEUE_COUNTERS = Pattern.compile(
      "Aggregate(Containers(Allocated|Released)|(Containers|.*Seconds)(Preempted|Yielded))"
          + "|Aggregate.*(Used|Bytes)|Apps(Submitted|Completed|Killed|Failed)");
  /** For stock's metrics, whose units show only in their names. The first match counts. */
  private static final Map<Pattern, String> STOCK_UNITS = ImmutableMap.<Pattern, String>builder()
      .put(Pattern.compile("^Aggregate\\w+Seconds\\."), Unit.RESOURCE_SECONDS.label())
      .put(Pattern.compile("^\\w+(Resource|Capacity)\\."), "resource units")
      .put(Pattern.compile("MB$|^Mem.*M$"), Unit.MB.label())
      .put(Pattern.compile("V(irtual)?Cores$"), Unit.VCORES.label())
      .put(Pattern.compile("NumOps$"), "operations")
      .put(Pattern.compile("(Time|Millis|_ms)$"), Unit.MILLISECONDS.label())
      .put(Pattern.compile("Bytes$"), "bytes")
      .put(Pattern.compile("Capacity$"), "fraction")
      .put(Pattern.compile("Containers"), Unit.CONTAINERS.label())
      .put(Pattern.compile("Apps|Applications|^running_"), "applications")
      .put(Pattern.compile("Users$"), "users")
      .put(Pattern.compile("NMs$"), "nodes")
      .put(Pattern.compile("^Threads"), "threads")
      .build();

  private GangliaNames() {
  }

  /** Such as {@code yarn.QueueMetrics.Queue=root.batch}. */
  static String group(MetricsRecord record) {
    StringBuilder group = new StringBuilder(ESCAPER.escape(record.context() + "." + record.name()));
    for (String name : IDENTITY_TAGS) {
      String value = tag(record, name);
      if (value != null) {
        group.append('.').append(name).append('=').append(ESCAPER.escape(value));
      }
    }
    return shorten(group.toString(), MAX_GROUP);
  }

  static String series(String group, String escapedMetric) {
    return shorten(group + "." + escapedMetric, MAX_NAME);
  }

  static String escape(String metric) {
    return ESCAPER.escape(metric);
  }

  static String units(String metric) {
    for (QueueMetric attribute : QueueMetricList.ALL) {
      if (metric.equals(attribute.name())) {
        return attribute.unit().label();
      }
    }
    return STOCK_UNITS.entrySet().stream().filter(unit -> unit.getKey().matcher(metric).find())
        .map(Map.Entry::getValue).findFirst().orElse(Unit.COUNT.label());
  }

  /** Queues are many, so only some of their counters get a rate. All other counters do. */
  static boolean hasRate(MetricsRecord record, AbstractMetric metric) {
    return metric.type() == MetricType.COUNTER && (!record.name().endsWith("QueueMetrics")
        || GRAPHED_QUEUE_COUNTERS.matcher(metric.name()).matches());
  }

  static String tag(MetricsRecord record, String name) {
    for (MetricsTag tag : record.tags()) {
      if (tag.name().equals(name)) {
        return tag.value();
      }
    }
    return null;
  }

  /** A digest replaces the end. Escaping never gives "%%", so it cannot meet another name. */
  private static String shorten(String name, int max) {
    if (name.length() <= max) {
      return name;
    }
    String digest =
        "%%"
        + Hashing.sha256().hashString(name, StandardCharsets.UTF_8).toString().substring(0, 16);
    return name.substring(0, max - digest.length()) + digest;
  }
}
