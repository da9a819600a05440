/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

import yarn.usage.cluster.Browser;
import yarn.usage.sim.SimCluster;

/** Times the live REST calls and the page, which stock lacks. */
final class RestCalls {
  /** How many busy queues each scenario has. */
  static final Map<String, Integer> QUEUES =
      new TreeMap<>(Map.of("rest/50-queues", 50, "rest/3000-queues", 3000));
  static final Map<String, Integer> PAGE_QUEUES =
      new TreeMap<>(Map.of("page/50-queues", 50, "page/3000-queues", 3000));

  private static final String USAGE = "/ws/v1/cluster/usage";
  private static final int REPEATS = 9;

  private RestCalls() {
  }

  static void timeCalls(String name, Path directory) throws Exception {
    SimCluster cluster = start(QUEUES.get(name), directory);
    for (String call : List.of("/waiting", "/preemptions", "/applications", "/containers", "/nodes",
        "/metrics?users=true", "?groupBy=queue,partition", "?groupBy=none&step=5m")) {
      time(name, call, () -> Readers.microsToFetch(cluster.web(USAGE + call)) / 1000);
    }
  }

  /** From the browser's request to the first frame that has all charts and tables. */
  static void timePage(String name, Path directory) throws Exception {
    SimCluster cluster = start(PAGE_QUEUES.get(name), directory);
    try (Browser browser = new Browser(directory)) {
      time(name, "in Chromium", () -> {
        browser.open(cluster.web("/cluster/usage"));
        return browser.evaluate("""
            new Promise(done => (function look() {
              const isLoaded = document.querySelector('#usage[data-loaded]');
              const afterPaint = () => setTimeout(() => done(performance.now()));
              requestAnimationFrame(isLoaded ? afterPaint : look);
            })())""").asDouble();
      });
    }
  }

  private static SimCluster start(int leaves, Path directory) throws Exception {
    ManyQueues queues = new ManyQueues(leaves, leaves, directory);
    SimCluster cluster =
        queues.start(queues.settings().withUserMetrics().set(SimCluster.WEB, true));
    Readers.microsToFetch(cluster.web(USAGE + "/nodes"));
    return cluster;
  }

  private static void time(String name, String what, Callable<Double> once) throws Exception {
    double[] ms = new double[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
      ms[i] = once.call();
    }
    double first = ms[0];
    Arrays.sort(ms);
    System.out.printf(Locale.ROOT, "%-20s %-26s first %6.1f ms, median %6.1f ms%n", name, what,
        first, ms[REPEATS / 2]);
  }
}
