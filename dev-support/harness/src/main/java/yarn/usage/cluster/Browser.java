/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

/** Headless Chromium, driven over WebDriver. */
public final class Browser implements AutoCloseable {
  private final ObjectMapper json = new ObjectMapper();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process driver;
  private String session;

  /** Start it only where there is no network but loopback: Chromium calls home. */
  public Browser(Path directory) throws Exception {
    int port = Loopback.freePort();
    driver = new ProcessBuilder("chromedriver", "--port=" + port).redirectErrorStream(true)
        .redirectOutput(directory.resolve("chromedriver.log").toFile()).start();
    List<String> options = new ArrayList<>(List.of("--headless", "--disable-gpu", "--no-first-run",
        "--disable-background-networking", "--user-data-dir=" + directory.resolve("profile")));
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
  public void close() {
    driver.descendants().forEach(ProcessHandle::destroyForcibly);
    driver.destroyForcibly().onExit().join();
  }

  public void open(URI page) throws Exception {
    post("/url", Map.of("url", page.toString()));
  }

  public JsonNode evaluate(String expression) throws Exception {
    return post("/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
  }

  /** The text of each element that the CSS selector finds. */
  public List<String> texts(String selector) throws Exception {
    return List.of(json.treeToValue(evaluate("[...document.querySelectorAll("
        + json.writeValueAsString(selector) + ")].map(node => node.textContent)"), String[].class));
  }

  public void click(String xpath) throws Exception {
    String id =
        post("/element", Map.of("using", "xpath", "value", xpath)).elements().next().asText();
    post("/element/" + id + "/click", Map.of());
  }

  private JsonNode post(String path, Object body) throws IOException, InterruptedException {
    HttpResponse<String> response = http.send(HttpRequest.newBuilder(URI.create(session + path))
        .POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(body))).build(),
        HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(response.body());
    }
    return json.readTree(response.body()).get("value");
  }
}
