/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerImpl;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ask;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ContainerEntry.End;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RequestKey;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RequestKey.Route;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;

/** Copies YARN's mutable records into the ledger's plain values. */
final class Values {
  private Values() {
  }

  static long[] size(Resource resource) {
    long[] size = new long[resource.getResources().length];
    copy(resource, size);
    return size;
  }

  static void copy(Resource resource, long[] size) {
    ResourceInformation[] parts = resource.getResources();
    for (int i = 0; i < size.length; i++) {
      size[i] = i < parts.length ? Math.max(0, parts[i].getValue()) : 0;
    }
  }

  static Resource resource(long[] size) {
    Resource resource = Resource.newInstance(0, 0);
    for (int i = 0; i < size.length; i++) {
      resource.setResourceValue(i, size[i]);
    }
    return resource;
  }

  static RequestKey key(Route route, SchedulerRequestKey key) {
    return new RequestKey(route, key.getPriority().getPriority(), key.getAllocationRequestId());
  }

  static Ask ask(Route route, SchedulerRequestKey key, String label, Resource each, long count) {
    return new Ask(key(route, key), partition(label), size(each), count);
  }

  static String partition(String label) {
    return label == null ? RMNodeLabelsManager.NO_LABEL : label;
  }

  static Route route(RMContainerImpl container, RMContainerEventType event) {
    if (event == RMContainerEventType.ACQUIRED) {
      return Route.OPPORTUNISTIC;
    }
    // Schedulers attach the request that they served, to put it back if the master never sees it.
    return container.getContainerRequest() == null ? Route.PLACEMENT : Route.SCHEDULER;
  }

  /** Only the wall clock spans a restart. Zero is a node's way to say that it does not know. */
  static long ageMs(RMContainerImpl container) {
    long created = container.getCreationTime();
    return created <= 0 ? 0 : Math.max(0, System.currentTimeMillis() - created);
  }

  static End end(RMContainerEventType event, ContainerStatus status) {
    if (event == RMContainerEventType.RELEASED) {
      return End.BY_MASTER;
    }
    int exit = status.getExitStatus();
    if (event == RMContainerEventType.KILL) {
      if (exit == ContainerExitStatus.PREEMPTED) {
        return End.PREEMPTED;
      }
      return SchedulerUtils.COMPLETED_APPLICATION.equals(status.getDiagnostics())
          ? End.WITH_ATTEMPT : End.OTHERWISE;
    }
    if (exit == ContainerExitStatus.PREEMPTED
        || exit == ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER) {
      return End.BY_NODE_MANAGER;
    }
    // MapReduce gives a container up by stopping it on its node.
    return exit == ContainerExitStatus.KILLED_BY_APPMASTER ? End.BY_MASTER : End.OTHERWISE;
  }
}
