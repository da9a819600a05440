/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.Loopback;

/** Headless Chromium, driven over WebDriver. */
final class Browser extends TemporaryFolder {
  private final ObjectMapper json = new ObjectMapper();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private Process driver;
  private String session;

  @Override
  protected void before() throws Throwable {
    super.before();
    int port = Loopback.freePort();
    driver = Command.prepare("chromedriver", "--port=" + port).redirectOutput(newFile()).start();
    List<String> options = new ArrayList<>(List.of("--headless", "--disable-gpu", "--no-first-run",
        "--disable-background-networking", "--user-data-dir=" + newFolder()));
    if (System.getProperty("user.name").equals("root")) {
      options.add("--no-sandbox");
    }
    session = "http://" + Loopback.HOST + ":" + port + "/session";
    Await.until("chromedriver", () -> {
      try {
        session += "/" + post("", Map.of("capabilities", Map.of("alwaysMatch",
            Map.of("goog:chromeOptions", Map.of("args", options))))).get("sessionId").asText();
        return true;
      } catch (ConnectException notYet) {
        return false;
      }
    });
  }

  @Override
  protected void after() {
    driver.descendants().forEach(ProcessHandle::destroyForcibly);
    driver.destroyForcibly().onExit().join();
    super.after();
  }

  void open(URI page) throws Exception {
    post("/url", Map.of("url", page.toString()));
  }

  JsonNode evaluate(String expression) throws Exception {
    return post("/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
  }

  /** The text of each element that the CSS selector finds. */
  List<String> texts(String selector) throws Exception {
    return List.of(json.treeToValue(evaluate("[...document.querySelectorAll("
        + json.writeValueAsString(selector) + ")].map(node => node.textContent)"), String[].class));
  }

  void click(String xpath) throws Exception {
    String id =
        post("/element", Map.of("using", "xpath", "value", xpath)).elements().next().asText();
    post("/element/" + id + "/click", Map.of());
  }

  private JsonNode post(String path, Object body) throws IOException, InterruptedException {
    HttpResponse<String> response = http.send(HttpRequest.newBuilder(URI.create(session + path))
        .POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(body))).build(),
        HttpResponse.BodyHandlers.ofString());
    assertEquals(response.body(), 200, response.statusCode());
    return json.readTree(response.body()).get("value");
  }
}
