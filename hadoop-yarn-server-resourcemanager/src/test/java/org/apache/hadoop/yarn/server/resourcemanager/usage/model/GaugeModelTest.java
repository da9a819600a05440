/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.model;

import static org.junit.Assert.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.apache.hadoop.thirdparty.com.google.common.collect.Sets;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Bean;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Page;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.SchedulerKind;

/**
 * Every gauge that Prometheus takes from the scheduler, against the scheduler's own state after
 * each random step. -Dseeds=N runs more histories.
 */
@RunWith(Parameterized.class)
public class GaugeModelTest {
  private static final int STEPS = 120;
  private static final List<SchedulerKind> SCHEDULERS = List.of(SchedulerKind.CAPACITY,
      SchedulerKind.FAIR, SchedulerKind.CAPACITY, SchedulerKind.FAIR, SchedulerKind.CAPACITY,
      SchedulerKind.FIFO);
  private static final Pattern GAUGE = Pattern.compile("^yarn_queue_((?:user_)?"
      + "(?:allocated|pending|reserved|running|master|master_limit|max|fair_share)_"
      + "(?:memory_bytes|vcores|containers|resource|applications)\\{.*}) (\\S+)$",
      Pattern.MULTILINE);
  private static final Pattern LIMIT = Pattern.compile("(?:max|master_limit|fair_share)_\\w+"
      + "\\{queue=\"(.*?)\".*");

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final int seed;
  private RandomScheduling history;
  private Map<String, String> differences;

  public GaugeModelTest(int seed) {
    this.seed = seed;
  }

  @Parameterized.Parameters(name = "seed {0}")
  public static List<Integer> seeds() {
    return IntStream.range(Integer.getInteger("firstSeed", 0), Integer.getInteger("seeds", 6))
        .boxed().toList();
  }

  private boolean agrees() throws Exception {
    Page page = Page.withUsersAfterListing(history.cluster());
    Map<String, Double> shown = GAUGE.matcher(page.text()).results()
        .collect(Collectors.toMap(line -> line.group(1), line -> Double.valueOf(line.group(2))));
    Map<String, Double> expected = SchedulerState.of(history.cluster());
    // A queue shows its limits from its first application on.
    expected.keySet().removeIf(series -> {
      Matcher limit = LIMIT.matcher(series);
      return limit.matches()
          && page.values("submitted_applications_total", "queue=" + limit.group(1)).isEmpty();
    });
    differences = new TreeMap<>();
    for (String series : Sets.union(shown.keySet(), expected.keySet())) {
      double right = expected.getOrDefault(series, 0.0);
      if (shown.getOrDefault(series, 0.0) != right) {
        differences.put(series, shown.get(series) + " for " + right);
      }
    }
    double ended = Stream.of("completed", "failed", "killed")
        .mapToDouble(end -> page.sum(end + "_applications_total")).sum();
    int live = ((AbstractYarnScheduler<?, ?>) history.cluster().context().getScheduler())
        .getSchedulerApplications().size();
    if (page.sum("submitted_applications_total") - ended != live) {
      differences.put("applications", ended + " have ended, and " + live + " have not");
    }
    return differences.isEmpty();
  }

  /** The placement processor and Fair's updates have threads of their own. */
  private void assertAgreement() throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(5);
    Await.until("the gauges", () -> agrees() || System.nanoTime() - deadline > 0);
    assertEquals("after " + history, Map.of(), differences);
  }

  @Test
  public void everyGaugeIsWhatTheSchedulerHas() throws Exception {
    history = new RandomScheduling(rule, SCHEDULERS.get(seed % SCHEDULERS.size()), seed);
    for (int step = 0; step < STEPS; step++) {
      history.step();
      assertAgreement();
    }
    history.endAll();
    assertAgreement();
    if (history.cluster().context().getScheduler() instanceof CapacityScheduler capacity) {
      for (String leaf : RandomHistory.LEAVES) {
        assertEquals(leaf + " after " + history,
            capacity.getQueue(leaf).getQueueResourceUsage().getAMUsed().getMemorySize(),
            Bean.queue(leaf).get("UsedAMResourceMB"));
      }
    }
  }
}
