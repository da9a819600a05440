/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;

import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.impl.pb.ContainerIdPBImpl;
import org.apache.hadoop.yarn.proto.YarnProtos;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.api.records.impl.pb.NodeStatusPBImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.ConsumptionBook;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.NodeRecord;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.StatusAttribute;
import org.apache.hadoop.yarn.server.usage.Traffic;

/**
 * Takes figures out of what nodes send. It runs on an RPC handler, under no lock, and reads the
 * message as it came, so a container without a new sample costs almost nothing.
 */
public final class NodeHooks {
  private static final double MAX_BYTES_PER_SECOND = 1e13;
  private static final Traffic[] TRAFFIC = Traffic.values();

  private final UsageHooks hooks;

  NodeHooks(UsageHooks hooks) {
    this.hooks = hooks;
  }

  /** As with stock's recovery, a registering node is believed about containers that nobody has. */
  public void registered(NodeId id, NodeStatus status) {
    read(id, status, (node, container) -> {
      String charged = StatusAttribute.USAGE_COUNTED.textIn(container);
      ContainerId containerId = idOf(container);
      RMContainer live = hooks.liveContainer(containerId);
      if (charged != null && (live == null || id.equals(live.getNodeId()))) {
        book().claimed(node, containerId, Consumption.parse(charged), UsageHooks.of(live).payer());
      }
      report(node, container);
    });
  }

  public void heartbeat(NodeId id, NodeStatus status) {
    read(id, status, this::report);
  }

  private void read(NodeId id, NodeStatus status,
      BiConsumer<NodeRecord, YarnProtos.ContainerStatusProto> reader) {
    if (status instanceof NodeStatusPBImpl) {
      hooks.guard().run(() -> {
        YarnServerCommonProtos.NodeStatusProto message = ((NodeStatusPBImpl) status).getProto();
        NodeRecord node = book().node(id);
        for (YarnProtos.ContainerStatusProto container : message.getContainersStatusesList()) {
          try {
            reader.accept(node, container);
          } catch (IllegalArgumentException malformed) {
            book().drop(node, "a container", "it is malformed, or of a later version");
          }
        }
        node.heard(traffic(node, message.getNodeUtilization()), hooks.state().ledger().now());
      });
    }
  }

  private void report(NodeRecord node, YarnProtos.ContainerStatusProto container) {
    String text = StatusAttribute.USAGE.textIn(container);
    if (text != null) {
      ContainerId id = idOf(container);
      book().report(node, id, Consumption.parse(text), () -> {
        RMContainer live = hooks.liveContainer(id);
        boolean runsThere = live != null && node.id().equals(live.getNodeId());
        return runsThere ? UsageHooks.of(live).payer() : null;
      });
    }
    if (container.getState() == YarnProtos.ContainerStateProto.C_COMPLETE
        && book().expectsReports(node)) {
      book().completed(node, idOf(container));
    }
  }

  private Map<Traffic, Float> traffic(NodeRecord node,
      YarnProtos.ResourceUtilizationProto utilization) {
    if (utilization.getCustomResourcesCount() == 0) {
      return Collections.emptyMap();
    }
    Map<Traffic, Float> rates = new EnumMap<>(Traffic.class);
    for (YarnProtos.StringFloatMapProto resource : utilization.getCustomResourcesList()) {
      for (Traffic traffic : TRAFFIC) {
        if (traffic.key().equals(resource.getKey())) {
          if (!(resource.getValue() >= 0 && resource.getValue() <= MAX_BYTES_PER_SECOND)) {
            book().drop(node, "itself", traffic.label() + " is " + resource.getValue());
            return Collections.emptyMap();
          }
          rates.put(traffic, resource.getValue());
        }
      }
    }
    return Collections.unmodifiableMap(rates);
  }

  private static ContainerId idOf(YarnProtos.ContainerStatusProto container) {
    if (!container.getContainerId().getAppAttemptId().hasApplicationId()) {
      throw new IllegalArgumentException("it names no container");
    }
    return new ContainerIdPBImpl(container.getContainerId());
  }

  private ConsumptionBook book() {
    return hooks.state().consumption();
  }
}
