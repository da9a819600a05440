/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import yarn.usage.sim.SimCluster;

/** Calls the ResourceManager's web server, and follows no redirect. */
public record Web(SimCluster cluster) {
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

  public void assertRefused(int status, String saying, String path) throws Exception {
    HttpResponse<String> response = get(path);
    assertEquals(response.body(), status, response.statusCode());
    String error = new ObjectMapper().readTree(response.body()).get("error").asText();
    assertTrue(error, error.contains(saying));
  }
}
