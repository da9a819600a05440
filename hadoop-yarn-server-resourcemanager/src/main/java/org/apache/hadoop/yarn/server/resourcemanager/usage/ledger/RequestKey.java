/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** Names a request within an attempt. Each route keeps counts of its own for the same priority. */
public final class RequestKey {
  /** Who serves a request. */
  public enum Route { SCHEDULER, OPPORTUNISTIC, PLACEMENT }

  private final Route route;
  private final int priority;
  private final long allocationRequestId;

  public RequestKey(Route route, int priority, long allocationRequestId) {
    this.route = route;
    this.priority = priority;
    this.allocationRequestId = allocationRequestId;
  }

  public int priority() {
    return priority;
  }

  boolean isOpportunistic() {
    return route == Route.OPPORTUNISTIC;
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof RequestKey)) {
      return false;
    }
    RequestKey key = (RequestKey) other;
    return route == key.route && priority == key.priority
        && allocationRequestId == key.allocationRequestId;
  }

  @Override
  public int hashCode() {
    return (Long.hashCode(allocationRequestId) * 31 + priority) * 31 + route.hashCode();
  }
}
