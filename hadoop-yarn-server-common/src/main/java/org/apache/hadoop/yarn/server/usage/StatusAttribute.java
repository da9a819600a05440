/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.usage;

import java.util.Optional;

import org.apache.hadoop.classification.InterfaceAudience;
import org.apache.hadoop.classification.InterfaceStability;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.impl.pb.ContainerStatusPBImpl;
import org.apache.hadoop.yarn.proto.YarnProtos;

/** Carries consumption in a container's status, where stock Hadoop ignores it. */
@InterfaceAudience.Public
@InterfaceStability.Evolving
public enum StatusAttribute {
  /** The latest figures. */
  USAGE,
  /** When a node registers: the figures that an earlier ResourceManager has counted. */
  USAGE_COUNTED;

  /**
   * The figures in that status, if it has any.
   *
   * @throws IllegalArgumentException if they are malformed
   */
  public Optional<Consumption> in(ContainerStatus status) {
    return Optional.ofNullable(textIn(((ContainerStatusPBImpl) status).getProto()))
        .map(Consumption::parse);
  }

  /** Null if it is absent. */
  public String textIn(YarnProtos.ContainerStatusProto status) {
    for (int i = 0; i < status.getContainerAttributesCount(); i++) {
      if (status.getContainerAttributes(i).getKey().equals(name())) {
        return status.getContainerAttributes(i).getValue();
      }
    }
    return null;
  }

  /** A copy with the figures. Do this last: the status's setters drop what they do not know. */
  public ContainerStatus addTo(ContainerStatus status, Consumption figures) {
    YarnProtos.ContainerStatusProto proto = ((ContainerStatusPBImpl) status).getProto();
    YarnProtos.ContainerStatusProto.Builder copy = proto.toBuilder().clearContainerAttributes();
    proto.getContainerAttributesList().stream().filter(old -> !old.getKey().equals(name()))
        .forEach(copy::addContainerAttributes);
    return new ContainerStatusPBImpl(copy.addContainerAttributes(
        YarnProtos.StringStringMapProto.newBuilder().setKey(name()).setValue(figures.toString()))
        .build());
  }
}
