/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.model;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.thirdparty.com.google.common.collect.Streams;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Bean;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Page;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageHooks;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Web;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Answer;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.History;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.SchedulerKind;

/** Random histories on a real ResourceManager, against a model. -Dseeds=N runs more of them. */
@RunWith(Parameterized.class)
public class ModelTest {
  private static final int STEPS = 80;
  private static final List<String> QUEUES =
      Stream.concat(Stream.of("root", "root.batch"), RandomHistory.LEAVES.stream()).toList();
  private static final Map<String, String> SERIES = Map.of(
      "preempted_containers_total", "AggregateContainersPreempted",
      "yielded_containers_total", "AggregateContainersYielded",
      "container_wait_seconds_count", "ContainerAllocationDelayNumOps",
      "pending_containers", "PendingContainers");

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final int seed;
  private RandomHistory history;

  public ModelTest(int seed) {
    this.seed = seed;
  }

  @Parameterized.Parameters(name = "seed {0}")
  public static List<Integer> seeds() {
    return IntStream.range(Integer.getInteger("firstSeed", 0), Integer.getInteger("seeds", 12))
        .boxed().toList();
  }

  private void assertBeans() {
    for (String queue : QUEUES) {
      Map<String, Long> expected = history.model().bean(queue);
      assertEquals(queue + " after " + history, expected,
          queue(queue).getOrZero(expected.keySet()));
    }
  }

  private void assertPage() throws IOException {
    Page page = Page.of(history.cluster());
    for (String leaf : RandomHistory.LEAVES) {
      SERIES.forEach((series, attribute) -> assertEquals(leaf + " " + series + " after " + history,
          history.model().bean(leaf).get(attribute), page.sum(series, "queue=" + leaf), 0));
    }
  }

  private void assertRest() throws Exception {
    Web web = new Web(history.cluster());
    awaitStore();
    for (String queue : QUEUES) {
      Map<String, Long> expected = history.model().bean(queue);
      JsonNode waiting = web.json(Web.USAGE + "/waiting?queue=" + queue).get("applications");
      assertEquals((long) expected.get("PendingContainers"),
          Streams.stream(waiting).mapToLong(app -> app.get("containers").asLong()).sum());
      assertEquals((long) expected.get("OldestPendingRequestAgeMs"),
          waiting.at("/0/waitingMs").asLong());
      assertEquals((long) expected.get("AggregateContainersPreempted"),
          web.json(Web.USAGE + "/preemptions?queue=" + queue).get("preemptions").size());
      long mbMs = history.model().history().entrySet().stream()
          .filter(leaf -> leaf.getKey().startsWith(queue)).mapToLong(Map.Entry::getValue).sum();
      assertEquals(mbMs / 1000.0, web.json(Web.USAGE + "?groupBy=none&queue=" + queue)
          .at("/rows/0/memoryMBSecondsAllocated").asLong(), 0.5);
    }
  }

  private void awaitStore() throws Exception {
    Await.until("the store to open", () -> Answer.of(UsageHooks.of(history.cluster().context())
        .state().history(), Query.since(0, 1)).report().problems().isEmpty());
  }

  private Map<String, Long> storedAllocation() {
    History store = UsageHooks.of(history.cluster().context()).state().history();
    Map<String, Long> byLeaf = new TreeMap<>();
    Answer.of(store, Query.since(ClusterRule.START, store.now())).rows()
        .forEach(row -> byLeaf.put(row.key().queue(), Answer.memoryMs(row)));
    byLeaf.values().removeIf(sum -> sum == 0);
    return byLeaf;
  }

  @Test
  public void everyFigureIsWhatTheModelSays() throws Exception {
    // A web server takes seconds to start.
    boolean web = seed % 10 < 2;
    history = new RandomHistory(
        rule, seed % 2 == 0 ? SchedulerKind.CAPACITY : SchedulerKind.FAIR, web, seed);
    for (int step = 1; step <= STEPS; step++) {
      history.step();
      if (step % 4 == 0) {
        assertBeans();
      }
    }
    assertPage();
    if (web) {
      assertRest();
    }
    history.endAll();
    assertBeans();

    List<Bean> beans = new ArrayList<>();
    RandomHistory.LEAVES.forEach(leaf -> Stream.of("", "red").forEach(partition ->
        IntStream.range(0, 3)
        .forEach(user -> beans.addAll(Bean.allAbove(leaf, "user" + user, partition)))));
    for (Bean bean : beans.stream().distinct().filter(Bean::exists).toList()) {
      Map<String, Long> gauges = bean.getOrZero(Set.of("AllocatedMB", "AllocatedContainers",
          "PendingMB", "PendingContainers", "ReservedMB", "AppsRunning", "AppsPending",
          "ActiveApplications", "ActiveUsers", "running_0"));
      gauges.values().removeIf(value -> value == 0);
      assertEquals(bean.name() + " after " + history, Map.of(), gauges);
    }

    Map<String, Long> expected = new TreeMap<>(history.model().history());
    expected.values().removeIf(sum -> sum == 0);
    awaitStore();
    assertEquals("history after " + history, expected, storedAllocation());
  }
}
