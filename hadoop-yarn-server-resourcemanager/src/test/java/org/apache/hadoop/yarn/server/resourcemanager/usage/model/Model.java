/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.model;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.Bean.queue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ExecutionType;

/**
 * Predicts the figures of a cluster by the definitions alone, in the most naive way. It shares no
 * code with the ledger: it is told what happened, and adds to each figure as time passes.
 */
final class Model {
  private final List<App> apps = new ArrayList<>();
  /** By leaf and then attribute. Time is in milliseconds. */
  private final Map<String, Map<String, Long>> sums = new HashMap<>();
  /** Allocated MB-milliseconds by leaf, through restarts. */
  private final Map<String, Long> history = new TreeMap<>();
  private long now;

  /** An application. */
  final class App {
    private final Deque<Long> askedAt = new ArrayDeque<>();
    private final List<Task> tasks = new ArrayList<>();
    private String queue;
    private boolean awaitsFirst = true;
    private long waited;

    List<Task> tasks() {
      return List.copyOf(tasks);
    }

    String queue() {
      return queue;
    }

    void want(int count) {
      while (askedAt.size() < count) {
        askedAt.addLast(now);
      }
      while (askedAt.size() > count) {
        askedAt.removeLast();
      }
    }

    void moveTo(String other) {
      queue = other;
    }

    /** An opportunistic container is given at once. */
    Task get(Container container, boolean isLabelled) {
      Task task = new Task(this, container);
      add("ContainerAllocationDelayNumOps", 1);
      add("ContainerAllocationDelayTotalMs", task.isOpportunistic ? 0
          : now - askedAt.removeFirst());
      if (awaitsFirst) {
        awaitsFirst = false;
        add("AppAttemptFirstContainerAllocationDelayNumOps", 1);
        add("AppAttemptFirstContainerAllocationDelayTotalMs", waited);
      }
      task.isLabelled = isLabelled;
      tasks.add(task);
      return task;
    }

    void end() {
      apps.remove(this);
    }

    private void add(String attribute, long amount) {
      sums.computeIfAbsent(queue, unused -> new HashMap<>()).merge(attribute, amount, Long::sum);
    }
  }

  /** A container. */
  static final class Task {
    private final App app;
    private final Container container;
    private long mb;
    private long mbMs;
    private boolean isLabelled;
    private boolean isWarned;
    private boolean isOpportunistic;

    private Task(App app, Container container) {
      this.app = app;
      this.container = container;
      mb = container.getResource().getMemorySize();
      isOpportunistic = container.getExecutionType() == ExecutionType.OPPORTUNISTIC;
    }

    App app() {
      return app;
    }

    Container container() {
      return container;
    }

    long mb() {
      return mb;
    }

    boolean isLabelled() {
      return isLabelled;
    }

    void setLabelled(boolean labelled) {
      isLabelled = labelled;
    }

    void resize(long newMb) {
      mb = newMb;
    }

    boolean isOpportunistic() {
      return isOpportunistic;
    }

    void promote() {
      isOpportunistic = false;
    }

    void warn() {
      isWarned = true;
    }

    void finish() {
      app.tasks.remove(this);
    }

    void release() {
      finish();
      if (isWarned) {
        lose("Yielded");
      }
    }

    void preempt() {
      finish();
      lose("Preempted");
      app.add("AggregateMemoryMBPreempted", mb);
    }

    private void lose(String how) {
      app.add("AggregateContainers" + how, 1);
      app.add("AggregateMemoryMBSeconds" + how, mbMs);
    }
  }

  App submit(String queue) {
    App app = new App();
    app.queue = queue;
    apps.add(app);
    return app;
  }

  List<App> apps() {
    return List.copyOf(apps);
  }

  List<Task> tasks() {
    return apps.stream().flatMap(app -> app.tasks.stream()).toList();
  }

  void pass(long ms) {
    now += ms;
    apps.forEach(app -> app.waited += app.askedAt.isEmpty() ? 0 : ms);
    for (Task task : tasks()) {
      task.mbMs += task.mb * ms;
      task.app.add("AggregateMemoryMBSecondsAllocated", task.mb * ms);
      history.merge(task.app.queue, task.mb * ms, Long::sum);
    }
  }

  /** Counters, requests and warnings are gone, and nodes do not know their containers' ages. */
  void restart() {
    sums.clear();
    for (App app : apps) {
      app.askedAt.clear();
      app.awaitsFirst = false;
    }
    for (Task task : tasks()) {
      task.mbMs = 0;
      task.isWarned = false;
    }
  }

  Map<String, Long> history() {
    return history;
  }

  /** What that queue's bean must show. */
  Map<String, Long> bean(String path) {
    Predicate<String> isBelow = leaf -> (leaf + ".").startsWith(path + ".");
    Map<String, Long> bean = new TreeMap<>();
    for (String counter : List.of("AggregateContainersPreempted", "AggregateContainersYielded",
        "AggregateMemoryMBPreempted", "AggregateMemoryMBSecondsPreempted",
        "AggregateMemoryMBSecondsYielded", "AggregateMemoryMBSecondsAllocated",
        "ContainerAllocationDelayNumOps", "ContainerAllocationDelayTotalMs",
        "AppAttemptFirstContainerAllocationDelayNumOps",
        "AppAttemptFirstContainerAllocationDelayTotalMs")) {
      long sum = sums.keySet().stream().filter(isBelow)
          .mapToLong(leaf -> sums.get(leaf).getOrDefault(counter, 0L)).sum();
      bean.put(counter, counter.contains("Seconds") ? Math.round(sum / 1000.0) : sum);
    }
    List<App> below = apps.stream().filter(app -> isBelow.test(app.queue)).toList();
    List<Task> unlabelled = below.stream().flatMap(app -> app.tasks.stream())
        .filter(task -> !task.isLabelled && !task.isOpportunistic).toList();
    bean.put("AllocatedContainers", (long) unlabelled.size());
    bean.put("AllocatedMB", unlabelled.stream().mapToLong(Task::mb).sum());
    bean.put("PendingContainers", below.stream().mapToLong(app -> app.askedAt.size()).sum());
    bean.put("OldestPendingRequestAgeMs",
        now - below.stream().flatMap(app -> app.askedAt.stream()).reduce(now, Math::min));
    return bean;
  }
}
