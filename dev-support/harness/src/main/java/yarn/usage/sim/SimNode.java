/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.sim;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.impl.pb.ContainerStatusPBImpl;
import org.apache.hadoop.yarn.proto.YarnProtos;
import org.apache.hadoop.yarn.server.api.protocolrecords.NMContainerStatus;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerResponse;
import org.apache.hadoop.yarn.server.api.records.MasterKey;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.api.records.OpportunisticContainersStatus;
import org.apache.hadoop.yarn.server.api.records.impl.pb.NodeStatusPBImpl;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceTrackerService;
import org.apache.hadoop.yarn.util.YarnVersionInfo;

/** A NodeManager that runs nothing, but reports what a real one would. */
public final class SimNode {
  private final SimCluster cluster;
  private final NodeId id;
  private final Resource size;
  private final Map<ContainerId, NMContainerStatus> running = new LinkedHashMap<>();
  private final List<ContainerStatus> ended = new ArrayList<>();
  private Consumer<NodeStatus> reporter = status -> { };
  private int responseId;
  private MasterKey containerKey;
  private MasterKey nodeKey;

  SimNode(SimCluster cluster, NodeId id, Resource size) {
    this.cluster = cluster;
    this.id = id;
    this.size = size;
  }

  public NodeId id() {
    return id;
  }

  /** What the node reports of a running container when it registers again. */
  public NMContainerStatus report(Container container) {
    return running.get(container.getId());
  }

  /** From now on, it may change each status that the node sends. */
  public void reportThrough(Consumer<NodeStatus> editor) {
    reporter = editor;
  }

  /** From now on, it says this of each container; docs/consumption.md has the format. */
  public void reportUsage(String figures) {
    reportThrough(status -> status.setContainersStatuses(status.getContainersStatuses().stream()
        .<ContainerStatus>map(container -> new ContainerStatusPBImpl(
            ((ContainerStatusPBImpl) container).getProto().toBuilder().addContainerAttributes(
                YarnProtos.StringStringMapProto.newBuilder().setKey("USAGE").setValue(figures))
                .build())).toList()));
  }

  /** The last answer never arrived, so the next heartbeat looks like a repeat. */
  public void loseAnswer() {
    responseId--;
  }

  /** The container ends by itself; the ResourceManager learns of it at the next heartbeat. */
  public void finish(ContainerId container, int exitStatus) {
    if (running.remove(container) != null) {
      ended.add(ContainerStatus.newInstance(container, ContainerState.COMPLETE, "", exitStatus));
    }
  }

  /** Also kills what the ResourceManager tells it to, and reports that at once. */
  public void heartbeat() throws Exception {
    do {
      NodeHeartbeatResponse response = tracker().nodeHeartbeat(
          NodeHeartbeatRequest.newInstance(status(), containerKey, nodeKey, null));
      ended.clear();
      responseId = response.getResponseId();
      response.getContainersToCleanup()
          .forEach(container -> finish(container, ContainerExitStatus.KILLED_BY_RESOURCEMANAGER));
      cluster.awaitIdle();
    } while (!ended.isEmpty());
  }

  void launch(Container container) {
    running.put(container.getId(), NMContainerStatus.newInstance(container.getId(), 0,
        ContainerState.RUNNING, container.getResource(), "", 0, container.getPriority(),
        System.currentTimeMillis(), "", container.getExecutionType(), -1));
  }

  void register() throws Exception {
    responseId = 0;
    RegisterNodeManagerRequest request = RegisterNodeManagerRequest.newInstance(id, 0, size,
        YarnVersionInfo.getVersion(), new ArrayList<>(running.values()), List.of());
    request.setNodeStatus(status());
    RegisterNodeManagerResponse response = tracker().registerNodeManager(request);
    containerKey = response.getContainerTokenMasterKey();
    nodeKey = response.getNMTokenMasterKey();
    cluster.awaitIdle();
  }

  private NodeStatus status() {
    List<ContainerStatus> containers = new ArrayList<>(ended);
    running.keySet().forEach(container ->
        containers.add(ContainerStatus.newInstance(container, ContainerState.RUNNING, "", 0)));
    NodeStatus status = NodeStatus.newInstance(id, responseId, containers, List.of(),
        NodeHealthStatus.newInstance(true, "", 0), null, null, List.of());
    // The opportunistic allocator uses only nodes that report on their queue.
    OpportunisticContainersStatus queue = OpportunisticContainersStatus.newInstance();
    queue.setOpportQueueCapacity(100);
    status.setOpportunisticContainersStatus(queue);
    reporter.accept(status);
    // As it comes off the wire.
    return new NodeStatusPBImpl(((NodeStatusPBImpl) status).getProto());
  }

  private ResourceTrackerService tracker() {
    return cluster.resourceManager().getResourceTrackerService();
  }
}
