/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.consumption;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.apache.hadoop.thirdparty.com.google.common.cache.Cache;
import org.apache.hadoop.thirdparty.com.google.common.cache.CacheBuilder;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.RateLimiter;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Traffic;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which containers each node may report on, and what it has said of them. Thread-safe; the calls
 * that schedulers make never wait for a report.
 */
public final class ConsumptionBook implements LatestConsumption {
  private static final Logger LOG = LoggerFactory.getLogger(ConsumptionBook.class);
  private static final int ENDED_KEPT = 5000;
  /** How long a node that is in touch may take over a killed container's last report. */
  private static final long PATIENCE_MS = TimeUnit.MINUTES.toMillis(1);

  private final LongSupplier clock;
  private final Map<NodeId, NodeRecord> nodes = new ConcurrentHashMap<>();
  private final Map<ApplicationId, ApplicationRecord> applications = new ConcurrentHashMap<>();
  private final Cache<ContainerId, ContainerRecord> ended =
      CacheBuilder.newBuilder().maximumSize(ENDED_KEPT).build();
  /**
   * Containers that the scheduler has freed, and whose nodes fell silent about them. A node may
   * yet bring one back, so its record stays for as long as its application.
   */
  private final Map<ContainerId, ContainerRecord> unconfirmed = new ConcurrentHashMap<>();
  private final AtomicLong dropped = new AtomicLong();
  private final RateLimiter logLimit = RateLimiter.create(1.0 / 60);

  public ConsumptionBook(LongSupplier clock) {
    this.clock = clock;
  }

  public NodeRecord node(NodeId id) {
    NodeRecord node = nodes.get(id);
    return node != null ? node
        : nodes.computeIfAbsent(id, unused -> new NodeRecord(id, clock.getAsLong()));
  }

  /** A registering node has this container, of which so much has been charged before. */
  public void claimed(NodeRecord node, ContainerId id, Consumption charged, Payer payer) {
    if (reopen(node.id(), id) != null || ended.getIfPresent(id) == null) {
      ContainerRecord record = open(node, id, charged);
      if (payer != null) {
        record.expectFor(payer, clock.getAsLong());
      }
    }
  }

  /** The scheduler has recovered a container, which its node may have claimed. */
  public void recovered(NodeId node, ContainerId id, Payer payer) {
    reopen(node, id);
    find(node, id).ifPresent(record -> {
      record.expectFor(payer, clock.getAsLong());
      record.settle(this::application);
    });
  }

  /** Who was last charged for a container that the node may still have; null if nobody. */
  public Payer payerOf(NodeId node, ContainerId id) {
    ContainerRecord record = find(node, id).orElseGet(() -> unconfirmed.get(id));
    return record == null ? null : record.payer();
  }

  /**
   * The scheduler is about to forget a container that may still run.
   *
   * @return its figures so far, or null if it has none
   */
  public Consumption awaitLast(NodeId node, ContainerId id, Payer payer) {
    reopen(node, id);
    ContainerRecord record = ended.getIfPresent(id);
    if (record == null || !record.node().equals(node)) {
      record = open(node(node), id, Consumption.NONE);
      record.expectFor(payer, clock.getAsLong());
    }
    return record.last();
  }

  /** What a node has said of a container that has ended; null if nothing. */
  public Consumption lastOf(NodeId node, ContainerId id) {
    return find(node, id).map(ContainerRecord::last).orElse(null);
  }

  /**
   * Takes one report.
   *
   * @param inScheduler gives the container's payer if it runs on that node, and otherwise null
   */
  public void report(NodeRecord node, ContainerId id, Consumption figures,
      Supplier<Payer> inScheduler) {
    ContainerRecord record = node.containers().get(id);
    if (record == null) {
      record = reopen(node.id(), id);
    }
    if (record == null) {
      ContainerRecord past = ended.getIfPresent(id);
      if (past != null && past.node().equals(node.id())) {
        return;
      }
      Payer payer = inScheduler.get();
      if (payer != null) {
        awaitLast(node.id(), id, payer);
      }
      // If the scheduler has just dropped it, it is awaited by now.
      record = node.containers().get(id);
    }
    String fault = record == null ? "it is not a container of that node"
        : ContainerRecord.absurdity(figures, record.payer());
    if (fault == null) {
      record.take(figures, clock.getAsLong());
      record.settle(this::application);
    } else {
      drop(node, id, fault);
    }
  }

  /** Its node will say no more of it. */
  public void completed(NodeRecord node, ContainerId id) {
    ContainerRecord record = node.containers().get(id);
    if (record != null) {
      record.complete();
      unconfirmed.remove(id);
      if (record.payer() != null) {
        retire(node, record);
      }
    }
  }

  /** Whether any container of that node has a record. */
  public boolean expectsReports(NodeRecord node) {
    return !node.containers().isEmpty();
  }

  public void drop(NodeRecord node, Object subject, String why) {
    long count = dropped.incrementAndGet();
    if (logLimit.tryAcquire()) {
      LOG.warn("Dropped the report of {} on {}: {}. Dropped so far: {}",
          node.id(), subject, why, count);
    }
  }

  /** Forgets what the ResourceManager has forgotten. */
  public void sweep(Predicate<NodeId> hasNode, Predicate<ApplicationId> hasApplication) {
    long now = clock.getAsLong();
    for (NodeRecord node : new ArrayList<>(nodes.values())) {
      boolean isGone = !hasNode.test(node.id()) && now - node.heardAt() > PATIENCE_MS;
      for (ContainerRecord record : node.containers().values()) {
        boolean isUnclaimed = record.payer() == null;
        boolean isOverdue = (isUnclaimed || !record.isRunning())
            && node.heardAt() - record.heardAt() > PATIENCE_MS;
        if (isGone || isOverdue || (record.isCompleted() && !isUnclaimed)) {
          // A node that is in touch never says anything of a container that was not launched.
          boolean mayStillRun =
              !isUnclaimed && !record.isCompleted() && (isGone || record.hasReported());
          if (mayStillRun) {
            unconfirmed.put(record.id(), record);
          }
          retire(node, record);
        }
      }
      if (isGone) {
        nodes.remove(node.id());
      }
    }
    applications.keySet().removeIf(hasApplication.negate());
    unconfirmed.keySet()
        .removeIf(id -> !hasApplication.test(id.getApplicationAttemptId().getApplicationId()));
  }

  public long dropped() {
    return dropped.get();
  }

  public Collection<NodeRecord> nodes() {
    return Collections.unmodifiableCollection(nodes.values());
  }

  public Collection<ApplicationRecord> applications() {
    return Collections.unmodifiableCollection(applications.values());
  }

  /** Those that have reported: all that run, and the last few thousand that have ended. */
  public Stream<ContainerRecord> containers() {
    Stream<ContainerRecord> open =
        nodes.values().stream().flatMap(node -> node.containers().values().stream());
    return Stream.concat(open, ended.asMap().values().stream()).distinct()
        .filter(record -> record.payer() != null && record.hasReported());
  }

  @Override
  public Optional<Consumption> ofContainer(NodeId node, ContainerId container) {
    return find(node, container).filter(ContainerRecord::isRunning)
        .filter(ContainerRecord::hasReported).map(ContainerRecord::latest);
  }

  @Override
  public OptionalDouble coresOf(NodeId node, ContainerId container) {
    return find(node, container).map(ContainerRecord::cores).orElse(OptionalDouble.empty());
  }

  @Override
  public Map<Traffic, Float> ofNode(NodeId id) {
    NodeRecord node = nodes.get(id);
    return node == null ? Collections.emptyMap() : node.traffic();
  }

  private Optional<ContainerRecord> find(NodeId node, ContainerId id) {
    return Optional.ofNullable(nodes.get(node)).map(record -> record.containers().get(id));
  }

  private ContainerRecord open(NodeRecord node, ContainerId id, Consumption charged) {
    return node.containers().computeIfAbsent(id,
        unused -> new ContainerRecord(id, node.id(), charged, clock.getAsLong()));
  }

  /** Expects reports again on an unconfirmed container of that node; null if it is none. */
  private ContainerRecord reopen(NodeId node, ContainerId id) {
    ContainerRecord record = unconfirmed.get(id);
    if (record == null || !record.node().equals(node)) {
      return null;
    }
    record.reopen(clock.getAsLong());
    node(node).containers().put(id, record);
    ended.invalidate(id);
    return record;
  }

  private void retire(NodeRecord node, ContainerRecord record) {
    record.complete();
    record.settle(this::application);
    if (record.payer() == null) {
      drop(node, record.id(), "the scheduler has not recovered it");
    } else if (record.hasReported()) {
      ended.put(record.id(), record);
    }
    node.containers().remove(record.id());
  }

  private ApplicationRecord application(AttemptInfo owner) {
    return applications.computeIfAbsent(owner.id().getApplicationId(),
        unused -> new ApplicationRecord(owner));
  }
}
