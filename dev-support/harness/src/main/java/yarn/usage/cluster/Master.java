/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.security.PrivilegedExceptionAction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;
import org.apache.hadoop.yarn.util.Records;

/** An application with an unmanaged master in this JVM, which runs real commands in containers. */
public final class Master {
  private static final Resource SIZE = Resource.newInstance(1024, 1);
  private static final Priority PRIORITY = Priority.newInstance(1);

  private final AMRMClient<AMRMClient.ContainerRequest> scheduler = AMRMClient.createAMRMClient();
  private final NMClient nodes = NMClient.createNMClient();
  private final Deque<AMRMClient.ContainerRequest> unserved = new ArrayDeque<>();
  private final Map<ContainerId, ContainerStatus> completed = new HashMap<>();

  public Master(YarnConfiguration conf, String user, String queue) throws Exception {
    UserGroupInformation identity = UserGroupInformation.createRemoteUser(user);
    identity.doAs((PrivilegedExceptionAction<?>) () -> {
      identity.addToken(submit(conf, queue));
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

  /** Asks for one more container, of 1 GB and a vcore. */
  public void ask() {
    unserved.add(new AMRMClient.ContainerRequest(SIZE, null, null, PRIORITY));
    scheduler.addContainerRequest(unserved.getLast());
  }

  public void withdraw() {
    scheduler.removeContainerRequest(unserved.removeLast());
  }

  public int unserved() {
    return unserved.size();
  }

  public void release(ContainerId container) {
    scheduler.releaseAssignedContainer(container);
  }

  /** One heartbeat. Returns the new containers, in which it has started that shell command. */
  public List<ContainerId> heartbeat(String command) throws Exception {
    AllocateResponse response = scheduler.allocate(0);
    List<ContainerId> started = new ArrayList<>();
    for (Container container : response.getAllocatedContainers()) {
      if (unserved.isEmpty()) {
        release(container.getId());
      } else {
        scheduler.removeContainerRequest(unserved.remove());
        nodes.startContainer(container, ContainerLaunchContext.newInstance(
            Map.of(), Map.of(), List.of(command), null, null, null));
        started.add(container.getId());
      }
    }
    response.getCompletedContainersStatuses()
        .forEach(status -> completed.put(status.getContainerId(), status));
    return started;
  }

  /** Gets one container, and starts that shell command in it. */
  public ContainerId run(String command) throws Exception {
    ask();
    List<ContainerId> started = new ArrayList<>();
    Await.until("a container", () -> started.addAll(heartbeat(command)));
    return started.get(0);
  }

  /** Null until the ResourceManager has said that it ended. */
  public ContainerStatus statusOf(ContainerId container) {
    return completed.get(container);
  }

  public ContainerStatus awaitEnd(ContainerId container) throws Exception {
    Await.until("the end of " + container,
        () -> heartbeat("true").isEmpty() && statusOf(container) != null);
    return statusOf(container);
  }

  public void finish() throws Exception {
    scheduler.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "", "");
    scheduler.stop();
  }

  private static Token<AMRMTokenIdentifier> submit(YarnConfiguration conf, String queue)
      throws Exception {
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
