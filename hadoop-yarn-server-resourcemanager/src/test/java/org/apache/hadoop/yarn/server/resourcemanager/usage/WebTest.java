/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ADHOC;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static yarn.usage.sim.SimApp.request;

import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.util.resource.Resources;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** REST and the Prometheus page, through the ResourceManager's real web server. */
public class WebTest {
  private static final String USAGE = "/ws/v1/cluster/usage/";
  private static final String CAPACITY = "yarn.scheduler.capacity.";

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final ClusterSettings settings =
      ClusterRule.settings(SchedulerKind.CAPACITY).set(SimCluster.WEB, true);
  private SimCluster cluster;
  private Web web;

  private void start(ClusterSettings chosen) throws Exception {
    cluster = rule.start(chosen);
    cluster.addNode(gb(8));
    web = new Web(cluster);
  }

  /** Loses one container after two seconds, and then waits for three more. */
  private SimApp loseAndWait(String queue, String user) throws Exception {
    SimApp app = cluster.submit(queue, user);
    Container container = app.run(request(1, gb(1))).get(0);
    rule.advance(2000);
    cluster.preempt(container);
    app.ask(request(3, gb(2)));
    return app;
  }

  private List<String> users(String path) throws Exception {
    return web.json(USAGE + path).findValuesAsText("user");
  }

  @Test
  public void listsSayWhoWaitsAndWhatWasLost() throws Exception {
    start(settings.set(UsageSettings.RECENT_PREEMPTIONS, 2));
    loseAndWait(PROD, "gone").kill();
    SimApp first = cluster.submit(ETL, USER);
    Container lost = first.run(request(1, gb(2))).get(0);
    loseAndWait(PROD, "r&d <b>").kill();
    cluster.preempt(lost);
    first.ask(request(3, gb(2)));
    rule.advance(500);
    cluster.submit(ADHOC, "cy", submission -> { });
    rule.advance(250);

    JsonNode waiter = web.json(USAGE + "waiting").at("/applications/0");
    assertEquals(List.of(first.id().toString(), ETL, USER, "750", "3"),
        Stream.of("application", "queue", "user", "waitingMs", "containers")
            .map(field -> waiter.get(field).asText()).toList());
    assertEquals(2048, waiter.at("/requests/0/memoryMB").asInt());
    assertEquals(System.currentTimeMillis(), waiter.get("waitingSince").asDouble(), 60_000);
    assertTrue(web.json(USAGE + "waiting?user=cy").findValue("diagnostics").asText()
        .contains("waiting for resources to be assigned for AM"));
    assertEquals(List.of(USER, "cy"), users("waiting?queue=batch"));
    assertTrue(web.json(USAGE + "waiting?Limit=1").get("more").asBoolean());

    JsonNode newest = web.json(USAGE + "preemptions").at("/preemptions/0");
    assertEquals(List.of(lost.getId().toString(), lost.getNodeId().toString(), "unknown", "4096"),
        Stream.of("container", "node", "cause", "memoryMBSeconds")
            .map(field -> newest.get(field).asText()).toList());
    assertEquals(List.of(USER, "r&d <b>"), users("preemptions?cause=Unknown"));
    assertEquals(List.of("r&d <b>"), users("preemptions?user=r%26d+%3Cb%3E"));
    assertEquals(List.of(USER), users("preemptions?application=" + first.id()));
    assertEquals(List.of(), users("preemptions?beneficiary=root"));

    web.assertRefused(400, "limit is \"0\", but must be a whole number from 1 to 1000",
        USAGE + "waiting?limit=0");
    web.assertRefused(400, "must be one of between_queues,", USAGE + "preemptions?cause=luck");
    web.assertRefused(400, "application is \"7\"", USAGE + "preemptions?application=7");
    web.assertRefused(400, "limit is given 2 times", USAGE + "waiting?limit=1&limit=2");
  }

  @Test
  public void withAclsAUserLearnsNothingOfAnothersApplications() throws Exception {
    start(settings.set(YarnConfiguration.YARN_ACL_ENABLE, true)
        .set(YarnConfiguration.YARN_ADMIN_ACL, "admin")
        .set(CAPACITY + "root.acl_administer_queue", " ")
        .set(CAPACITY + PROD + ".acl_administer_queue", "lead"));
    SimApp shared = cluster.submit(ADHOC, "cy", submission -> submission.getAMContainerSpec()
        .setApplicationACLs(Map.of(ApplicationAccessType.VIEW_APP, USER)));
    cluster.preempt(shared.allocateMaster());
    shared.kill();
    loseAndWait(ETL, USER);
    rule.advance(1);
    SimApp other = cluster.submit(PROD, "bob");
    other.ask(request(8, gb(8)));

    assertEquals(List.of(USER), users("waiting?user.name=ann"));
    assertEquals(List.of(USER, "cy"), users("preemptions?user.name=ann"));
    assertEquals(List.of("bob"), users("waiting?user.name=lead"));
    assertEquals(List.of(USER, "bob"), users("waiting?user.name=admin"));
    assertEquals("{\"preemptions\":[],\"more\":false}",
        web.get(USAGE + "preemptions?user.name=bob&limit=1").body());
    assertEquals(List.of(), users("waiting?user.name=ann&application=" + other.id()));
    assertEquals(List.of(), users("waiting"));
    settings.set(CAPACITY + ADHOC + ".state", "STOPPED");
    cluster.refreshQueues(List.of(ETL, ADHOC, PROD));
    cluster.refreshQueues(List.of(ETL, PROD));
    assertEquals("its queue is gone", List.of(), users("preemptions?user.name=bob"));
    assertEquals(List.of("cy"), users("preemptions?user.name=cy"));
    web.assertRefused(403, "administrator", USAGE + "metrics?users=true&user.name=ann");
    assertFalse(web.get(USAGE + "metrics?user.name=ann").body().contains("bob"));
    assertTrue(web.get(USAGE + "metrics?users=true&user.name=admin").body().contains("bob"));
  }

  @Test
  public void pageIsClosedWhereJmxIs() throws Exception {
    start(settings.set(CommonConfigurationKeys.HADOOP_SECURITY_AUTHORIZATION, true)
        .set(CommonConfigurationKeys.HADOOP_SECURITY_INSTRUMENTATION_REQUIRES_ADMIN, true)
        .set(YarnConfiguration.YARN_ADMIN_ACL, "admin"));
    web.assertRefused(403, "administrator", USAGE + "metrics?user.name=ann");
    web.assertRefused(403, "administrator", "/queue_metrics?user.name=ann");
    assertEquals(200, web.get(USAGE + "metrics?user.name=admin").statusCode());
    assertEquals(200, web.get("/queue_metrics/?users=true&user.name=admin").statusCode());
  }

  @Test
  public void sumsAreRightAndUsersAreCapped() throws Exception {
    start(settings.set(UsageSettings.MAX_PROMETHEUS_USERS, 1));
    for (String user : List.of("CORP\\ann", "bob", "cy")) {
      SimApp app = cluster.submit(ETL, user);
      cluster.preempt(app.run(request(2, gb(1))).get(0));
    }
    Await.until("the guarantees", () ->
        Page.of(cluster).sum("guaranteed_memory_bytes") == 8L << 30);
    HttpResponse<String> response = web.get(USAGE + "metrics");
    assertTrue(response.headers().firstValue("Content-Type").orElseThrow().replace(" ", "")
        .matches("text/plain.*version=0.0.4.*"));
    Page page = new Page(response.body());
    page.assertSum(3L << 30, "allocated_memory_bytes");
    page.assertSum(3, "running_applications");
    page.assertSum(3, "preempted_containers_total");
    page.assertSum(4, "guaranteed_vcores", "queue=" + PROD);
    assertEquals(3, page.text().lines().filter(line -> line.contains(PROD)).count());
    assertFalse(page.text().contains("user"));

    page = new Page(web.get(USAGE + "metrics?users=true").body());
    page.assertSum(1, "user_preempted_containers_total", "user=CORP\\ann");
    page.assertSum(2, "user_preempted_containers_total", "overflow=true");
    page.assertSum(3L << 30, "user_allocated_memory_bytes");
  }

  @Test
  public void scrapeNeedsNeitherTheSchedulersLockNorTheMetricsSystems() throws Exception {
    start(settings);
    loseAndWait(ETL, USER);
    CapacityScheduler scheduler = (CapacityScheduler) cluster.context().getScheduler();
    List<Lock> locks = new ArrayList<>();
    for (Object owner : List.of(scheduler, scheduler.getRootQueue(), scheduler.getQueue(ETL))) {
      locks.add((Lock) FieldUtils.readField(owner, "writeLock", true));
    }
    locks.forEach(Lock::lock);
    try {
      synchronized (DefaultMetricsSystem.instance()) {
        new Page(web.get(USAGE + "metrics?users=true").body()).assertSum(3, "pending_containers");
      }
    } finally {
      locks.forEach(Lock::unlock);
    }
  }

  @Test
  public void standbyAnswersForItselfAndFailoverLeavesNothingStale() throws Exception {
    start(ClusterRule.settings(SchedulerKind.FAIR).set(SimCluster.WEB, true).withFailover()
        .set(CommonConfigurationKeysPublic.HADOOP_PROMETHEUS_ENABLED, true));
    Set<String> before = Scenes.beanNames();
    cluster.becomeStandby();
    Page standby = new Page(web.get("/queue_metrics").body());
    standby.assertSum(0, "yarn_resourcemanager_active");
    assertFalse(standby.text().contains("yarn_queue"));

    cluster.becomeActive();
    Await.until("all of " + before, () -> Scenes.beanNames().containsAll(before));
    cluster.submit(ETL, USER);
    new Page(web.get(USAGE + "metrics").body()).assertSum(1, "yarn_resourcemanager_active");
    Await.until("a fresh /prom", () -> new Page(web.get("/prom").body())
        .sum("queue_metrics_apps_submitted", "queue=" + ETL, "user=" + USER) == 1);
  }

  @Test
  public void partitionsHaveSeriesOfTheirOwn() throws Exception {
    cluster = rule.start(ClusterRule.settings(SchedulerKind.CAPACITY).withPartition("ssd")
        .withCustomResources("gpu"));
    Resource size = Resource.newInstance(1024, 1, Map.of("gpu", 2L));
    Scenes.label(cluster, cluster.addNode(Resources.multiply(size, 8)), "ssd");
    ResourceRequest request = request(3, size);
    request.setNodeLabelExpression("ssd");
    Container container = cluster.submit(ETL, USER).run(request).get(0);
    rule.advance(1250);
    cluster.preempt(container);
    Await.until("the guarantee", () ->
        Page.of(cluster)
        .sum("guaranteed_memory_bytes", "partition=ssd", "queue=" + ETL) == 2L << 30);
    Page page = Page.of(cluster);
    page.assertSum(2L << 30, "allocated_memory_bytes");
    page.assertSum(4, "allocated_resource", "partition=ssd", "resource=gpu");
    page.assertSum(2.5, "preempted_resource_seconds_total", "resource=gpu");
    page.assertSum(2.5, "preempted_by_cause_resource_seconds_total", "resource=gpu");
  }
}
