/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static yarn.usage.sim.SimApp.request;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Prices;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.apache.hadoop.yarn.util.resource.Resources;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimCluster;

/** History's parameters, formats, prices, ACLs and faults, through the real web server. */
public class HistoryWebTest {
  private static final long HOUR = 3_600_000;
  private static final String CAPACITY = "yarn.scheduler.capacity.";
  private static final String SECONDS = "vcoreSecondsAllocated";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final ClusterSettings settings =
      ClusterRule.settings(SchedulerKind.CAPACITY).set(SimCluster.WEB, true);
  private SimCluster cluster;
  private Web web;

  private void start() throws Exception {
    cluster = rule.start(settings);
    cluster.addNode(Resources.multiply(size(), 8));
    web = new Web(cluster);
  }

  private static Resource size() {
    Resource size = gb(1);
    if (size.getResources().length > 2) {
      size.setResourceValue(2, 2);
    }
    return size;
  }

  private Container run(String queue, String user) throws Exception {
    return cluster.submit(queue, user).run(request(1, size())).get(0);
  }

  private List<Path> files(String folder) throws IOException {
    Path top = rule.getRoot().toPath().resolve("history/default").resolve(folder);
    try (Stream<Path> all = Files.exists(top) ? Files.walk(top) : Stream.empty()) {
      return all.filter(Files::isRegularFile).toList();
    } catch (UncheckedIOException changedMeanwhile) {
      return List.of();
    }
  }

  @Test
  public void timesAsPeopleTypeThemInTheBillingZone() throws Exception {
    settings.set(HistorySettings.TIME_ZONE, "asia/kolkata");
    start();
    run(ETL, USER);
    rule.advance(30 * HOUR);
    // The first local day began at 18:30 UTC, five and a half hours before the cluster.
    Map<String, Double> hours = Map.of("from=2026-12", 30.0, "from=2026-12-01&to=2026-12-01", 18.5,
        "from=2026/12/1&to=2026-12-02", 18.5, "from=2026-12-02t00:00", 11.5,
        "from=2026-12-02+01:00:00", 10.5, "from=2026-12-02T00:00Z", 6.0,
        "from=2026-12-02T01:00+01:00&to=NOW", 6.0, "from=" + (ClusterRule.START + HOUR), 29.0,
        "from=-2+Hours", 2.0, "", 24.0);
    for (Map.Entry<String, Double> range : hours.entrySet()) {
      assertEquals(range.getKey(), List.of("ann " + Math.round(range.getValue() * 3600)),
          web.history("groupBy=User&" + range.getKey(), "vcoreSecondsAllocated"));
    }
    assertEquals(List.of("ann 66600", "ann 41400"),
        web.history("groupBy=user&from=2026&step=day", "vcoreSecondsAllocated"));

    Map<String, String> refusals = Map.of(
        "from=yesterday", "from is \"yesterday\", but must be a month (2026-12)",
        "from=1796083200", "from is \"1796083200\"", "to=2026-02-30", "to is \"2026-02-30\"",
        "from=-1h&to=-2h", "must be before to", "from=2030", "must be before now",
        "step=7m", "a multiple of 5m", "from=2026&step=5m", "at most 2500 steps",
        "groupBy=queue,team", "groupBy is \"team\", but must be one of queue, user,",
        "format=xml", "one of json, csv", "depth=-1", "depth is \"-1\"");
    for (Map.Entry<String, String> refusal : refusals.entrySet()) {
      web.assertRefused(400, refusal.getValue(), Web.USAGE + "?" + refusal.getKey());
    }
  }

  @Test
  public void csvHasPricesAndKeepsNamesAsText() throws Exception {
    settings.withCustomResources("gpu").set(Prices.MEMORY, " 0.5").set(Prices.VCORE, "2")
        .set(Prices.PREFIX + "gpu-hour", "10");
    start();
    Container lost = run(ETL, "=1+1");
    run(ETL, "a,\"b\"");
    rule.advance(HOUR);
    cluster.preempt(lost);
    rule.advance(HOUR);
    queue("root").assertHas("AggregateAllocatedSeconds.gpu", 2 * 3 * 3600);
    assertEquals(List.of("root.batch.etl 4 0"), web.history("queue=etl", "peakResources.gpu",
        "resourceSecondsPending.gpu"));
    List<String> lines = web.get(Web.USAGE + "?groupBy=user&format=CSV").body().lines().toList();
    assertTrue(lines.get(0), lines.get(0).startsWith("user,memoryMBSecondsAllocated,"
        + "vcoreSecondsAllocated,resourceSecondsAllocated.gpu,cost,costOfLostWork,"));
    assertTrue(lines.get(1),
        lines.get(1).startsWith("'=1+1,3686400,3600,7200,22.500000,22.500000,"));
    assertTrue(lines.get(2),
        lines.get(2).startsWith("\"a,\"\"b\"\"\",7372800,7200,14400,45.000000,0.000000,"));
  }

  @Test
  public void withAclsOthersSeeTheirOwnRowsAndTheirQueuesTotals() throws Exception {
    settings.set(YarnConfiguration.YARN_ACL_ENABLE, true)
        .set(YarnConfiguration.YARN_ADMIN_ACL, "admin")
        .set(CAPACITY + "root.acl_administer_queue", " ")
        .set(CAPACITY + "root.acl_submit_applications", " ")
        .set(CAPACITY + ETL + ".acl_submit_applications", "ann,cy")
        .set(CAPACITY + PROD + ".acl_submit_applications", "bob");
    start();
    run(ETL, USER);
    run(ETL, "cy");
    run(PROD, "bob");
    rule.advance(1000);
    assertEquals(List.of("root.batch.etl 2"), web.history("user.name=ann", SECONDS));
    assertEquals(List.of("ann 1"), web.history("user.name=ann&groupBy=user", SECONDS));
    assertEquals(List.of(), web.history("user.name=ann&user=cy", SECONDS));
    assertEquals(List.of(), web.history("user.name=stranger", SECONDS));
    assertEquals(List.of("ann 1", "bob 1", "cy 1"),
        web.history("user.name=admin&groupBy=user", SECONDS));
  }

  @Test
  public void anyoneMaySubmitToPersonalQueuesButSeesOnlyThoseTheyUsed() throws Exception {
    settings.set(YarnConfiguration.YARN_ACL_ENABLE, true)
        .set(YarnConfiguration.YARN_ADMIN_ACL, "admin")
        .set(CAPACITY + "root.acl_administer_queue", " ")
        .set(CAPACITY + "root.batch.acl_administer_queue", "lead")
        .set(CAPACITY + "root.acl_submit_applications", "*");
    start();
    Container early = run(ETL, USER);
    run(ETL, "cy");
    run(PROD, "bob");
    rule.advance(1000);
    cluster.preempt(early);
    assertEquals(List.of("root.batch.etl 2"), web.history("user.name=ann", SECONDS));
    assertEquals(List.of("root.batch.etl 2"), web.history("user.name=lead", SECONDS));
    assertEquals(List.of(), web.history("user.name=stranger", SECONDS));
    assertEquals(List.of("root 1"), web.history("user.name=bob&depth=0", SECONDS));
    run(PROD, "stranger");
    rule.advance(2 * HOUR);
    assertEquals(List.of("root.prod 14401"), web.history("user.name=stranger", SECONDS));
    assertEquals("use at any time counts", 1,
        web.history("user.name=ann&from=-1h", SECONDS).size());
  }

  @Test
  public void raisedPriceLeavesOldBillsAloneAndTheFirstPriceReachesBack() throws Exception {
    start();
    Container container = run(ETL, USER);
    rule.advance(HOUR);
    assertFalse(web.json(Web.USAGE).at("/rows/0").has("cost"));
    for (String price : List.of("2", "5")) {
      cluster.close();
      settings.set(Prices.VCORE, price);
      start();
      container = run(ETL, USER);
      rule.advance(HOUR / 2);
    }
    cluster.preempt(container);
    rule.advance(1);
    assertEquals(List.of("ann 5.5 2.5"), web.history("groupBy=user", "cost", "costOfLostWork"));
    rule.advance(26 * HOUR);
    Await.until("the roll-up", () -> !files("resolution=day").isEmpty());
    assertEquals(List.of("ann 5.5"), web.history("groupBy=user&from=2026-12", "cost"));
  }

  @Test
  public void csvSaysWhichPeriodItCoversAndHowMuchWasRecorded() throws Exception {
    start();
    run(ETL, USER);
    rule.advance(HOUR);
    String csv = Web.USAGE + "?format=csv&groupBy=user&from=2026-11-30T21:00";
    List<String> lines = web.get(csv + "&step=2h").body().lines().toList();
    assertTrue(lines.get(0),
        lines.get(0).endsWith(",stepRecordedShare,periodFrom,periodTo,periodRecordedShare"));
    assertTrue(lines.get(1),
        lines.get(1).matches(".*,1.000000,2026-11-30T21:00:00Z,2026-12-01T01:00:00.*Z,0.250000"));
    assertTrue("nothing recorded is not nothing used", web.get(csv + "&to=2026-11-30T23:00").body()
        .endsWith(",,2026-11-30T21:00:00Z,2026-11-30T23:00:00Z,0.000000\r\n"));
  }

  @Test
  public void answerWithoutTheStoredRowsIsRefusedUnlessPartial() throws Exception {
    start();
    run(ETL, USER);
    rule.advance(60_000);
    Await.until("the flush", () -> files("_incoming").size() == 1
        && Bean.health().get("HistoryRowsWaiting") == 0);
    Path history = rule.getRoot().toPath().resolve("history");
    Files.move(history, history.resolveSibling("unmounted"));
    Files.writeString(history, "not a folder");
    rule.advance(1000);
    web.assertRefused(503, "partial=true", Web.USAGE + "?format=csv");
    assertEquals("5", web.get(Web.USAGE).headers().firstValue("Retry-After").orElseThrow());
    assertEquals(List.of("ann 1"), web.history("groupBy=user&partial=true", SECONDS));
    assertTrue(web.json(Web.USAGE + "?partial=true").at("/problems/0").asText()
        .startsWith("History cannot be read from"));
  }

  @Test
  public void nameThatNobodyKnowsIsRefusedAndADeletedQueueIsNot() throws Exception {
    start();
    run(PROD, USER);
    rule.advance(1000);
    cluster.close();
    settings.setLeaves(List.of(ETL));
    start();
    assertEquals(List.of("root.prod 1"), web.history("queue=root.prod", SECONDS));
    assertEquals(List.of(), web.history("queue=root.prod&from=2025&to=2025", SECONDS));
    web.assertRefused(400, "root.prdo", Web.USAGE + "?queue=root.prdo");
    web.assertRefused(400, "gpu", Web.USAGE + "?partition=gpu");
  }

  @Test
  public void whileTheStoreIsDownRowsWaitAndEveryoneIsTold() throws Exception {
    Path obstacle = Files.writeString(rule.getRoot().toPath().resolve("history"), "not a folder");
    start();
    run(ETL, USER);
    rule.advance(120_000);
    Await.until("the metric", () -> Bean.health().get("HistoryStoreDown") == 1
        && Bean.health().get("HistoryRowsWaiting") > 0);
    assertTrue(web.json(Web.USAGE).at("/problems/0").asText()
        .matches("History cannot be written to file:.*/history/default: .+"));
    assertEquals(List.of("ann 120"), web.history("groupBy=user", "vcoreSecondsAllocated"));

    Files.delete(obstacle);
    Await.until("the rows to be stored", () -> Bean.health().get("HistoryRowsWaiting") == 0
        && Bean.health().get("HistoryStoreDown") == 0);
    assertEquals(List.of("ann 120"), web.history("groupBy=user", "vcoreSecondsAllocated"));
    assertEquals("rw-------",
        PosixFilePermissions.toString(Files.getPosixFilePermissions(files("_incoming").get(0))));
  }

  @Test
  public void failoversDuringAnOutageHandTheirRowsOnAndLeaveOneWriter() throws Exception {
    Path obstacle = Files.writeString(rule.getRoot().toPath().resolve("history"), "not a folder");
    settings.withFailover();
    start();
    run(ETL, USER);
    for (int i = 0; i < 3; i++) {
      rule.advance(10_000);
      cluster.becomeStandby();
      cluster.becomeActive();
    }
    Await.until("one writer", () -> Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("Queue usage history writer")).count() == 1);
    Files.delete(obstacle);
    Await.until("the rows to be stored", () -> files("_incoming").size() >= 3);
    assertEquals(List.of("ann 30"), web.history("groupBy=user", "vcoreSecondsAllocated"));
  }

  @Test
  public void damagedFileIsNamedAndKeptAndItsTimeIsAGap() throws Exception {
    start();
    run(ETL, USER);
    rule.advance(60_000);
    Await.until("a file", () -> files("_incoming").size() == 1);
    Path file = files("_incoming").get(0);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 20));
    rule.advance(2 * HOUR);
    Await.until("the roll-up", () -> !files("resolution=hour").isEmpty());

    web.assertRefused(503, file + " was left out", Web.USAGE + "?from=2026-12");
    assertEquals("other time is whole", List.of("ann 3600"),
        web.history("from=2026-12-01T00:30&to=2026-12-01T01:30&groupBy=user", SECONDS));
    JsonNode answer = web.json(Web.USAGE + "?from=2026-12&groupBy=user&partial=true");
    assertTrue(answer.at("/problems/0").asText().contains(file + " was left out: it is damaged"));
    assertEquals(ClusterRule.START + 60_000, answer.at("/gaps/0/to").asLong());
    assertEquals(7200, answer.at("/rows/0/vcoreSecondsAllocated").asLong());
    assertTrue(web.get(Web.USAGE + "?format=csv&partial=true").headers()
        .firstValue("X-Usage-Problem").orElseThrow().contains(file.toString()));
    assertTrue(web.get(Web.USAGE + "?format=csv&partial=true").headers()
        .firstValue("Content-Disposition").orElseThrow().endsWith("-with-gaps.csv"));
    assertTrue(Files.exists(file));
  }

  @Test
  public void oneSettingTurnsItOffAndTheBeansStillCount() throws Exception {
    settings.set(HistorySettings.ENABLED, "False");
    start();
    run(ETL, USER);
    rule.advance(HOUR);
    queue(ETL).assertHas("AggregateVcoreSecondsAllocated", 3600);
    web.assertRefused(404, "history.enabled is false", Web.USAGE);
    cluster.close();
    assertFalse(Files.exists(rule.getRoot().toPath().resolve("history")));
  }

  @Test
  public void badSettingsAreNamed() {
    Map.of(Prices.VCORE, "0,05", Prices.MEMORY, "$1", Prices.PREFIX + "gpu-hour", "1",
        HistorySettings.TIME_ZONE, "IST", HistorySettings.FINE_STEP, "7s",
        HistorySettings.FLUSH_INTERVAL, "5m", HistorySettings.KEEP_DAILY, "60d",
        HistorySettings.UMASK, "700").forEach((key, value) -> {
          Configuration conf = new Configuration(false);
          conf.set(key, value);
          ResourceUtils.resetResourceTypes(conf);
          String message =
              assertThrows(IllegalArgumentException.class, () -> new UsageSettings(conf))
              .getMessage();
          assertTrue(message, message.contains(key));
        });
  }
}
