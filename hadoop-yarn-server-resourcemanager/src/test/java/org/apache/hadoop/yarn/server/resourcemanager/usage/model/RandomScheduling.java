/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.records.UpdateContainerRequest;
import org.apache.hadoop.yarn.api.records.UpdatedContainer;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Scenes;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/**
 * Does random things to a real ResourceManager and predicts nothing, so it can do what the model
 * cannot follow: managed AMs, labels, reservations, placement and resizes that wait.
 */
public final class RandomScheduling {
  static final String RED = "red";
  static final String GPU = "gpu";
  /** Has half of the cluster as its maximum, and under Fair a limit for AMs. */
  static final String CAPPED = ClusterRule.PROD;
  private static final String CAPACITY = "yarn.scheduler.capacity.";

  private final SimCluster cluster;
  private final SchedulerKind scheduler;
  private final Random random;
  private final List<SimApp> apps = new ArrayList<>();
  /** The attempt that each application's AM has registered for. */
  private final Map<SimApp, RMAppAttempt> registered = new HashMap<>();
  private final List<SimNode> nodes = new ArrayList<>();
  private final List<String> log = new ArrayList<>();

  /** It starts without nodes, so every one of them joins late. */
  public RandomScheduling(ClusterRule rule, SchedulerKind scheduler, int seed) throws Exception {
    this.scheduler = scheduler;
    // The first numbers from neighbouring seeds are nearly the same.
    random = new Random(new Random(seed).nextLong());
    ClusterSettings settings = Scenes.withOpportunistic(ClusterRule.settings(scheduler))
        .withRecovery().withCustomResources(GPU)
        .setFair(CAPPED, "<maxResources>50%</maxResources><maxAMShare>0.5</maxAMShare>");
    if (scheduler == SchedulerKind.CAPACITY) {
      settings.withPartition(RED).set(CAPACITY + CAPPED + ".maximum-capacity", 50)
          .set(CAPACITY + CAPPED + ".accessible-node-labels." + RED + ".maximum-capacity", 50)
          .set(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER,
              random.nextBoolean() ? "scheduler" : "placement-processor");
    }
    cluster = rule.start(settings);
    if (scheduler == SchedulerKind.CAPACITY) {
      cluster.context().getNodeLabelManager()
          .addToCluserNodeLabels(List.of(NodeLabel.newInstance(RED, random.nextBoolean())));
    }
  }

  public SimCluster cluster() {
    return cluster;
  }

  /** The steps so far. */
  @Override
  public String toString() {
    return log.toString();
  }

  public void step() throws Exception {
    apps.removeIf(app -> app.app().isAppInCompletedStates());
    List<SimApp> running = apps.stream().filter(this::isRegistered).toList();
    int choice = random.nextInt(100);
    if (apps.isEmpty() || choice < 7) {
      submit();
    } else if (nodes.size() < 2 || choice < 16) {
      changeCluster();
    } else if (choice < 26) {
      changeApplication(pick(apps));
    } else if (running.isEmpty() || choice < 50) {
      allocate();
    } else if (choice < 72) {
      ask(pick(running));
    } else {
      changeContainer(pick(running));
    }
    // The state store has a thread of its own, and one save may lead to the next.
    Await.until("the state store", () -> isSaved() && isSaved());
  }

  public void endAll() throws Exception {
    log.add("kill all");
    for (SimApp app : apps) {
      if (!app.app().isAppInCompletedStates()) {
        app.kill();
      }
    }
    cluster.heartbeat();
  }

  private void submit() throws Exception {
    String queue = queue();
    String label = label();
    boolean isManaged = random.nextInt(3) > 0;
    log.add("submit " + (isManaged ? "managed " : "") + queue + " " + label);
    apps.add(cluster.submit(queue, "user" + random.nextInt(2), submission -> {
      submission.setUnmanagedAM(!isManaged);
      submission.setNodeLabelExpression(label);
      submission.setKeepContainersAcrossApplicationAttempts(isManaged && random.nextBoolean());
    }));
  }

  private void allocate() throws Exception {
    log.add("allocate");
    cluster.heartbeat();
    for (SimApp app : apps) {
      RMAppAttempt attempt = app.app().getCurrentAppAttempt();
      if (attempt.getAppAttemptState() == RMAppAttemptState.ALLOCATED) {
        app.startMaster();
      }
      if (attempt.getAppAttemptState() == RMAppAttemptState.LAUNCHED) {
        app.register();
        registered.put(app, attempt);
      }
      if (isRegistered(app)) {
        send(app, AllocateRequest.newBuilder());
      }
    }
  }

  private void ask(SimApp app) throws Exception {
    int count = random.nextInt(4);
    Resource size = size(1 + random.nextInt(3), random.nextInt(2));
    if (scheduler == SchedulerKind.CAPACITY && count > 0 && random.nextInt(4) == 0) {
      log.add("place " + count);
      send(app, AllocateRequest.newBuilder().schedulingRequests(List.of(
          SchedulingRequest.newBuilder().priority(Priority.newInstance(2))
              .allocationRequestId(log.size()).executionType(ExecutionTypeRequest.newInstance())
              .allocationTags(Set.of("worker"))
              .resourceSizing(ResourceSizing.newInstance(count, size)).build())));
    } else {
      ResourceRequest request = SimApp.request(count, size);
      request.setNodeLabelExpression(label());
      log.add("ask " + count + " " + size + " " + request.getNodeLabelExpression());
      send(app, AllocateRequest.newBuilder().askList(List.of(request)));
    }
  }

  private void changeApplication(SimApp app) throws Exception {
    Container master = app.app().getCurrentAppAttempt().getMasterContainer();
    int choice = random.nextInt(6);
    if (choice == 0) {
      log.add("kill");
      app.kill();
    } else if (choice == 1 && master != null && isRegistered(app)
        && cluster.node(master.getNodeId()) != null) {
      log.add("fail an AM");
      cluster.node(master.getNodeId()).finish(master.getId(), 1);
      allocate();
    } else if (scheduler != SchedulerKind.FIFO) {
      String queue = queue();
      log.add("move to " + queue);
      try {
        app.moveTo(queue);
      } catch (YarnException overItsMaximum) {
        log.add("refused");
      }
    }
  }

  private void changeContainer(SimApp app) throws Exception {
    List<RMContainer> workers = app.liveContainers().stream()
        .filter(one -> !one.isAMContainer() && one.getState() == RMContainerState.RUNNING)
        .sorted(Comparator.comparing(RMContainer::getContainerId)).toList();
    if (workers.isEmpty()) {
      allocate();
      return;
    }
    Container container = pick(workers).getContainer();
    int choice = random.nextInt(scheduler == SchedulerKind.FIFO ? 2 : 8);
    if (choice == 0) {
      log.add("finish");
      cluster.node(container.getNodeId()).finish(container.getId(), 0);
    } else if (choice == 1) {
      log.add("release");
      send(app, AllocateRequest.newBuilder().releaseList(List.of(container.getId())));
    } else if (choice == 2) {
      log.add("preempt");
      cluster.preempt(container);
    } else {
      for (int times = 1 + random.nextInt(2); times > 0; times--) {
        update(app, cluster.container(container.getId()).getContainer());
      }
    }
  }

  private void update(SimApp app, Container container) throws Exception {
    int gb = container.getResource().getVirtualCores();
    long gpus = container.getResource().getResourceValue(GPU);
    ContainerUpdateType type = container.getExecutionType() == ExecutionType.OPPORTUNISTIC
        ? ContainerUpdateType.PROMOTE_EXECUTION_TYPE
        : pick(List.of(ContainerUpdateType.INCREASE_RESOURCE, ContainerUpdateType.INCREASE_RESOURCE,
            ContainerUpdateType.DECREASE_RESOURCE, ContainerUpdateType.DEMOTE_EXECUTION_TYPE));
    Resource size = switch (type) {
      case INCREASE_RESOURCE -> size(Math.min(4, gb + 1 + random.nextInt(2)), gpus);
      case DECREASE_RESOURCE -> size(1, gpus);
      default -> null;
    };
    ExecutionType execution = switch (type) {
      case PROMOTE_EXECUTION_TYPE -> ExecutionType.GUARANTEED;
      case DEMOTE_EXECUTION_TYPE -> ExecutionType.OPPORTUNISTIC;
      default -> null;
    };
    log.add(type + " " + size);
    send(app, AllocateRequest.newBuilder().updateRequests(List.of(UpdateContainerRequest
        .newInstance(container.getVersion(), container.getId(), type, size, execution))));
  }

  private void changeCluster() throws Exception {
    String change = nodes.size() < 2 ? "add a node"
        : pick(List.of("add a node", "lose a node", "relabel", "relabel", "refresh", "restart"));
    log.add(change);
    if (change.equals("add a node")) {
      nodes.add(cluster.addNode(size(4 + 4 * random.nextInt(2), 4)));
    } else if (change.equals("lose a node")) {
      cluster.lose(nodes.remove(random.nextInt(nodes.size())));
    } else if (change.equals("relabel") && scheduler == SchedulerKind.CAPACITY) {
      Scenes.label(cluster, pick(nodes), random.nextInt(3) == 0 ? "" : RED);
    } else if (change.equals("refresh")) {
      cluster.refreshQueues(RandomHistory.LEAVES);
    } else if (change.equals("restart")) {
      allocate();
      cluster.restart();
      cluster.awaitIdle();
    }
  }

  /** One heartbeat of an AM, which starts what it gets and tells nodes of each update. */
  private void send(SimApp app, AllocateRequest.AllocateRequestBuilder request) throws Exception {
    AllocateResponse response = app.allocate(request);
    app.launch(Stream.concat(response.getAllocatedContainers().stream(),
        response.getUpdatedContainers().stream().map(UpdatedContainer::getContainer))
        .filter(one -> cluster.node(one.getNodeId()) != null).toList());
  }

  private boolean isSaved() throws InterruptedException {
    cluster.awaitIdle();
    return cluster.context().getRMApps().values().stream().noneMatch(app ->
        app.getState().name().endsWith("SAVING") || app.getAppAttempts().values().stream()
            .anyMatch(attempt -> attempt.getAppAttemptState().name().endsWith("SAVING")));
  }

  private boolean isRegistered(SimApp app) {
    RMAppAttempt attempt = app.app().getCurrentAppAttempt();
    return attempt == registered.get(app)
        && attempt.getAppAttemptState() == RMAppAttemptState.RUNNING;
  }

  private String queue() {
    String queue = scheduler == SchedulerKind.FIFO ? "default" : pick(RandomHistory.LEAVES);
    // Fair rejects an application whose queue may hold nothing.
    return nodes.isEmpty() && queue.equals(CAPPED) ? ClusterRule.ETL : queue;
  }

  private String label() {
    return scheduler == SchedulerKind.CAPACITY && random.nextInt(3) == 0 ? RED : "";
  }

  public static Resource size(int gb, long gpus) {
    return Resource.newInstance(gb * 1024L, gb, Map.of(GPU, gpus));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
