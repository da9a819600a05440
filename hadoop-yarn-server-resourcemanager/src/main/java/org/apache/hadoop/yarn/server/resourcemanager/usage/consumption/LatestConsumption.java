/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.consumption;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

import org.apache.hadoop.classification.InterfaceAudience;
import org.apache.hadoop.classification.InterfaceStability;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Traffic;

/**
 * What containers and nodes really use, for schedulers. Get it with
 * {@code UsageHooks.of(rmContext).consumption()}. No call takes a lock, so any may be made under a
 * scheduler's own. Figures are as old as the node's monitoring interval and a heartbeat.
 */
@InterfaceAudience.LimitedPrivate("yarn")
@InterfaceStability.Evolving
public interface LatestConsumption {
  /** A running container's totals and present memory; empty if its node has not reported them. */
  Optional<Consumption> ofContainer(NodeId node, ContainerId container);

  /** The cores that it kept busy between its last two reports. */
  OptionalDouble coresOf(NodeId node, ContainerId container);

  /** Bytes a second. What the node cannot measure is absent. */
  Map<Traffic, Float> ofNode(NodeId node);
}
