/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.consumption;

import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.usage.Traffic;

/** One node's latest report, and the containers of which more is expected. Thread-safe. */
public final class NodeRecord {
  private final NodeId id;
  private final Map<ContainerId, ContainerRecord> containers = new ConcurrentHashMap<>();
  private volatile Map<Traffic, Float> traffic = Collections.emptyMap();
  private volatile long heardAt;

  NodeRecord(NodeId id, long now) {
    this.id = id;
    heardAt = now;
  }

  public NodeId id() {
    return id;
  }

  public Map<Traffic, Float> traffic() {
    return traffic;
  }

  /** Those that run and have reported. */
  public Stream<ContainerRecord> running() {
    return containers.values().stream()
        .filter(record -> record.isRunning() && record.hasReported());
  }

  /** Call it after the reports on its containers. */
  public void heard(Map<Traffic, Float> rates, long now) {
    traffic = rates;
    heardAt = now;
  }

  long heardAt() {
    return heardAt;
  }

  Map<ContainerId, ContainerRecord> containers() {
    return containers;
  }
}
