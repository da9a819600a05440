/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.demo;

import java.security.PrivilegedExceptionAction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;
import org.apache.hadoop.yarn.util.Records;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.Loopback;

/**
 * A user with one application, whose unmanaged master runs here. It starts a real process in each
 * container, and keeps its own tally of what it loses, to set beside the ResourceManager's.
 */
final class Tenant {
  private static final Resource SIZE = Resource.newInstance(1024, 1);
  private static final Priority PRIORITY = Priority.newInstance(1);
  /** Ends by itself even if the demo is killed with no chance to clean up. */
  private static final String WORK =
      "while kill -0 " + ProcessHandle.current().pid() + "; do sleep 1; done";

  private final String queue;
  private final AMRMClient<AMRMClient.ContainerRequest> scheduler = AMRMClient.createAMRMClient();
  private final NMClient nodes = NMClient.createNMClient();
  private final Deque<AMRMClient.ContainerRequest> unserved = new ArrayDeque<>();
  private final Map<ContainerId, Long> startedAt = new HashMap<>();
  private long askedAt;
  private long firstWaitMs = -1;
  private int lostContainers;
  private long lostMbMs;

  Tenant(YarnConfiguration conf, String user, String queue) throws Exception {
    this.queue = queue;
    UserGroupInformation identity = UserGroupInformation.createRemoteUser(user);
    identity.doAs((PrivilegedExceptionAction<?>) () -> {
      identity.addToken(submit(conf));
      NMTokenCache tokens = new NMTokenCache();
      scheduler.setNMTokenCache(tokens);
      nodes.setNMTokenCache(tokens);
      for (Service client : List.of(scheduler, nodes)) {
        client.init(conf);
        client.start();
      }
      return scheduler.registerApplicationMaster(Loopback.HOST, 0, "");
    });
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
      unserved.add(new AMRMClient.ContainerRequest(SIZE, null, null, PRIORITY));
      scheduler.addContainerRequest(unserved.getLast());
    }
  }

  /** Asks for more, or withdraws requests and then releases containers. */
  void aimFor(int containers) {
    ask(containers - running() - unserved.size());
    while (running() + unserved.size() > containers) {
      if (unserved.isEmpty()) {
        ContainerId surplus = startedAt.keySet().iterator().next();
        startedAt.remove(surplus);
        scheduler.releaseAssignedContainer(surplus);
      } else {
        scheduler.removeContainerRequest(unserved.removeLast());
      }
    }
  }

  void heartbeat() throws Exception {
    AllocateResponse response = scheduler.allocate(0);
    long now = Time.monotonicNow();
    for (Container container : response.getAllocatedContainers()) {
      if (unserved.isEmpty()) {
        scheduler.releaseAssignedContainer(container.getId());
        continue;
      }
      scheduler.removeContainerRequest(unserved.remove());
      startedAt.put(container.getId(), now);
      firstWaitMs = firstWaitMs < 0 ? now - askedAt : firstWaitMs;
      nodes.startContainer(container,
          ContainerLaunchContext.newInstance(Map.of(), Map.of(), List.of(WORK), null, null, null));
    }
    for (ContainerStatus status : response.getCompletedContainersStatuses()) {
      Long start = startedAt.remove(status.getContainerId());
      if (start != null && status.getExitStatus() == ContainerExitStatus.PREEMPTED) {
        lostContainers++;
        lostMbMs += SIZE.getMemorySize() * (now - start);
      }
    }
  }

  private Token<AMRMTokenIdentifier> submit(YarnConfiguration conf) throws Exception {
    try (YarnClient client = YarnClient.createYarnClient()) {
      client.init(conf);
      client.start();
      ApplicationSubmissionContext app =
          client.createApplication().getApplicationSubmissionContext();
      app.setApplicationName(queue.substring(queue.lastIndexOf('.') + 1) + " job");
      app.setQueue(queue);
      app.setUnmanagedAM(true);
      app.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
      ApplicationId id = client.submitApplication(app);
      Await.until("an attempt in " + queue, () -> client.getAMRMToken(id) != null);
      return client.getAMRMToken(id);
    }
  }
}
