/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.server.resourcemanager.usage.export.PrometheusPage;
import yarn.usage.sim.SimCluster;

/** A Prometheus page, parsed by code that shares nothing with the writer. */
public record Page(String text) {
  private static final Pattern SAMPLE = Pattern.compile("(\\w+)(?:\\{(.*)})? (\\S+)");
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]|\\\\.)*)\"");

  /** Without the seconds that a web server takes to start. */
  public static Page of(SimCluster cluster) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PrometheusPage.ofQueues(UsageHooks.of(cluster.context()).state()).writeTo(out);
    return new Page(out.toString(StandardCharsets.UTF_8));
  }

  /** It does not wait for the next listing of the queues. */
  public static Page withUsersAfterListing(SimCluster cluster) throws IOException {
    UsageState state = UsageHooks.of(cluster.context()).state();
    state.queues().refresh(cluster.context());
    PrometheusPage page = PrometheusPage.ofQueues(state);
    page.addUsers();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    page.writeTo(out);
    return new Page(out.toString(StandardCharsets.UTF_8));
  }

  /** The values of the series that have all these labels, each given as "name=value". */
  public List<Double> values(String name, String... labels) {
    List<Double> values = new ArrayList<>();
    for (String line : text.split("\n")) {
      Matcher sample = SAMPLE.matcher(line);
      if (sample.matches() && (sample.group(1).equals(name)
          || sample.group(1).equals("yarn_queue_" + name))) {
        Set<String> has = LABEL.matcher(Objects.toString(sample.group(2), "")).results()
            .map(label -> label.group(1) + "=" + label.group(2).translateEscapes())
            .collect(Collectors.toSet());
        if (has.containsAll(List.of(labels))) {
          values.add(Double.parseDouble(sample.group(3)));
        }
      }
    }
    return values;
  }

  public double sum(String name, String... labels) {
    return values(name, labels).stream().mapToDouble(Double::doubleValue).sum();
  }

  public void assertSum(double expected, String name, String... labels) {
    assertFalse("no " + name + List.of(labels) + " in:\n" + text, values(name, labels).isEmpty());
    assertEquals(name + List.of(labels), expected, sum(name, labels), 0.002);
  }
}
