/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static org.junit.Assert.assertEquals;

import java.util.List;

import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** A queue's maximum and its ApplicationMasters' use and limit, where stock's gauges are wrong. */
public class SchedulerLimitsTest {
  private static final double GB = 1 << 30;

  @Rule
  public final ClusterRule rule = new ClusterRule();

  @Test
  public void capacityShowsThemInALabelledPartition() throws Exception {
    SimCluster cluster = rule.start(ClusterRule.settings(SchedulerKind.CAPACITY)
        .withPartition("red").set("yarn.scheduler.capacity.maximum-am-resource-percent", 0.5));
    Scenes.label(cluster, cluster.addNode(gb(16)), "red");
    cluster.submit(PROD, USER, submission -> submission.setNodeLabelExpression("red"))
        .launchMaster();
    Page page = Page.withUsersAfterListing(cluster);
    page.assertSum(GB, "master_memory_bytes", "queue=" + PROD, "partition=red");
    page.assertSum(4 * GB, "master_limit_memory_bytes", "queue=" + PROD, "partition=red");
    page.assertSum(16 * GB, "max_memory_bytes", "queue=" + PROD, "partition=red");
    page.assertSum(GB, "master_memory_bytes");
  }

  @Test
  public void fairShowsThemThroughALateNodeAndAMove() throws Exception {
    SimCluster cluster = rule.start(ClusterRule.settings(SchedulerKind.FAIR)
        .setFair("root.batch", "<maxResources>25%</maxResources>")
        .setFair(ETL, "<maxAMShare>0.5</maxAMShare>"));
    cluster.addNode(gb(16));
    SimApp app = cluster.submit(PROD, USER, submission -> { });
    app.launchMaster();
    app.moveTo(ETL);
    cluster.heartbeat();
    Page page = Page.withUsersAfterListing(cluster);
    page.assertSum(4 * GB, "max_memory_bytes", "queue=" + ETL);
    page.assertSum(GB, "master_memory_bytes", "queue=" + ETL);
    page.assertSum(2 * GB, "master_limit_memory_bytes", "queue=" + ETL);
    assertEquals(List.of(), page.values("master_limit_memory_bytes", "queue=" + PROD));
    assertEquals(List.of(), page.values("max_memory_bytes", "queue=" + PROD));
    app.kill();
    Page.withUsersAfterListing(cluster).assertSum(0, "master_memory_bytes", "queue=" + ETL);
  }
}
