/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

import com.fasterxml.jackson.databind.JsonNode;
import yarn.usage.cluster.RealCluster;

/** The demo's result: one row for each queue's bean in {@code /jmx}. */
final class QueueTable {
  private static final String WAIT = "AppAttemptFirstContainerAllocationDelay";
  private static final List<Column> COLUMNS = List.of(
      new Column("Preempted", "AggregateContainersPreempted"),
      new Column("MB-s lost", "AggregateMemoryMBSecondsPreempted"),
      new Column("Vcore-s lost", "AggregateVcoreSecondsPreempted"),
      new Column("First waits", WAIT + "NumOps"),
      new Column("Average, ms", WAIT + "AvgTime"),
      new Column("Oldest wait, ms", "OldestPendingRequestAgeMs"));

  private final Map<String, JsonNode> beans = new TreeMap<>();
  private final Map<String, Set<String>> reasons = new HashMap<>();

  QueueTable(RealCluster cluster) throws IOException {
    for (JsonNode bean
        : cluster.get("/jmx?qry=Hadoop:service=ResourceManager,name=QueueMetrics,*").get("beans")) {
      if (!bean.has("tag.User") && bean.get("AppsSubmitted").asInt() > 0) {
        beans.put(bean.get("tag.Queue").asText(), bean);
      }
    }
  }

  /** Stock has nothing to add. */
  void addReasons(RealCluster cluster) throws IOException {
    for (JsonNode lost : cluster.get("/ws/v1/cluster/usage/preemptions").get("preemptions")) {
      reasons.computeIfAbsent(lost.get("queue").asText(), queue -> new TreeSet<>())
          .add(lost.get("cause").asText() + ", for " + lost.get("beneficiary").asText() + " ("
              + lost.get("attribution").asText() + ")");
    }
  }

  private String cell(String queue, String attribute) {
    JsonNode value = beans.get(queue).get(attribute);
    return value == null ? "-" : String.format(Locale.ROOT, "%,d", Math.round(value.asDouble()));
  }

  private String efficiency(String queue) {
    JsonNode share = beans.get(queue).get("MemoryEfficiency");
    return share == null ? "-" : Math.round(100 * share.asDouble()) + "%";
  }

  void print(PrintStream out) {
    out.printf("%-16s", "Queue");
    COLUMNS.forEach(column -> out.print("  " + column.title()));
    out.println("  Used/allocated  Cause and beneficiary");
    for (String queue : beans.keySet()) {
      out.printf("%-16s", queue);
      COLUMNS.forEach(column -> out.printf("  %" + column.title().length() + "s",
          cell(queue, column.attribute())));
      out.printf("  %14s", efficiency(queue));
      out.println(("  " + String.join("; ", reasons.getOrDefault(queue, Set.of())))
          .stripTrailing());
    }
  }

  private record Column(String title, String attribute) {
  }
}
