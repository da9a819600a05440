/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

import com.fasterxml.jackson.databind.JsonNode;

/** The demo's result: one row for each queue's bean in {@code /jmx}. */
final class QueueTable {
  private static final String WAIT = "AppAttemptFirstContainerAllocationDelay";
  private static final List<Column> COLUMNS = List.of(
      new Column("Containers lost", "AggregateContainersPreempted"),
      new Column("MB-seconds lost", "AggregateMemoryMBSecondsPreempted"),
      new Column("Vcore-seconds lost", "AggregateVcoreSecondsPreempted"),
      new Column("First waits", WAIT + "NumOps"),
      new Column("Average wait, ms", WAIT + "AvgTime"));

  private final Map<String, JsonNode> beans = new TreeMap<>();

  QueueTable(DemoCluster cluster) throws IOException {
    for (JsonNode bean
        : cluster.get("/jmx?qry=Hadoop:service=ResourceManager,name=QueueMetrics,*").get("beans")) {
      if (!bean.has("tag.User") && bean.get("AppsSubmitted").asInt() > 0) {
        beans.put(bean.get("tag.Queue").asText(), bean);
      }
    }
  }

  long value(String queue, String attribute) {
    return beans.containsKey(queue) ? Math.round(beans.get(queue).path(attribute).asDouble()) : 0;
  }

  void print(PrintStream out) {
    out.printf("%-18s", "Queue");
    COLUMNS.forEach(column -> out.print("  " + column.title()));
    out.println();
    for (String queue : beans.keySet()) {
      out.printf("%-18s", queue);
      COLUMNS.forEach(column -> out.printf(Locale.ROOT, "  %," + column.title().length() + "d",
          value(queue, column.attribute())));
      out.println();
    }
  }

  private record Column(String title, String attribute) {
  }
}
