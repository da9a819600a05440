/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ApplicationResourceUsageReport;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.records.UpdateContainerRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** Steps that several tests share. They use stock's classes only. */
public final class Scenes {
  private Scenes() {
  }

  /** Sends an update of a running container, without waiting for its effect. */
  public static AllocateResponse update(SimCluster cluster, SimApp app, Container container,
      ContainerUpdateType type, Resource size, ExecutionType execution) throws Exception {
    int version = cluster.container(container.getId()).getContainer().getVersion();
    AllocateResponse response = app.allocate(AllocateRequest.newBuilder().updateRequests(List.of(
        UpdateContainerRequest.newInstance(version, container.getId(), type, size, execution))));
    assertEquals(List.of(), response.getUpdateErrors());
    return response;
  }

  public static void resize(SimCluster cluster, SimApp app, Container container,
      ContainerUpdateType type, Resource size) throws Exception {
    update(cluster, app, container, type, size, null);
    cluster.heartbeat();
    app.ask();
    assertEquals(size.getMemorySize(),
        cluster.container(container.getId()).getAllocatedResource().getMemorySize());
  }

  public static ResourceRequest opportunistic(int count, Resource size) {
    ResourceRequest request = SimApp.request(count, size);
    request.setExecutionTypeRequest(
        ExecutionTypeRequest.newInstance(ExecutionType.OPPORTUNISTIC, true));
    return request;
  }

  public static ClusterSettings withOpportunistic(ClusterSettings settings) {
    return settings.set(YarnConfiguration.OPPORTUNISTIC_CONTAINER_ALLOCATION_ENABLED, true)
        .set(YarnConfiguration.NM_CONTAINER_QUEUING_SORTING_NODES_INTERVAL_MS, 10);
  }

  /** Polls for containers without a node's heartbeat, as these routes need none. */
  public static List<Container> poll(SimApp app, List<Container> first, int count)
      throws Exception {
    List<Container> containers = new ArrayList<>(first);
    Await.until(count + " containers", () -> {
      containers.addAll(app.ask());
      return containers.size() >= count;
    });
    return containers;
  }

  /** Asks through the other request API. */
  public static AllocateResponse askScheduling(SimApp app, int count, Resource size)
      throws Exception {
    return app.allocate(AllocateRequest.newBuilder().schedulingRequests(List.of(
        SchedulingRequest.newBuilder().priority(Priority.newInstance(1)).allocationRequestId(7)
            .executionType(ExecutionTypeRequest.newInstance()).allocationTags(Set.of("worker"))
            .resourceSizing(ResourceSizing.newInstance(count, size)).build())));
  }

  public static void label(SimCluster cluster, SimNode node, String partition) throws Exception {
    RMNodeLabelsManager labels = cluster.context().getNodeLabelManager();
    if (!partition.isEmpty() && !labels.containsNodeLabel(partition)) {
      labels.addToCluserNodeLabels(List.of(NodeLabel.newInstance(partition, false)));
    }
    labels.replaceLabelsOnNode(
        Map.of(node.id(), partition.isEmpty() ? Set.of() : Set.of(partition)));
    cluster.awaitIdle();
  }

  /** Has the scheduler reserve room on the node for an increase that does not fit. */
  public static void reserveIncrease(SimCluster cluster, SimApp app, Container container,
      Resource size) throws Exception {
    update(cluster, app, container, ContainerUpdateType.INCREASE_RESOURCE, size, null);
    cluster.node(container.getNodeId()).heartbeat();
    assertNotNull(reservation(cluster, container.getNodeId()));
  }

  public static RMContainer reservation(SimCluster cluster, NodeId node) {
    return cluster.resourceManager().getResourceScheduler().getSchedulerNode(node)
        .getReservedContainer();
  }

  public static ApplicationResourceUsageReport report(SimApp app) {
    return app.app().createAndGetApplicationReport(null, true).getApplicationResourceUsageReport();
  }

  public static Set<String> beanNames() throws MalformedObjectNameException {
    return ManagementFactory.getPlatformMBeanServer()
        .queryNames(new ObjectName("Hadoop:service=ResourceManager,*"), null).stream()
        .map(name -> name.getKeyProperty("name")).collect(Collectors.toSet());
  }

  /** For figures that stock takes from the wall clock. */
  public static void letWallClockPass(long ms) throws Exception {
    long end = System.currentTimeMillis() + ms;
    Await.until("the wall clock", () -> System.currentTimeMillis() >= end);
  }
}
