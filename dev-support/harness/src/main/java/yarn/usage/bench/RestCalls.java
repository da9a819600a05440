/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

import yarn.usage.sim.SimCluster;

/** Times the live REST calls and the page, which stock lacks. */
final class RestCalls {
  /** How many busy queues each scenario has. */
  static final Map<String, Integer> QUEUES =
      new TreeMap<>(Map.of("rest/50-queues", 50, "rest/3000-queues", 3000));

  private static final String USAGE = "/ws/v1/cluster/usage";
  private static final int REPEATS = 9;

  private RestCalls() {
  }

  static void run(String name, Path directory) throws Exception {
    ManyQueues queues = new ManyQueues(QUEUES.get(name), QUEUES.get(name), directory);
    SimCluster cluster =
        queues.start(queues.settings().withUserMetrics().set(SimCluster.WEB, true));
    Readers.microsToFetch(cluster.web(USAGE + "/nodes"));
    for (String call : List.of("/waiting", "/preemptions", "/applications", "/containers", "/nodes",
        "/metrics?users=true", "?groupBy=queue,partition", "?groupBy=none&step=5m",
        "/cluster/usage")) {
      URI uri = cluster.web(call.startsWith("/cluster") ? call : USAGE + call);
      double[] ms = new double[REPEATS];
      for (int i = 0; i < REPEATS; i++) {
        ms[i] = Readers.microsToFetch(uri) / 1000;
      }
      double first = ms[0];
      Arrays.sort(ms);
      System.out.printf(Locale.ROOT, "%-20s %-26s first %6.1f ms, median %6.1f ms%n", name, call,
          first, ms[REPEATS / 2]);
    }
  }
}
