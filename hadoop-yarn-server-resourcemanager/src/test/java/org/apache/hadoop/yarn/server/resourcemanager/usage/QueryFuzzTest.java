/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** Random queries, good and mangled, on the real web server. -Dseeds=N sends more of them. */
public class QueryFuzzTest {
  private static final List<String> CALLS = List.of("", "", "", "", "/waiting", "/preemptions",
      "/applications", "/containers", "/nodes", "/metrics");
  private static final List<String> TIMES = List.of("2026", "2026-12", "2026-12-01", "now", "-7d",
      "2026-12-01T00:30+01:00", "1796083200000", "1971-01-02", "9998-12-31", "-36500d",
      "2026-02-30", "-1mo", "-9999y", "-3M", "20261201", "2026-12-01 00:30:00 +0100");
  private static final Map<String, List<String>> VALUES = new TreeMap<>(Map.of("from", TIMES,
      "to", TIMES, "step", List.of("5m", "1h", "month", "366d", "0s", "999999999w", "daily"),
      "groupBy", List.of("queue,user", "none", "cause;beneficiary", "partition"),
      "queue", List.of("root", "batch", ClusterRule.ETL, "etl,Root.prod.", "root.batch.*"),
      "depth", List.of("0", "1", "100"),
      "format", List.of("csv", "json"), "limit", List.of("1", "1000"),
      "application", List.of("application_1_0001"),
      "container", List.of("container_e01_1_0001_01_000001")));
  private static final List<String> OTHER_NAMES =
      List.of("user", "users", "node", "cause", "beneficiary", "partition", "partial", "team");
  private static final List<String> NOISE =
      List.of("", "-", ".", "_", ":", ",", " ", "+", "%", "\"",
      "<", "\n", "\0", "0", "99999999999999999999", "\u0663", "\u0130", "\ud83d\ude00", "e", "T");

  @Rule
  public final ClusterRule rule = new ClusterRule();

  private static <T> T pick(Random random, Collection<T> choices) {
    return List.copyOf(choices).get(random.nextInt(choices.size()));
  }

  private static String mangle(Random random, String good) {
    StringBuilder text = new StringBuilder(good);
    for (int edits = random.nextInt(5) - 2; edits > 0; edits--) {
      int at = random.nextInt(text.length() + 1);
      text.replace(at, at + random.nextInt(3), pick(random, NOISE));
    }
    return text.toString();
  }

  @Test
  public void eachIsAnsweredOrRefusedByAParametersName() throws Exception {
    SimCluster cluster =
        rule.start(ClusterRule.settings(SchedulerKind.CAPACITY).set(SimCluster.WEB, true));
    cluster.addNode(ClusterRule.gb(8)).reportUsage("1,2s,,a,rs,z,0,10,,");
    cluster.preempt(cluster.submit(ClusterRule.ETL, ClusterRule.USER)
        .run(SimApp.request(2, ClusterRule.gb(1))).get(0));
    rule.advance(3_600_000);
    Set<Integer> statuses = new TreeSet<>();
    for (int seed = 0; seed < Integer.getInteger("seeds", 500); seed++) {
      Random random = new Random(seed * 7919L);
      List<String> names = new ArrayList<>();
      StringJoiner path = new StringJoiner("&", Web.USAGE + pick(random, CALLS) + "?", "");
      for (int count = 1 + random.nextInt(4); count > 0; count--) {
        String name = pick(random, random.nextInt(5) == 0 ? OTHER_NAMES : VALUES.keySet());
        String value = pick(random, VALUES.getOrDefault(name, VALUES.get("queue")));
        names.add(name);
        path.add(name + "=" + URLEncoder.encode(mangle(random, value), StandardCharsets.UTF_8));
      }
      HttpResponse<String> answer = new Web(cluster).get(path.toString());
      statuses.add(answer.statusCode());
      if (answer.statusCode() != 200) {
        assertEquals(path + ": " + answer.body(), 400, answer.statusCode());
        String error = new ObjectMapper().readTree(answer.body()).get("error").asText();
        assertTrue(path + ": " + error, names.stream()
            .anyMatch(name -> error.contains(name.equals("users") ? "user" : name)));
      }
    }
    assertEquals(Set.of(200, 400), statuses);
  }
}
