/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

import org.apache.commons.io.IOUtils;
import org.apache.hadoop.yarn.api.records.Resource;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.Browser;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** The page's advice in a real browser, also when the ResourceManager is busy. */
public class PageAdviceIT {
  private static final List<String> ADVICE = List.of("root.idle", "Unused guarantee",
      "Held at most 0 of 32 GB, 0 of 4 vcores, 0 of 2 gpu guaranteed.");
  /** Runs the page's script again, and refuses each URL the first so many times. */
  private static final String RELOAD = """
      (() => {
        window.realFetch ||= fetch;
        window.asked = [];
        window.fetch = url => asked.push(url) && asked.filter(old => old === url).length <= %d
          ? new Response('{"error": "Busy."}', {status: 503, headers: {'Retry-After': '0'}})
          : realFetch(url);
        document.getElementById('usage').removeAttribute('data-loaded');
        document.getElementById('tune').replaceChildren();
        eval(document.querySelector('#usage script').textContent);
      })()""";

  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();
  private Browser browser;
  private SimCluster cluster;

  @Before
  public void openThePageOfAQueueThatHoldsAllVcores() throws Exception {
    AtomicLong now = new AtomicLong(Instant.parse("2026-12-01T00:00:00Z").toEpochMilli());
    browser = new Browser(folder.newFolder().toPath());
    cluster = new SimCluster(new ClusterSettings(SchedulerKind.CAPACITY,
        List.of("root.cpu", "root.idle")).withCustomResources("gpu").set(SimCluster.WEB, true),
        folder.getRoot().toPath(), now::get);
    cluster.addNode(Resource.newInstance(64 * 1024, 8, Map.of("gpu", 4L)));
    URI metrics = cluster.web("/ws/v1/cluster/usage/metrics");
    Await.until("the guarantees", () -> IOUtils.toString(metrics, StandardCharsets.UTF_8).lines()
        .anyMatch(line -> line.matches(".*guaranteed_memory.*root.idle.* [1-9].*")));
    SimApp app = cluster.submit("root.cpu", "ann");
    app.run(SimApp.request(2, Resource.newInstance(1024, 4)));
    app.ask(SimApp.request(1, Resource.newInstance(1024, 4)));
    now.addAndGet(30_000);
    browser.open(cluster.web("/cluster/usage"));
    awaitPage();
  }

  @After
  public void close() {
    browser.close();
    cluster.close();
  }

  private void awaitPage() throws Exception {
    Await.until("the page", () -> browser.texts("#usage[data-loaded]").size() == 1);
  }

  @Test
  public void queueThatHoldsAllVcoresIsNeitherStarvedNorUnused() throws Exception {
    assertEquals(ADVICE, browser.texts("#tune td"));
  }

  @Test
  public void pageTakesPartialAnswersAndTriesABusyServerOnceMore() throws Exception {
    browser.evaluate(RELOAD.formatted(1));
    awaitPage();
    assertEquals(List.of(), browser.texts("#notices p"));
    assertEquals(ADVICE, browser.texts("#tune td"));
    assertEquals("[true]", browser.evaluate("[...new Set(asked.filter(url => "
        + "url.includes('/usage?')).map(url => url.includes('partial=true')))]").toString());
    assertFalse(browser.evaluate("document.getElementById('csv').href").asText()
        .contains("partial"));

    browser.evaluate(RELOAD.formatted(Integer.MAX_VALUE));
    awaitPage();
    assertEquals(List.of("Busy."), browser.texts("#notices p"));
    assertEquals(2, browser.evaluate("asked.filter(url => url.includes('/waiting')).length")
        .asInt());
  }
}
