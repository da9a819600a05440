/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.apache.hadoop.yarn.util.YarnVersionInfo;
import yarn.usage.cluster.Jvm;

/**
 * Compares stock and patched Hadoop. Both run at once and take turns at short rounds, so that
 * whatever disturbs the machine disturbs both. Two JVMs never compile alike, so that is repeated
 * with several pairs, and the median pair counts.
 */
public final class Bench {
  private final List<Path> patchedJars = Jvm.jarsIn(Path.of(System.getProperty("bench.jars")));
  private final Path directory = Path.of(System.getProperty("bench.directory"));
  private final int pairs = Integer.getInteger("bench.pairs");

  private Bench() {
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> prefixes = args.length == 0 ? List.of("") : List.of(args);
    List<String> names = Stream.concat(Scenario.ALL.stream().map(Scenario::name),
        Alone.NAMES.stream()).toList();
    for (String prefix : prefixes) {
      if (names.stream().noneMatch(name -> name.startsWith(prefix))) {
        System.err.println("bench: no scenario starts with " + prefix + "; there are " + names);
        System.exit(2);
      }
    }
    System.out.printf("Hadoop %s, Java %s, %d cores%n%-32s %-20s %12s %12s %7s  %s%n",
        YarnVersionInfo.getVersion(), Runtime.version(), Runtime.getRuntime().availableProcessors(),
        "Scenario", "Cost", "Stock", "Patched", "Ratio", "Range of the pairs");
    for (Scenario scenario : Scenario.ALL) {
      if (prefixes.stream().anyMatch(scenario.name()::startsWith)) {
        new Bench().compare(scenario);
      }
    }
    for (String name : Alone.NAMES) {
      if (prefixes.stream().anyMatch(name::startsWith)) {
        new Bench().timeAlone(name);
      }
    }
  }

  /** A small heap shows that a query of history holds little. Thousands of queues need more. */
  private void timeAlone(String name) throws IOException, InterruptedException {
    Path home = Files.createTempDirectory(directory, "alone");
    String heap = HistoryQueries.QUEUES.containsKey(name) ? "-Xmx512m" : "-Xmx2g";
    String java = System.getProperty(
        RestCalls.PAGE_QUEUES.containsKey(name) ? "bench.loopback.only" : "java.home");
    ProcessBuilder command = Jvm.command(Path.of(java), patchedJars,
        List.of(heap, "-Dlog.level=ERROR", Alone.class.getName(), name, home.toString()));
    command.environment().put("REAL_JAVA_HOME", System.getProperty("java.home"));
    if (command.inheritIO().start().waitFor() != 0) {
      throw new IOException(name + " failed");
    }
  }

  private void compare(Scenario scenario) throws IOException {
    List<List<Costs>> byPair = new ArrayList<>();
    for (int i = 0; i < pairs; i++) {
      byPair.add(runPair(scenario));
    }
    for (int i = 0; i < scenario.costs().size(); i++) {
      int cost = i;
      List<Costs> results = byPair.stream().map(costs -> costs.get(cost))
          .sorted(Comparator.comparingDouble(Costs::ratio)).toList();
      Costs median = results.get(pairs / 2);
      System.out.printf(Locale.ROOT, "%-32s %-20s %,12.1f %,12.1f %7.3f  %.3f to %.3f%n",
          scenario.name(), scenario.costs().get(cost), median.stock(), median.patched(),
          median.ratio(), results.get(0).ratio(), results.get(pairs - 1).ratio());
    }
  }

  private List<Costs> runPair(Scenario scenario) throws IOException {
    try (Worker stock = new Worker(scenario, List.of(), directory);
        Worker patched = new Worker(scenario, patchedJars, directory)) {
      for (int i = 0; i < scenario.warmUpRounds(); i++) {
        stock.startRound();
        patched.startRound();
        stock.finishRound();
        patched.finishRound();
      }
      double[][] means = new double[2][scenario.costs().size()];
      List<Worker> sides = List.of(stock, patched);
      for (int turn = 0; turn < 2 * scenario.rounds(); turn++) {
        // Stock, patched, patched, stock: neither always goes first.
        int side = (turn + 1) / 2 % 2;
        sides.get(side).startRound();
        double[] costs = sides.get(side).finishRound();
        Arrays.setAll(means[side], i -> means[side][i] + costs[i] / scenario.rounds());
        if (turn == 2 * scenario.rounds() - 2) {
          // It is done. A load simulator's nodes would go on, and slow the other side down.
          sides.get(side).close();
        }
      }
      return IntStream.range(0, scenario.costs().size())
          .mapToObj(i -> new Costs(means[0][i], means[1][i])).toList();
    }
  }

  private record Costs(double stock, double patched) {
    double ratio() {
      return patched / stock;
    }
  }
}
