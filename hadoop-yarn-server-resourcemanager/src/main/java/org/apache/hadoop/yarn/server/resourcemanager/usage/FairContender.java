/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Arrays;

import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSSchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.Schedulable;
import org.apache.hadoop.yarn.util.resource.Resources;

/**
 * A copy of a Fair queue's weight, minimum and maximum, for a policy to compute shares on without
 * changing the queue. A policy takes it for active, so its fair share is the queue's steady one.
 */
final class FairContender implements Schedulable {
  private final FSQueue queue;
  private final float weight;
  private final long[] minimum;
  private final long[] maximum;
  /** These three are made only if a policy asks, which most listings never need. */
  private Resource minShare;
  private Resource maxShare;
  private Resource fairShare;

  FairContender(FSQueue queue, Resource cluster) {
    this.queue = queue;
    weight = queue.getWeight();
    minimum = Values.size(queue.getMinShare());
    // As the queue's getMaxShare, which would log a warning each time that the minimum is higher.
    maximum = Values.size(queue.getRawMaxShare().getResource(cluster));
    for (int resource = 0; resource < maximum.length; resource++) {
      maximum[resource] = Math.max(maximum[resource], minimum[resource]);
    }
  }

  FSQueue queue() {
    return queue;
  }

  /** Do not change it. */
  long[] maximum() {
    return maximum;
  }

  boolean hasSettingsOf(FairContender other) {
    return queue == other.queue && Float.compare(weight, other.weight) == 0
        && Arrays.equals(minimum, other.minimum) && Arrays.equals(maximum, other.maximum);
  }

  @Override
  public float getWeight() {
    return weight;
  }

  @Override
  public Resource getMinShare() {
    if (minShare == null) {
      minShare = Values.resource(minimum);
    }
    return minShare;
  }

  @Override
  public Resource getMaxShare() {
    if (maxShare == null) {
      maxShare = Values.resource(maximum);
    }
    return maxShare;
  }

  @Override
  public Resource getFairShare() {
    if (fairShare == null) {
      fairShare = Resource.newInstance(0, 0);
    }
    return fairShare;
  }

  @Override
  public void setFairShare(Resource share) {
    fairShare = share;
  }

  @Override
  public String getName() {
    return queue.getName();
  }

  @Override
  public Resource getDemand() {
    return Resources.none();
  }

  @Override
  public Resource getResourceUsage() {
    return Resources.none();
  }

  @Override
  public long getStartTime() {
    return 0;
  }

  @Override
  public Priority getPriority() {
    return queue.getPriority();
  }

  @Override
  public void updateDemand() {
  }

  @Override
  public Resource assignContainer(FSSchedulerNode node) {
    return Resources.none();
  }

  @Override
  public boolean isPreemptable() {
    return false;
  }
}
