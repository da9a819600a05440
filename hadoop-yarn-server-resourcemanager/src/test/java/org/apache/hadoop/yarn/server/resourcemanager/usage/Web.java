/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import yarn.usage.sim.SimCluster;

/** Calls the ResourceManager's web server, and follows no redirect. */
public record Web(SimCluster cluster) {
  public static final String USAGE = "/ws/v1/cluster/usage";

  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public HttpResponse<String> get(String path) throws Exception {
    return CLIENT.send(
        HttpRequest.newBuilder(cluster.web(path)).timeout(Duration.ofSeconds(30)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  public JsonNode json(String path) throws Exception {
    HttpResponse<String> response = get(path);
    assertEquals(response.body(), 200, response.statusCode());
    return new ObjectMapper().readTree(response.body());
  }

  /** Each row of history as one line: what it is about, and then these columns. */
  public List<String> history(String query, String... columns) throws Exception {
    List<String> lines = new ArrayList<>();
    for (JsonNode row : json(USAGE + "?" + query).get("rows")) {
      lines.add(Stream.concat(Stream.of("queue", "user", "partition", "cause").filter(row::has),
          Stream.of(columns)).map(name -> row.get(name).asText()).collect(Collectors.joining(" ")));
    }
    return lines;
  }

  public void assertRefused(int status, String saying, String path) throws Exception {
    HttpResponse<String> response = get(path);
    assertEquals(response.body(), status, response.statusCode());
    String error = new ObjectMapper().readTree(response.body()).get("error").asText();
    assertTrue(error, error.contains(saying));
  }
}
