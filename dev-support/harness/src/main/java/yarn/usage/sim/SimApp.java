/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.sim;

import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.MoveApplicationAcrossQueuesRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;
import org.apache.hadoop.yarn.server.resourcemanager.ApplicationMasterService;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import yarn.usage.cluster.Await;

/** An application and the master of its current attempt. */
public final class SimApp {
  private final SimCluster cluster;
  private final ApplicationId id;
  private UserGroupInformation master;
  private int responseId;

  SimApp(SimCluster cluster, ApplicationId id) {
    this.cluster = cluster;
    this.id = id;
  }

  /** A request for containers on any node, at priority 1. */
  public static ResourceRequest request(int count, Resource size) {
    return ResourceRequest.newInstance(Priority.newInstance(1), ResourceRequest.ANY, size, count);
  }

  public ApplicationId id() {
    return id;
  }

  public RMApp app() {
    return cluster.context().getRMApps().get(id);
  }

  /** What the scheduler has given the application, whether or not its master has seen it. */
  public List<RMContainer> liveContainers() {
    return new ArrayList<>(cluster.resourceManager().getResourceScheduler()
        .getSchedulerAppInfo(attempt().getAppAttemptId()).getLiveContainers());
  }

  /** Waits until that attempt is in the scheduler. */
  public void awaitAttempt(int number) throws Exception {
    Await.until("attempt " + number + " of " + id, () -> attempt() != null
        && attempt().getAppAttemptId().getAttemptId() == number
        && !EnumSet.of(RMAppAttemptState.NEW, RMAppAttemptState.SUBMITTED,
            RMAppAttemptState.LAUNCHED_UNMANAGED_SAVING).contains(attempt().getAppAttemptState()));
    cluster.awaitIdle();
  }

  /** Gets the master's container from the scheduler, and starts the master in it. */
  public Container launchMaster() throws Exception {
    Container container = allocateMaster();
    startMaster();
    register();
    return container;
  }

  public Container allocateMaster() throws Exception {
    Await.until("the master's container", () -> {
      cluster.heartbeat();
      return attempt().getAppAttemptState() == RMAppAttemptState.ALLOCATED;
    });
    return attempt().getMasterContainer();
  }

  /** The master's process has started, but has not registered. */
  public void startMaster() throws InterruptedException {
    cluster.send(
        new RMAppAttemptEvent(attempt().getAppAttemptId(), RMAppAttemptEventType.LAUNCHED));
    launch(List.of(attempt().getMasterContainer()));
  }

  public void register() throws Exception {
    ApplicationAttemptId attemptId = attempt().getAppAttemptId();
    master = UserGroupInformation.createRemoteUser(attemptId.toString());
    master.addTokenIdentifier(new AMRMTokenIdentifier(attemptId,
        cluster.context().getAMRMTokenSecretManager().getMasterKey().getMasterKey().getKeyId()));
    responseId = 0;
    asMaster(() -> service().registerApplicationMaster(
        RegisterApplicationMasterRequest.newInstance("", 0, "")));
  }

  /** One heartbeat of the master. */
  public AllocateResponse allocate(AllocateRequest.AllocateRequestBuilder request)
      throws Exception {
    AllocateResponse response =
        asMaster(() -> service().allocate(request.responseId(responseId).build()));
    responseId = response.getResponseId();
    return response;
  }

  public List<Container> ask(ResourceRequest... requests) throws Exception {
    return allocate(AllocateRequest.newBuilder().askList(List.of(requests)))
        .getAllocatedContainers();
  }

  /** Asks, and goes on until that many containers are running. */
  public List<Container> run(ResourceRequest request) throws Exception {
    int count = request.getNumContainers();
    List<Container> containers = new ArrayList<>(ask(request));
    Await.until(count + " containers for " + id, () -> {
      cluster.heartbeat();
      containers.addAll(ask());
      return containers.size() >= count;
    });
    launch(containers);
    cluster.heartbeat();
    return containers;
  }

  /** Starts containers on their nodes, which report that at their next heartbeat. */
  public void launch(List<Container> containers) {
    containers.forEach(container -> cluster.node(container.getNodeId()).launch(container));
  }

  /** Ends the application well. */
  public void finish() throws Exception {
    Await.until("the end of " + id, () -> asMaster(() -> service().finishApplicationMaster(
        FinishApplicationMasterRequest.newInstance(FinalApplicationStatus.SUCCEEDED, "", "")))
        .getIsUnregistered());
  }

  public void release(Container container) throws Exception {
    allocate(AllocateRequest.newBuilder().releaseList(List.of(container.getId())));
  }

  public void moveTo(String queue) throws Exception {
    cluster.resourceManager().getClientRMService()
        .moveApplicationAcrossQueues(MoveApplicationAcrossQueuesRequest.newInstance(id, queue));
    cluster.awaitIdle();
  }

  public void kill() throws Exception {
    Await.until("the end of " + id, () -> cluster.resourceManager().getClientRMService()
        .forceKillApplication(KillApplicationRequest.newInstance(id)).getIsKillCompleted()
        && app().getState() == RMAppState.KILLED);
    cluster.awaitIdle();
  }

  private RMAppAttempt attempt() {
    return app().getCurrentAppAttempt();
  }

  private ApplicationMasterService service() {
    return cluster.context().getApplicationMasterService();
  }

  private <T> T asMaster(PrivilegedExceptionAction<T> call) throws Exception {
    T result = master.doAs(call);
    cluster.awaitIdle();
    return result;
  }
}
