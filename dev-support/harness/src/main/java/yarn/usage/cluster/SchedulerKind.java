/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler;

/** Hadoop's three schedulers. */
public enum SchedulerKind {
  CAPACITY(CapacityScheduler.class), FAIR(FairScheduler.class), FIFO(FifoScheduler.class);

  private final String className;

  SchedulerKind(Class<? extends ResourceScheduler> type) {
    className = type.getName();
  }

  String className() {
    return className;
  }
}
