/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.FIRST_WAIT;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.MB_SECONDS;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.ETL;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.PROD;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.USER;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule.gb;
import static yarn.usage.sim.SimApp.request;

import java.util.List;

import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** The other request API, which only the Capacity Scheduler serves, by either of two handlers. */
@RunWith(Parameterized.class)
public class SchedulingRequestTest {
  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final String handler;
  private SimCluster cluster;
  private SimApp app;

  public SchedulingRequestTest(String handler) {
    this.handler = handler;
  }

  @Parameterized.Parameters(name = "{0}")
  public static List<String> handlers() {
    return List.of("scheduler", "placement-processor");
  }

  @Before
  public void start() throws Exception {
    cluster = rule.start(ClusterRule.settings(SchedulerKind.CAPACITY)
        .set(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER, handler));
    cluster.addNode(gb(8));
    app = cluster.submit(ETL, USER);
  }

  @Test
  public void containersEndTheWaitAndCanBeLost() throws Exception {
    rule.advance(60_000);
    Scenes.askScheduling(app, 2, gb(1));
    Await.until("two containers", () -> {
      cluster.heartbeat();
      app.ask();
      return app.liveContainers().size() == 2;
    });
    rule.advance(2000);
    cluster.preempt(app.liveContainers().get(0));
    queue(ETL).assertHas(FIRST_WAIT + "NumOps", 1);
    queue(ETL).assertHas(FIRST_WAIT + "TotalMs", 0);
    queue(ETL).assertHas("ContainerAllocationDelayNumOps", 2);
    queue(ETL).assertHas("OldestPendingRequestAgeMs", 0);
    queue(ETL).assertHas(MB_SECONDS, 2048);
  }

  @Test
  public void requestThatFindsNoRoomWaitsUntilItIsRejectedOrServed() throws Exception {
    Container blocker = cluster.submit(PROD, "bob").run(request(1, gb(8))).get(0);
    Scenes.askScheduling(app, 2, gb(1));
    rule.advance(700);
    queue(ETL).assertHas("OldestPendingRequestAgeMs", 700);
    if (!handler.equals("scheduler")) {
      Await.until("the rejection", () ->
          !app.allocate(AllocateRequest.newBuilder()).getRejectedSchedulingRequests().isEmpty());
      rule.advance(60_000);
      queue(ETL).assertHas("OldestPendingRequestAgeMs", 0);
      app.ask(request(1, gb(1)));
    }
    cluster.node(blocker.getNodeId()).finish(blocker.getId(), 0);
    cluster.heartbeat();
    queue(ETL).assertHas(FIRST_WAIT + "TotalMs", 700);
  }
}
