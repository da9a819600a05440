/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.demo;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import yarn.usage.cluster.Master;

/**
 * A user with one application, whose containers each hold some real memory. It keeps its own tally
 * of what it loses, to set beside the ResourceManager's.
 */
final class Tenant {
  private static final int CONTAINER_MB = 1024;

  private final String queue;
  private final Master master;
  private final String work;
  private final Map<ContainerId, Long> startedAt = new HashMap<>();
  private long askedAt;
  private long firstWaitMs = -1;
  private int lostContainers;
  private long lostMbMs;

  Tenant(YarnConfiguration conf, String user, String queue, int usedMb) throws Exception {
    this.queue = queue;
    master = new Master(conf, user, queue);
    // dd holds its block while nobody reads it. The loop ends even if the demo is killed.
    work = "dd if=/dev/zero bs=" + usedMb + "M count=1 | while kill -0 "
        + ProcessHandle.current().pid() + "; do sleep 1; done";
  }

  String queue() {
    return queue;
  }

  int running() {
    return startedAt.size();
  }

  String tally() {
    return String.format(Locale.ROOT, "%s lost %d containers and %,d MB-seconds, and waited %,d ms",
        queue, lostContainers, lostMbMs / 1000, firstWaitMs);
  }

  int lostContainers() {
    return lostContainers;
  }

  void ask(int containers) {
    askedAt = Time.monotonicNow();
    for (int i = 0; i < containers; i++) {
      master.ask();
    }
  }

  /** Asks for more, or withdraws requests and then releases containers. */
  void aimFor(int containers) {
    ask(containers - running() - master.unserved());
    while (running() + master.unserved() > containers) {
      if (master.unserved() == 0) {
        ContainerId surplus = startedAt.keySet().iterator().next();
        startedAt.remove(surplus);
        master.release(surplus);
      } else {
        master.withdraw();
      }
    }
  }

  void heartbeat() throws Exception {
    long before = Time.monotonicNow();
    for (ContainerId container : master.heartbeat(work)) {
      startedAt.put(container, before);
      firstWaitMs = firstWaitMs < 0 ? Time.monotonicNow() - askedAt : firstWaitMs;
    }
    for (ContainerId container : List.copyOf(startedAt.keySet())) {
      ContainerStatus status = master.statusOf(container);
      if (status != null) {
        long start = startedAt.remove(container);
        if (status.getExitStatus() == ContainerExitStatus.PREEMPTED) {
          lostContainers++;
          lostMbMs += CONTAINER_MB * (before - start);
        }
      }
    }
  }
}
