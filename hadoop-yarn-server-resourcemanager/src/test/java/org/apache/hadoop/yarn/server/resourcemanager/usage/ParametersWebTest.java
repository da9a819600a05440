/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ADHOC;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Web.USAGE;
import static org.junit.Assert.assertEquals;
import static yarn.usage.sim.SimApp.request;

import java.time.Duration;
import java.util.List;

import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** What people type into a query: one meaning works, and none or two get 400 with the cause. */
public class ParametersWebTest {
  private static final String SECONDS = "vcoreSecondsAllocated";
  private static final String REPORT = "1,2s,,a,rs,z,0,10,,";
  private static final List<String> LISTS_OF_USERS =
      List.of("/waiting", "/preemptions", "/applications", "/containers");

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private ClusterSettings settings = ClusterRule.settings(SchedulerKind.CAPACITY);
  private SimCluster cluster;
  private SimNode node;
  private Web web;

  private void start() throws Exception {
    cluster = rule.start(settings.set(SimCluster.WEB, true));
    node = cluster.addNode(gb(8));
    node.reportUsage(REPORT);
    web = new Web(cluster);
    Await.until("the store", () -> web.get(USAGE).body().contains("\"problems\":[]"));
  }

  /** Of two containers one runs for a second, and then all is on every list. */
  private SimApp work(String queue, String user, String partition) throws Exception {
    ResourceRequest wanted = request(2, gb(1));
    wanted.setNodeLabelExpression(partition);
    SimApp app = cluster.submit(queue, user);
    cluster.preempt(app.run(wanted).get(0));
    // It names no node, and takes no other.
    wanted = request(1, gb(1));
    wanted.setRelaxLocality(false);
    wanted.setNodeLabelExpression(partition);
    app.ask(wanted);
    return app;
  }

  private void passASecond() throws Exception {
    rule.advance(1000);
    cluster.heartbeat();
  }

  private List<String> users(String call) throws Exception {
    return web.json(USAGE + call).findValuesAsText("user").stream().distinct().sorted().toList();
  }

  private void assertEverywhere(String query, String... expected) throws Exception {
    assertEquals(query, List.of(expected), users("?groupBy=user&" + query));
    for (String list : LISTS_OF_USERS) {
      assertEquals(list + "?" + query, List.of(expected), users(list + "?" + query));
    }
  }

  private void assertRefused(String query, String cause) throws Exception {
    web.assertRefused(400, cause, USAGE + query);
  }

  @Test
  public void everyCallRefusesANameThatItDoesNotTakeAndListsThoseItDoes() throws Exception {
    settings.set("hadoop.proxyuser.ann.hosts", "*").set("hadoop.proxyuser.ann.users", "*");
    start();
    for (String call : List.of("", "/waiting", "/preemptions", "/applications", "/containers",
        "/nodes", "/metrics")) {
      assertRefused(call + "?team=a", "team is not a parameter of this call, which takes ");
      assertEquals(call, 200, web.get(USAGE + call
          + "?user.name=ann&doAs=bob&DOAS=bob&op=x&next.refresh.interval=1&_=17&&")
          .statusCode());
    }
    assertRefused("?limit=5", "takes from, to, step, groupBy, queue, user, partition, depth,");
    assertRefused("?application=application_1_0001", "history is not kept by application");
    assertRefused("/nodes?queue=prod", "queue is not a parameter");
    assertRefused("/waiting?cause=unknown", "cause is not a parameter");
    assertRefused("/waiting?start=-1d", "start is not a parameter");
    assertRefused("/waiting?format=csv", "format is \"csv\", but must be json");
    assertRefused("/applications?partition=default", "partition is not a parameter");
    assertRefused("/metrics?queue=prod", "which takes users");
    assertRefused("?partial=maybe", "partial is \"maybe\", but must be true or false");
    assertRefused("?from=-1d&start=-2d", "from is given 2 times");
    // A shell's unset variable, and what a standby's redirect makes of "queue;user".
    assertRefused("?queue=", "queue is empty");
    assertRefused("/waiting?user=,", "user is empty");
    assertRefused("/containers?container=", "container is empty");
    assertRefused("?groupBy=queue&user", "user has no value");
    assertRefused("?groupBy=none,user", "groupBy is \"none\"");
    assertRefused("?user=a*", "user is \"a*\"");
  }

  @Test
  public void namesMayBeSpelledInManyWays() throws Exception {
    start();
    SimApp app = work(ETL, USER, "");
    work(PROD, "bob", "");
    rule.advance(3 * 3_600_000);
    for (String grouping : List.of("group_by=user", "groupby=users", "Group-By=user&partial",
        "groupBy=user&partial=false")) {
      assertEquals(grouping, List.of("ann 3600", "bob 3600"),
          web.history(grouping + "&start=-2h&end=-1h", SECONDS));
    }
    assertEquals(List.of(ETL + " ann 10800"),
        web.history("groupBy=queue&groupBy=user&users=ann", SECONDS));
    assertEquals(List.of(USER), users("/waiting?format=JSON&app_id=" + app.id()));
    assertEquals(List.of(USER), users("/waiting?application=application_1_0001," + app.id()));
    assertEquals(List.of(USER, "bob"), users("/preemptions?cause=fair-share,unknown"));
    assertEquals(1, new Page(web.get(USAGE + "/metrics?users").body())
        .sum("user_preempted_containers_total", "user=bob"), 0);
  }

  @Test
  public void queuesAndUsersAreNamedAsInYarnAndSeveralAtOnce() throws Exception {
    settings.setLeaves(List.of(ETL, ADHOC, PROD, "root.lab.adhoc"));
    start();
    work(ETL, USER, "");
    work(ADHOC, "bob", "");
    work(PROD, "cy,jr", "");
    passASecond();
    for (String etl : List.of("etl", "ETL", "batch.etl", "Root.batch.etl", "ROOT.BATCH.ETL",
        "root.batch.etl.", "etl,root.lab")) {
      assertEverywhere("queue=" + etl, USER);
    }
    for (String both : List.of("queue=root.batch.*", "queue=etl,+batch.adhoc", "queue=batch,etl",
        "queue=etl&queue=root.batch.adhoc", "user=ann,bob", "user=ann&user=bob")) {
      assertEverywhere(both, USER, "bob");
    }
    assertEverywhere("queue=root.batch.etl,root.prod", USER, "cy,jr");
    assertEverywhere("user=cy,jr&queue=root", "cy,jr");
    assertEquals(List.of("2"), web.history("groupBy=none&queue=batch,etl", SECONDS));

    assertRefused("?queue=adhoc", "may mean root.batch.adhoc or root.lab.adhoc");
    for (String list : LISTS_OF_USERS) {
      assertRefused(list + "?queue=adhoc", "may mean root.batch.adhoc or root.lab.adhoc");
      assertRefused(list + "?queue=etl,root.bat", "queue is \"root.bat\", but there is no such");
    }
    assertRefused("/waiting?queue=root.Prod", "there is root.prod");
    assertRefused("/preemptions?beneficiary=nobody", "beneficiary is \"nobody\"");
    assertEquals(List.of(), users("/preemptions?beneficiary=other"));
  }

  @Test
  public void deletedQueueIsAskedForByItsPath() throws Exception {
    settings = ClusterRule.settings(SchedulerKind.FAIR)
        .set(UsageSettings.KEEP_DELETED_QUEUES, "1s");
    start();
    SimApp app = work("root.brief", USER, "");
    assertEquals("it is known at once", List.of(USER), users("/waiting?queue=brief"));
    passASecond();
    app.kill();
    cluster.removeEmptyDynamicQueues();
    Await.until("the bean to go", () -> {
      rule.advance(1000);
      return !Bean.queue("root.brief").exists();
    });
    assertEquals(List.of("root.brief 1"), web.history("queue=root.brief", SECONDS));
    assertEquals(List.of(USER), users("/preemptions?queue=root.brief"));
  }

  @Test
  public void fifosOneQueueHasNoRootAboveIt() throws Exception {
    settings = ClusterRule.settings(SchedulerKind.FIFO);
    start();
    cluster.submit("default", USER).run(request(1, gb(1)));
    passASecond();
    for (String queue : List.of("default", "root")) {
      assertEquals(queue, List.of("ann 1"), web.history("groupBy=user&queue=" + queue, SECONDS));
    }
  }

  @Test
  public void partitionsAndNodes() throws Exception {
    settings.withPartition("gpu");
    start();
    SimNode labelled = cluster.addNode(gb(8));
    labelled.reportUsage(REPORT);
    Scenes.label(cluster, labelled, "gpu");
    work(ETL, USER, "gpu");
    work(PROD, "bob", "");
    passASecond();
    for (String call : List.of("?groupBy=user&", "/waiting?", "/preemptions?", "/containers?")) {
      assertEquals(call, List.of(USER), users(call + "partition=GPU"));
      assertEquals(call, List.of(USER, "bob"), users(call + "partition=gpu,default"));
      for (String unlabelled : List.of("", "default", "%3CDEFAULT_PARTITION%3E")) {
        assertEquals(call + unlabelled, List.of("bob"), users(call + "partition=" + unlabelled));
      }
    }
    assertEquals(List.of(labelled.id().toString()),
        web.json(USAGE + "/nodes?partition=gpu").findValuesAsText("node"));
    assertEquals(List.of("bob"), users("/containers?node=" + node.id()));
    assertEquals(2, web.json(USAGE + "/nodes?node=" + node.id() + "," + labelled.id())
        .get("nodes").size());
    for (String list : List.of("/waiting", "/preemptions", "/containers", "/nodes")) {
      assertRefused(list + "?partition=ssd", "partition is \"ssd\", but there is no such");
    }
    assertRefused("/nodes?node=127", "node is \"127\", but there is no such");
    assertRefused("/containers?node=elsewhere", "node is \"elsewhere\", but there is no such");
  }

  @Test
  public void timesAndStepsFollowTheCalendar() throws Exception {
    settings.set(HistorySettings.TIME_ZONE, "Europe/Paris");
    start();
    rule.advance(Duration.ofHours(12).toMillis());
    // It is now 13:00 in Paris on Tuesday, 1 December 2026.
    long midnight = ClusterRule.START - 3_600_000;
    for (String eight : List.of("2026-12-01T08:00%2B0100", "2026-12-01T08:00:00+0100",
        "2026-12-01T02:00-05", "2026-12-01+08:00:00+%2B0100", "2026-12-01+07:00+UTC",
        "2026-12-01T07:00Z%5BEurope/London%5D", "-300m", "now-5H")) {
      assertEquals(eight, midnight + 8 * 3_600_000,
          web.json(USAGE + "?from=" + eight).get("from").asLong());
    }
    assertEquals(midnight, web.json(USAGE + "?from=20261201").get("from").asLong());
    assertRefused("?from=-1mo&to=-1y",
        "from is 2026-11-01T12:00:00Z, but must be before to, which is 2025-12-01T12:00:00Z");
    assertRefused("?from=now-3+Months&to=-2years", "from is 2026-09-01T11:00:00Z,");
    for (List<String> same : List.of(List.of("hourly", "1h"), List.of("Daily", "1d"),
        List.of("weekly", "7d"))) {
      assertEquals(web.json(USAGE + "?from=-9d&step=" + same.get(1)).findValuesAsText("from"),
          web.json(USAGE + "?from=-9d&step=" + same.get(0)).findValuesAsText("from"));
    }

    assertRefused("?from=-3M", "M may mean minutes or months");
    assertRefused("?to=now-3M", "M may mean minutes or months");
    assertRefused("?step=5M", "M may mean minutes or months");
    assertRefused("?from=2026-10-25T02:30", "Europe/Paris has that time twice");
    assertRefused("?from=2026-03-29T02:30", "Europe/Paris skips that time");
  }
}
