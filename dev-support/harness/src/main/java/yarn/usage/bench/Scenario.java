/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;

/**
 * One row of the benchmark.
 *
 * @param name what the user types to run it; a prefix selects several
 * @param cost what its figures are
 * @param logs whether the ResourceManager writes its usual log, at INFO, to a file
 */
record Scenario(String name, String cost, int warmUpRounds, int rounds, boolean logs,
    Factory factory) {
  static final List<Scenario> ALL = List.of(
      churn("cpu/capacity", true, SchedulerKind.CAPACITY, settings -> settings),
      churn("cpu/fair", true, SchedulerKind.FAIR, settings -> settings),
      churn("cpu/capacity+users+resources", true, SchedulerKind.CAPACITY,
          settings -> settings.withUserMetrics().withCustomResources("gpu", "licence")),
      churn("cpu/no-log/capacity", false, SchedulerKind.CAPACITY, settings -> settings),
      churn("cpu/no-log/fair", false, SchedulerKind.FAIR, settings -> settings),
      scrape("scrape/1000-idle", 1000, 0), scrape("scrape/1000-busy", 1000, 1000),
      scrape("scrape/5000-idle", 5000, 0), scrape("scrape/5000-busy", 5000, 5000),
      monitor(10), monitor(200), heartbeat(10), heartbeat(200));

  private static Scenario churn(String name, boolean logs, SchedulerKind scheduler,
      UnaryOperator<ClusterSettings> options) {
    return new Scenario(name, "CPU us/container", 40, 40, logs,
        directory -> new ContainerChurn(scheduler, options, directory));
  }

  private static Scenario scrape(String name, int leaves, int busy) {
    return new Scenario(name, "us/scrape", 300_000 / leaves, 15, false,
        directory -> new PrometheusScrape(leaves, busy, directory));
  }

  private static Scenario monitor(int containers) {
    return new Scenario("node/pass-" + containers, "CPU us/pass", 2000 / containers, 10, false,
        directory -> new MonitoredNode(containers, directory)::pass);
  }

  private static Scenario heartbeat(int containers) {
    return new Scenario("node/heartbeat-" + containers, "bytes/container", 2, 2, false,
        directory -> new MonitoredNode(containers, directory)::heartbeatBytes);
  }

  /** Sets a workload up. */
  interface Factory {
    Workload create(Path directory) throws Exception;
  }
}
