/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

import org.apache.commons.io.IOUtils;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Prices;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.apache.hadoop.yarn.server.usage.StatusAttribute;
import org.apache.hadoop.yarn.util.resource.Resources;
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
import yarn.usage.sim.SimNode;

/** The queue usage page in a real browser, which can reach nothing but loopback. */
public class PageIT {
  private static final String ODD_USER = "<img src=x onerror=alert(1)>";
  private static final long HOUR = 3_600_000;

  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();
  private final AtomicLong now =
      new AtomicLong(Instant.parse("2026-12-01T00:00:00Z").toEpochMilli());
  private Browser browser;

  @Before
  public void openBrowser() throws Exception {
    browser = new Browser(folder.newFolder().toPath());
  }

  @After
  public void closeBrowser() {
    browser.close();
  }

  private void awaitPage(String inUrl) throws Exception {
    Await.until("the page with " + inUrl, () -> browser.texts("#usage[data-loaded]").size() == 1
        && browser.evaluate("location.href").asText().contains(inUrl));
  }

  private void fill(SimCluster cluster) throws Exception {
    Resource size = Resource.newInstance(1024, 1);
    SimNode node = cluster.addNode(Resources.multiply(size, 6));
    URI metrics = cluster.web("/ws/v1/cluster/usage/metrics");
    Await.until("the guarantees", () -> IOUtils.toString(metrics, StandardCharsets.UTF_8).lines()
        .anyMatch(line -> line.matches(".*guaranteed_memory.*root.idle.* [1-9].*")));
    List<Container> held = cluster.submit("root.batch", ODD_USER).run(SimApp.request(6, size));
    SimApp starved = cluster.submit("root.prod", "bob");
    starved.ask(SimApp.request(2, size));
    now.addAndGet(HOUR);
    Await.until("the first hour's flush",
        () -> new File(folder.getRoot(), "history/default/_incoming").exists());
    cluster.preempt(held.get(0));
    Consumption quarter = Consumption.NONE.with(Figure.MEASURED_MS, HOUR)
        .with(Figure.PEAK_MEMORY_MB, 300).with(Figure.MEMORY_MB_MS, 256 * HOUR);
    node.reportThrough(status ->
        status.setContainersStatuses(status.getContainersStatuses().stream()
        .map(container -> StatusAttribute.USAGE.addTo(container, quarter)).toList()));
    cluster.heartbeat();
    now.addAndGet(HOUR);
  }

  @Test
  public void pageShowsTheScenarioKeepsNamesAsTextAndHoldsItsViewInTheUrl() throws Exception {
    try (SimCluster cluster = new SimCluster(new ClusterSettings(SchedulerKind.CAPACITY,
        List.of("root.batch", "root.idle", "root.prod")).set(SimCluster.WEB, true)
        .set(Prices.VCORE, 2), folder.getRoot().toPath(), now::get)) {
      fill(cluster);
      browser.open(cluster.web("/cluster"));
      browser.click("//div[@id='nav']//a[.='Queue usage']");
      awaitPage("/cluster/usage");
      assertEquals(List.of(), browser.texts("#notices p"));
      assertEquals(List.of("root.prod", "root.idle"), browser.texts("#tune td:first-child"));
      assertEquals(List.of("Starved", "Unused guarantee"), browser.texts("#tune td:nth-child(2)"));
      assertEquals(List.of("root.batch", "no queue known", "unknown", "1", "1"),
          browser.texts("#losses td"));
      assertEquals(List.of("simulated", "root.prod", "bob", "1", "2 h"),
          browser.texts("#waiting td"));
      assertEquals(
          "00:00\nDemand (held and asked for): 8 GB\nHeld: 6 GB\nUsed (where measured): none\n"
          + "Guaranteed: 6 GB",
          browser.texts("#usage-chart title").get(0));
      assertEquals(List.of("root.batch", "11", "1.5", "25%", "55%", "n/a", "n/a", "n/a", "n/a"),
          browser.texts("#efficiency tr:nth-child(2) td"));
      assertEquals(
          List.of("simulated", "root.batch", ODD_USER, "4.5", "25%", "100%", "1 GB", "300 MB",
          "1 GB"), browser.texts("#waste td"));

      browser.click("//select[@name='groupBy']/option[.='User']");
      awaitPage("groupBy=user");
      assertEquals(List.of(ODD_USER, "11", "11", "1", "0 s", "22.00", "2.00"),
          browser.texts("#chargeback tr:nth-child(2) td"));
      assertEquals(List.of(), browser.texts("#usage img"));
      browser.click("//div[@id='chargeback']//th[.='GB-hours']");
      browser.open(URI.create(browser.evaluate("location.href").asText()));
      awaitPage("sort=GB-hours");
      assertEquals(List.of("bob", ODD_USER), browser.texts("#chargeback td:first-child"));
      assertTrue(browser.evaluate("fetch(document.getElementById('csv').href).then(r => r.text())")
          .asText().contains("\nbob,3686400,3600,2.000000,"));
      assertEquals("[]", browser.evaluate("performance.getEntriesByType('resource')"
          + ".map(entry => entry.name).filter(url => !url.startsWith(location.origin))")
              .toString());

      browser.open(cluster.web("/cluster/usage?from=%3Cb%3Esoon"));
      awaitPage("soon");
      assertTrue(browser.texts("#notices .problem").get(0).startsWith("from is \"<b>soon\""));
    }
  }
}
