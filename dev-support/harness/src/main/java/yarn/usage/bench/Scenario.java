/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimCluster;

/**
 * One or more rows of the benchmark.
 *
 * @param name what the user types to run it; a prefix selects several
 * @param costs what its figures are
 * @param logs whether the ResourceManager writes its usual log, at INFO, to a file
 */
record Scenario(String name, List<String> costs, int warmUpRounds, int rounds, boolean logs,
    Factory factory) {
  static final List<Scenario> ALL = Stream.of(
      Stream.of(calls("calls/plain", false, 1), calls("calls/users+resources", true, 1),
          calls("calls/2-threads", false, 2),
          churn("cpu/capacity", true, SchedulerKind.CAPACITY, UnaryOperator.identity()),
          churn("cpu/async", true, SchedulerKind.CAPACITY,
              settings -> settings.set(SimCluster.ASYNCHRONOUS, true)),
          churn("cpu/fair", true, SchedulerKind.FAIR, UnaryOperator.identity()),
          churn("cpu/users+resources/capacity", true, SchedulerKind.CAPACITY, Scenario::rich),
          churn("cpu/users+resources/fair", true, SchedulerKind.FAIR, Scenario::rich),
          churn("cpu/no-log/capacity", false, SchedulerKind.CAPACITY, UnaryOperator.identity()),
          churn("cpu/no-log/fair", false, SchedulerKind.FAIR, UnaryOperator.identity())),
      Stream.of(100, 1000, 5000).flatMap(leaves -> idleAndBusy("scrape", leaves,
          List.of("us/scrape"), Math.min(1000, 300_000 / leaves), 15, Readers::prometheus)),
      idleAndBusy("jmx", 1000, List.of("us/page", "CPU us/period"), 30, 60, Readers::jmx),
      idleAndBusy("ganglia", 1000, List.of("packets/period", "CPU us/period"), 1, 1,
          GangliaPeriods::new),
      Stream.of(heap("heap/idle-queue", Heap::idleQueues),
          heap("heap/busy-queue", Heap::busyQueues),
          heap("heap/user", Heap::users), heap("heap/come-and-gone", Heap::comeAndGone)),
      Stream.of(SchedulerKind.CAPACITY, SchedulerKind.FAIR).map(scheduler -> new Scenario(
          "sls/"
          + scheduler.name().toLowerCase(Locale.ROOT), List.of("CPU us/container", "s"), 0, 1,
          true, directory -> new LoadSimulation(scheduler, directory))),
      Stream.of(10, 200).map(containers -> new Scenario("node/" + containers + "-containers",
          List.of("CPU us/pass", "bytes/container"), 2000 / containers, 10, false,
          directory -> new MonitoredNode(containers, directory))))
      .flatMap(scenarios -> scenarios).toList();

  private static ClusterSettings rich(ClusterSettings settings) {
    return settings.withUserMetrics().withCustomResources("gpu", "licence");
  }

  private static Scenario calls(String name, boolean rich, int threads) {
    return new Scenario(name, List.of("ns/container", "bytes/container"), 4, 4, false,
        directory -> ContainerCalls.workload(rich, threads));
  }

  private static Scenario churn(String name, boolean logs, SchedulerKind scheduler,
      UnaryOperator<ClusterSettings> options) {
    // The compiler is still at work after 100,000 containers, which are 80 rounds.
    return new Scenario(name, List.of("CPU us/container"), 200, 80, logs,
        directory -> new ContainerChurn(scheduler, options, directory));
  }

  private static Stream<Scenario> idleAndBusy(String name, int leaves, List<String> costs,
      int warmUpRounds, int rounds, Reader reader) {
    return Stream.of(0, leaves).map(busy -> new Scenario(
        name + "/" + leaves + (busy == 0 ? "-idle" : "-busy"), costs, warmUpRounds, rounds, false,
        directory -> reader.create(new ManyQueues(leaves, busy, directory))));
  }

  private static Scenario heap(String name, Heap.Measure measure) {
    return new Scenario(name, List.of("bytes each"), 0, 1, false,
        directory -> () -> new double[] {measure.bytesEach(directory)});
  }

  /** Sets a workload up. */
  interface Factory {
    Workload create(Path directory) throws Exception;
  }

  /** Sets up a workload that reads the metrics of many queues. */
  private interface Reader {
    Workload create(ManyQueues queues) throws Exception;
  }
}
