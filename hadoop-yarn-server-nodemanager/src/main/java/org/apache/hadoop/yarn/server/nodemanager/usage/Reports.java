/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.StatusAttribute;

/**
 * Puts figures on the messages to the ResourceManager. They are totals, sent until confirmed, so a
 * lost or repeated message changes nothing. For the thread that talks to the ResourceManager.
 */
final class Reports {
  private final Meters meters;
  private final Function<ContainerId, ContainerStatus> statuses;

  /** The function gives null for a container that the NodeManager no longer has. */
  Reports(Meters meters, Function<ContainerId, ContainerStatus> statuses) {
    this.meters = meters;
    this.statuses = statuses;
  }

  /** A completed container always has its figures, since its status goes on to its master. */
  void addToHeartbeat(NodeStatus node) {
    List<ContainerStatus> containers = new ArrayList<>(node.getContainersStatuses());
    containers.replaceAll(status -> {
      ContainerMeter meter = meters.get(status.getContainerId());
      Consumption figures = meter == null ? Consumption.NONE : meter.send();
      return figures.equals(Consumption.NONE)
          || (figures.equals(meter.counted()) && status.getState() != ContainerState.COMPLETE)
          ? status : StatusAttribute.USAGE.addTo(status, figures);
    });
    node.setContainersStatuses(containers);
  }

  /**
   * Stock reads no container's status from this part of a registration. It lists those that have
   * completed too, because no heartbeat will.
   */
  void addToRegistration(NodeStatus node) {
    List<ContainerStatus> containers = new ArrayList<>();
    for (ContainerMeter meter : meters.all()) {
      ContainerStatus status = statuses.apply(meter.id());
      Consumption figures = meter.send();
      if (status != null && !figures.equals(Consumption.NONE)) {
        containers.add(StatusAttribute.USAGE_COUNTED.addTo(
            StatusAttribute.USAGE.addTo(status, figures), meter.counted()));
      }
    }
    node.setContainersStatuses(containers);
  }
}
