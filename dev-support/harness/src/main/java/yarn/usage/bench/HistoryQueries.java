/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

import org.apache.commons.io.FileUtils;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.apache.hadoop.yarn.util.MonotonicClock;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.LiveHeap;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimCluster;

/** Times the usual questions to a generated year of history, over HTTP. */
final class HistoryQueries {
  /** How many queues each scenario has. */
  static final Map<String, Integer> QUEUES =
      new TreeMap<>(Map.of("history/1k-queues", 1000, "history/10k-queues", 10_000));
  private static final int REPEATS = 3;
  private static final int STALLED = 8;
  private static final int MOST_ROWS = 100_000;

  private final String name;
  private final SimCluster cluster;

  private HistoryQueries(String name, SimCluster cluster) {
    this.name = name;
    this.cluster = cluster;
  }

  static void run(String name, Path directory) throws Exception {
    int queues = QUEUES.get(name);
    int pairs = queues * GeneratedHistory.USERS_PER_QUEUE;
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    Path history = directory.resolve("history");
    System.out.printf("%-20s bytes per day: %s%n", name,
        new GeneratedHistory(history.resolve("default"), queues).write(today));
    HistoryQueries queries = new HistoryQueries(name, new SimCluster(
        new ClusterSettings(SchedulerKind.CAPACITY, List.of("root.team0.leaf7"))
            .set(SimCluster.WEB, true), directory, new MonotonicClock()));
    YearMonth month = YearMonth.from(today).minusMonths(1);
    queries.time("a month's chargeback", "groupBy=queue,user&from=" + month + "&to="
        + month, pairs);
    queries.time("30 days' chargeback",
        "groupBy=queue,user&from=" + today.minusDays(30) + "&to=" + today, pairs);
    queries.time("a week's chart of a queue",
        "step=1h&queue=root.team0.leaf7&from=" + today.minusDays(7) + "&to=" + today, 7 * 24);
    queries.time("the year's total", "from=" + today.minusYears(1) + "&to=" + today, queues);
    String byMonth = "groupBy=queue,user&step=month&from=" + month.minusMonths(11) + "&to="
        + month.plusMonths(1);
    if (12 * pairs <= MOST_ROWS) {
      queries.time("a year's bills by month", byMonth, 12 * pairs);
      queries.weighStalledDownloads(byMonth);
    }
    FileUtils.deleteQuietly(history.toFile());
  }

  /** The heap while that many clients have each read the first byte, and then no more. */
  private void weighStalledDownloads(String parameters) throws Exception {
    URL url = cluster.web("/ws/v1/cluster/usage?format=csv&" + parameters).toURL();
    long before = LiveHeap.bytes();
    try (Closer open = Closer.create()) {
      for (int i = 0; i < STALLED; i++) {
        open.register(url.openStream()).readNBytes(1);
      }
      System.out.printf(Locale.ROOT, "%-20s %d stalled downloads of those hold %.1f MB%n", name,
          STALLED, (LiveHeap.bytes() - before) / 1e6);
    }
  }

  private void time(String question, String parameters, int expectedRows) throws IOException {
    URL url = cluster.web("/ws/v1/cluster/usage?format=csv&" + parameters).toURL();
    double[] seconds = new double[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
      long start = System.nanoTime();
      long rows;
      try (BufferedReader csv =
          new BufferedReader(new InputStreamReader(url.openStream(), StandardCharsets.UTF_8))) {
        rows = csv.lines().count() - 1;
      }
      seconds[i] = (System.nanoTime() - start) / 1e9;
      if (rows != expectedRows) {
        throw new IOException(url + " gave " + rows + " rows, and not " + expectedRows);
      }
    }
    double first = seconds[0];
    Arrays.sort(seconds);
    System.out.printf(Locale.ROOT, "%-20s %-26s first %6.3f s, median %6.3f s%n", name, question,
        first, seconds[REPEATS / 2]);
  }
}
