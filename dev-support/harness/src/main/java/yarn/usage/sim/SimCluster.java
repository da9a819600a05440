/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.sim;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.server.resourcemanager.ClusterMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSAssignment;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerPreemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.util.Clock;
import org.apache.hadoop.yarn.util.Records;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.apache.hadoop.yarn.util.resource.Resources;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.Loopback;

/** The cluster: starts, restarts and fails over its ResourceManager. One at a time in a JVM. */
public final class SimCluster implements AutoCloseable {
  /** Set it to true for the ResourceManager's web server, which takes seconds to start. */
  public static final String WEB = "simulation.web";
  public static final String ASYNCHRONOUS =
      "yarn.scheduler.capacity.schedule-asynchronously.enable";

  private static final HAServiceProtocol.StateChangeRequestInfo BY_ADMINISTRATOR =
      new HAServiceProtocol.StateChangeRequestInfo(HAServiceProtocol.RequestSource.REQUEST_BY_USER);

  private final ClusterSettings settings;
  private final Path directory;
  private final Clock clock;
  private final YarnConfiguration conf = new YarnConfiguration();
  private final Map<NodeId, SimNode> nodes = new LinkedHashMap<>();
  private SteppedResourceManager rm;
  private int nodesAdded;

  public SimCluster(ClusterSettings settings, Path directory, Clock clock) throws Exception {
    this.settings = settings;
    this.directory = directory;
    this.clock = clock;
    conf.setBoolean(ASYNCHRONOUS, false);
    settings.build(directory).forEach(entry -> conf.set(entry.getKey(), entry.getValue()));
    start();
  }

  public ResourceManager resourceManager() {
    return rm;
  }

  public RMContext context() {
    return rm.getRMContext();
  }

  public URI web(String path) {
    return URI.create("http://" + conf.get(YarnConfiguration.RM_WEBAPP_ADDRESS) + path);
  }

  public SimNode addNode(Resource size) throws Exception {
    SimNode node = new SimNode(this, NodeId.newInstance(Loopback.HOST, ++nodesAdded), size);
    nodes.put(node.id(), node);
    node.register();
    return node;
  }

  /** The node misses its heartbeats for too long. */
  public void lose(SimNode node) throws InterruptedException {
    nodes.remove(node.id());
    send(new RMNodeEvent(node.id(), RMNodeEventType.EXPIRE));
  }

  /** A lost node registers again, with the containers that it had. */
  public void rejoin(SimNode node) throws Exception {
    nodes.put(node.id(), node);
    node.register();
  }

  public SimNode node(NodeId id) {
    return nodes.get(id);
  }

  /** Every node sends a heartbeat, on which the scheduler allocates. */
  public void heartbeat() throws Exception {
    if (rm.getResourceScheduler() instanceof FairScheduler fair) {
      // Otherwise it would see new demand only on its own timer.
      fair.update();
    }
    for (SimNode node : nodes.values()) {
      node.heartbeat();
    }
  }

  /** An unmanaged application, registered and asking for nothing. */
  public SimApp submit(String queue, String user) throws Exception {
    SimApp app = submit(queue, user, submission -> submission.setUnmanagedAM(true));
    app.register();
    return app;
  }

  /** By default a managed application, waiting for 1 GB for its master. */
  public SimApp submit(String queue, String user, Consumer<ApplicationSubmissionContext> options)
      throws Exception {
    ApplicationId id = rm.getClientRMService()
        .getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    ApplicationSubmissionContext submission = ApplicationSubmissionContext.newInstance(id,
        "simulated", queue, Priority.newInstance(0),
        Records.newRecord(ContainerLaunchContext.class),
        false, false, 2, Resource.newInstance(1024, 1));
    options.accept(submission);
    UserGroupInformation.createRemoteUser(user).doAs((PrivilegedExceptionAction<?>) () ->
        rm.getClientRMService()
        .submitApplication(SubmitApplicationRequest.newInstance(submission)));
    SimApp app = new SimApp(this, id);
    app.awaitAttempt(1);
    return app;
  }

  public RMContainer container(ContainerId id) {
    return rm.getResourceScheduler().getRMContainer(id);
  }

  /** Kills a container as a preemption policy does. */
  public void preempt(RMContainer container) throws InterruptedException {
    send(new ContainerPreemptEvent(container.getApplicationAttemptId(), container,
        SchedulerEventType.MARK_CONTAINER_FOR_KILLABLE));
  }

  public void preempt(Container container) throws InterruptedException {
    preempt(container(container.getId()));
  }

  public void send(Event<?> event) throws InterruptedException {
    context().getDispatcher().getEventHandler().handle(event);
    awaitIdle();
  }

  public void awaitIdle() throws InterruptedException {
    rm.awaitIdle();
  }

  public void refreshQueues(List<String> leaves) throws Exception {
    settings.setLeaves(leaves);
    settings.writeQueues(rm.getConfig(), directory);
    rm.getResourceScheduler().reinitialize(rm.getConfig(), context());
  }

  /** Fair does this on a timer. */
  public void removeEmptyDynamicQueues() {
    if (rm.getResourceScheduler() instanceof FairScheduler fair) {
      fair.getQueueManager().removeEmptyDynamicQueues();
    }
  }

  /** Nodes register again with their containers; masters must do so themselves. */
  public void restart() throws Exception {
    restart(() -> { });
  }

  public void restart(Runnable whileDown) throws Exception {
    restartWithoutNodes(whileDown);
    registerNodes();
  }

  public void restartWithoutNodes(Runnable whileDown) throws Exception {
    close();
    whileDown.run();
    start();
  }

  /**
   * Another ResourceManager takes over the state store and the nodes, while this one still thinks
   * that it is active. The caller stops the one that is returned.
   */
  public ResourceManager depose() throws Exception {
    ResourceManager deposed = rm;
    settings.build(directory).forEach(entry -> conf.set(entry.getKey(), entry.getValue()));
    start();
    registerNodes();
    return deposed;
  }

  public void becomeStandby() throws IOException {
    context().getRMAdminService().transitionToStandby(BY_ADMINISTRATOR);
  }

  public void becomeActive() throws Exception {
    context().getRMAdminService().transitionToActive(BY_ADMINISTRATOR);
    registerNodes();
  }

  @Override
  public void close() {
    rm.stop();
  }

  private void registerNodes() throws Exception {
    for (SimNode node : nodes.values()) {
      node.register();
    }
  }

  private void start() throws Exception {
    // What a new process would begin with.
    DefaultMetricsSystem.shutdown();
    QueueMetrics.clearQueueMetrics();
    ClusterMetrics.destroy();
    ResourceUtils.resetResourceTypes(conf);
    // These keep the resource types of their first use, and Capacity loops for ever if they differ.
    MethodUtils.invokeMethod(Resources.none(), true, "initResourceMap");
    MethodUtils.invokeMethod(Resources.unbounded(), true, "initResourceMap");
    CSAssignment.NULL_ASSIGNMENT.setResource(Resource.newInstance(0, 0));
    CSAssignment.SKIP_ASSIGNMENT.setResource(Resource.newInstance(0, 0));
    rm = new SteppedResourceManager(clock, conf.getBoolean(WEB, false));
    try {
      rm.init(new YarnConfiguration(conf));
      rm.start();
    } catch (RuntimeException e) {
      rm.stop();
      throw e;
    }
    if (context().isHAEnabled()) {
      context().getRMAdminService().transitionToActive(BY_ADMINISTRATOR);
    }
  }
}
