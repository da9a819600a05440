/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.model;

import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RemoteNode;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ClusterRule;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Scenes;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageHooks;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** Does random things to a real ResourceManager, and tells the model of each. */
final class RandomHistory {
  static final List<String> LEAVES = List.of(ClusterRule.ETL, ClusterRule.ADHOC, ClusterRule.PROD);

  private final ClusterRule rule;
  private final SimCluster cluster;
  private final boolean isCapacity;
  private final Random random;
  private final int nodeGb;
  private final Model model = new Model();
  private final Map<Model.App, SimApp> masters = new HashMap<>();
  private final List<SimNode> nodes = new ArrayList<>();
  private final Set<SimNode> labelled = new HashSet<>();
  private final List<String> log = new ArrayList<>();

  RandomHistory(ClusterRule rule, SchedulerKind scheduler, boolean web, int seed) throws Exception {
    this.rule = rule;
    isCapacity = scheduler == SchedulerKind.CAPACITY;
    random = new Random(seed);
    // Only on a full cluster does it show which request an allocation serves.
    nodeGb = seed % 4 < 2 ? 8 : 2;
    ClusterSettings settings =
        Scenes.withOpportunistic(ClusterRule.settings(scheduler))
            .withRecovery().set(SimCluster.WEB, web);
    cluster = rule.start(isCapacity ? settings.withPartition("red") : settings);
    for (int i = 0; i < 3; i++) {
      nodes.add(cluster.addNode(ClusterRule.gb(nodeGb)));
    }
  }

  Model model() {
    return model;
  }

  SimCluster cluster() {
    return cluster;
  }

  /** The steps so far. */
  @Override
  public String toString() {
    return log.toString();
  }

  void step() throws Exception {
    long ms = random.nextInt(3) * random.nextInt(5000);
    rule.advance(ms);
    model.pass(ms);
    int choice = random.nextInt(100);
    if (model.apps().isEmpty() || choice < 8) {
      String queue = pick(LEAVES);
      log.add("submit to " + queue);
      SimApp master = cluster.submit(queue, "user" + random.nextInt(3));
      masters.put(model.submit(queue), master);
    } else if (choice < 30) {
      allocate();
    } else if (choice < 58 || model.tasks().isEmpty()) {
      changeApplication(pick(model.apps()));
    } else if (choice < 92) {
      changeContainer(pick(model.tasks()));
    } else {
      changeCluster();
    }
  }

  void endAll() throws Exception {
    for (Model.App app : model.apps()) {
      masters.get(app).kill();
      app.end();
    }
  }

  private void allocate() throws Exception {
    log.add("allocate");
    cluster.heartbeat();
    for (Model.App app : model.apps()) {
      List<Container> given = masters.get(app).ask();
      masters.get(app).launch(given);
      given.forEach(one -> app.get(one, labelled.contains(cluster.node(one.getNodeId()))));
    }
  }

  private void changeApplication(Model.App app) throws Exception {
    int choice = random.nextInt(12) - 2;
    if (choice < 0) {
      runOpportunistic(app);
    } else if (choice < 7) {
      int count = random.nextInt(6);
      log.add("ask for " + count);
      masters.get(app).ask(SimApp.request(count, ClusterRule.gb(1)));
      app.want(count);
    } else if (choice < 9) {
      String queue = pick(LEAVES.stream().filter(leaf -> !leaf.equals(app.queue())).toList());
      log.add("move to " + queue);
      masters.get(app).moveTo(queue);
      app.moveTo(queue);
    } else {
      log.add("kill");
      masters.get(app).kill();
      app.end();
    }
  }

  private void runOpportunistic(Model.App app) throws Exception {
    log.add("opportunistic");
    allocate();
    ResourceRequest request = Scenes.opportunistic(1, ClusterRule.gb(1));
    request.setPriority(Priority.newInstance(2));
    request.setAllocationRequestId(log.size());
    SimApp master = masters.get(app);
    // The allocator lists the nodes on a timer of its own.
    Set<NodeId> ids = nodes.stream().map(SimNode::id).collect(Collectors.toSet());
    Await.until("the allocator's nodes", () -> ids.equals(((List<?>) MethodUtils.invokeMethod(
        cluster.context().getApplicationMasterService(), true, "getLeastLoadedNodes")).stream()
        .map(node -> ((RemoteNode) node).getNodeId()).collect(Collectors.toSet())));
    List<Container> given = Scenes.poll(master, master.ask(request), 1);
    master.launch(given);
    app.get(given.get(0), labelled.contains(cluster.node(given.get(0).getNodeId())));
    allocate();
  }

  private void changeContainer(Model.Task task) throws Exception {
    Container container = task.container();
    SimApp master = masters.get(task.app());
    String change = pick(List.of("finish", "release", "warn", "warn", "preempt", "resize"));
    log.add(change);
    switch (change) {
      case "finish" -> {
        cluster.node(container.getNodeId()).finish(container.getId(), 0);
        task.finish();
        allocate();
      }
      case "release" -> {
        master.release(container);
        task.release();
      }
      case "warn" -> {
        UsageHooks.of(cluster.container(container.getId())).warned();
        task.warn();
      }
      case "preempt" -> {
        cluster.preempt(container);
        task.preempt();
      }
      default -> resize(task, master);
    }
  }

  /** The scheduler decides when an increase is given, so the test waits for it alone. */
  private void resize(Model.Task task, SimApp master) throws Exception {
    SimNode node = cluster.node(task.container().getNodeId());
    boolean grows = task.mb() == 1024;
    long held = model.tasks().stream()
        .filter(other -> other.container().getNodeId().equals(node.id())).mapToLong(Model.Task::mb)
        .sum();
    if (!isCapacity || !labelled.isEmpty() || held >= (nodeGb - 1) * 1024
        || model.bean("root").get("PendingContainers") > 0) {
      return;
    }
    allocate();
    if (task.isOpportunistic()) {
      promote(task, master, node);
      return;
    }
    Resource size = ClusterRule.gb(grows ? 2 : 1);
    Scenes.resize(cluster, master, task.container(),
        grows ? ContainerUpdateType.INCREASE_RESOURCE
        : ContainerUpdateType.DECREASE_RESOURCE, size);
    node.report(task.container()).setAllocatedResource(size);
    task.resize(size.getMemorySize());
  }

  private void promote(Model.Task task, SimApp master, SimNode node) throws Exception {
    log.add("promote");
    Scenes.update(cluster, master, task.container(), ContainerUpdateType.PROMOTE_EXECUTION_TYPE,
        null, ExecutionType.GUARANTEED);
    allocate();
    assertEquals(ExecutionType.GUARANTEED,
        cluster.container(task.container().getId()).getExecutionType());
    node.report(task.container()).setExecutionType(ExecutionType.GUARANTEED);
    task.promote();
  }

  private void changeCluster() throws Exception {
    SimNode node = pick(nodes);
    List<Model.Task> onNode = model.tasks().stream()
        .filter(task -> task.container().getNodeId().equals(node.id())).toList();
    String change = pick(List.of("lose a node", "relabel", "refresh", "restart"));
    log.add(change);
    if (change.equals("lose a node")) {
      cluster.lose(node);
      onNode.forEach(Model.Task::finish);
      labelled.remove(node);
      nodes.set(nodes.indexOf(node), cluster.addNode(ClusterRule.gb(nodeGb)));
    } else if (change.equals("relabel") && isCapacity) {
      boolean labels = labelled.add(node) || !labelled.remove(node);
      Scenes.label(cluster, node, labels ? "red" : "");
      onNode.forEach(task -> task.setLabelled(labels));
    } else if (change.equals("refresh")) {
      cluster.refreshQueues(LEAVES);
    } else if (change.equals("restart")) {
      restart();
    }
  }

  private void restart() throws Exception {
    // Nodes first kill what the old ResourceManager has ended.
    allocate();
    for (Model.Task task : model.tasks()) {
      cluster.node(task.container().getNodeId()).report(task.container()).setCreationTime(0);
    }
    // Two spells that began in the same millisecond would be one writer of history.
    rule.advance(10);
    model.pass(10);
    cluster.restart();
    model.restart();
    for (Model.App app : model.apps()) {
      masters.get(app).register();
      masters.get(app).ask();
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
