/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Leaf;
import org.apache.hadoop.yarn.server.resourcemanager.usage.QueueLimits;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.BeanUsage;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Breakdown;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Guarantee;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Scope;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/**
 * The rows of one Prometheus page. Only leaves have rows, so that a sum counts nothing twice. The
 * ledger's lock is held for one queue at a time, and no lock of the scheduler's at all.
 */
final class Scrape {
  private final UsageState state;
  private final boolean active;
  private final List<QueueRow> queues = new ArrayList<>();
  private final List<PartitionRow> partitions = new ArrayList<>();
  private final List<UserRow> users = new ArrayList<>();

  private Scrape(UsageState state, boolean active) {
    this.state = state;
    this.active = active;
  }

  static Scrape ofStandby(UsageState state) {
    return new Scrape(state, false);
  }

  static Scrape ofQueues(UsageState state) {
    Scrape scrape = new Scrape(state, true);
    state.queues().leaves().forEach(scrape::add);
    return scrape;
  }

  /**
   * The first pairs of queue and user get rows. A user stays in the row that they began in, and
   * leaves their losses there, so that no counter falls or jumps.
   */
  void addUsers() {
    List<Pair<BeanUsage, Work>> found = new ArrayList<>();
    Map<String, UserRow> overflow = new HashMap<>();
    Function<String, UserRow> overflowOf = queue -> overflow.computeIfAbsent(queue,
        unused -> new UserRow(TextFormat.labels("queue", queue, "overflow", "true")));
    for (QueueRow queue : queues) {
      BeanUsage own = queue.metrics().getUsage();
      // At one moment, or a user who goes meanwhile would be in neither figure.
      synchronized (state.ledger()) {
        if (own.queue().lostByFormerOverflow().containers() > 0) {
          overflowOf.apply(queue.leaf.path()).lost = own.queue().lostByFormerOverflow();
        }
        if (own.users() != null) {
          own.users().values().forEach(user -> found.add(
              Pair.of(user.getUsage(), user.getUsage().totals().lost(Outcome.PREEMPTED))));
        }
      }
    }
    found.sort((a, b) -> Long.signum(a.getKey().createdAtNanos() - b.getKey().createdAtNanos()));
    decideSeries(found.stream().map(Pair::getKey).collect(Collectors.toList()));
    for (Pair<BeanUsage, Work> user : found) {
      Scope scope = user.getKey().scope();
      UserRow row;
      if (user.getKey().series() == BeanUsage.Series.OWN) {
        row = new UserRow(TextFormat.labels("queue", scope.queue(), "user", scope.user()));
        users.add(row);
      } else {
        row = overflowOf.apply(scope.queue());
      }
      row.lost = row.lost.plus(user.getValue());
      row.beans.add(user.getKey().metrics());
    }
    users.addAll(overflow.values());
  }

  UsageState state() {
    return state;
  }

  boolean isActive() {
    return active;
  }

  /** Queues that have had an application. */
  List<QueueRow> queues() {
    return queues;
  }

  /** Every leaf in the default partition, and in any other where it has a share or a container. */
  List<PartitionRow> partitions() {
    return partitions;
  }

  List<UserRow> users() {
    return users;
  }

  private void decideSeries(List<BeanUsage> oldestFirst) {
    // Against other scrapes.
    synchronized (state) {
      long free = state.settings().maxPrometheusUsers()
          - oldestFirst.stream().filter(bean -> bean.series() == BeanUsage.Series.OWN).count();
      for (BeanUsage bean : oldestFirst) {
        if (bean.series() == BeanUsage.Series.UNDECIDED) {
          bean.setSeries(free-- > 0 ? BeanUsage.Series.OWN : BeanUsage.Series.OVERFLOW);
        }
      }
    }
  }

  private void add(Leaf leaf) {
    byte[] labels = TextFormat.labels("queue", leaf.path());
    BeanUsage own = leaf.metrics().getUsage();
    Totals totals = own.totals();
    if (totals != Totals.EMPTY) {
      queues.add(new QueueRow(labels, leaf, totals, own.breakdown()));
    }
    if (leaf.isDeleted()) {
      return;
    }
    partitions.add(new PartitionRow(labels, leaf.metrics(), leaf.guarantees().get(""), totals,
        state.queues().limits(leaf.path(), "")));
    for (BeanUsage bean : own.queue().labelledPartitions()) {
      String partition = bean.scope().partition();
      Guarantee guarantee = leaf.guarantees().get(partition);
      QueueLimits limits = state.queues().limits(leaf.path(), partition);
      if (guarantee != null || bean.metrics().getAggregateAllocatedContainers() > 0
          || bean.metrics().getAllocatedContainers() > 0
          || bean.metrics().getPendingContainers() > 0
          || bean.metrics().getReservedContainers() > 0 || limits.mastersMb() > 0) {
        partitions.add(new PartitionRow(
            TextFormat.labels("queue", leaf.path(), "partition", partition), bean.metrics(),
            guarantee == null ? Guarantee.NONE : guarantee, totals, limits));
      }
    }
  }

  static final class QueueRow extends TextFormat.Row {
    private final Leaf leaf;
    private final Totals totals;
    private final Breakdown breakdown;

    QueueRow(byte[] labels, Leaf leaf, Totals totals, Breakdown breakdown) {
      super(labels);
      this.leaf = leaf;
      this.totals = totals;
      this.breakdown = breakdown;
    }

    QueueMetrics metrics() {
      return leaf.metrics();
    }

    Totals totals() {
      return totals;
    }

    Breakdown breakdown() {
      return breakdown;
    }
  }

  static final class PartitionRow extends TextFormat.Row {
    private final QueueMetrics metrics;
    private final Guarantee guarantee;
    private final QueueLimits limits;
    private final boolean idle;

    PartitionRow(byte[] labels, QueueMetrics metrics, Guarantee guarantee, Totals totals,
        QueueLimits limits) {
      super(labels);
      this.limits = limits;
      this.metrics = metrics;
      this.guarantee = guarantee;
      idle = totals == Totals.EMPTY;
    }

    QueueMetrics metrics() {
      return metrics;
    }

    Guarantee guarantee() {
      return guarantee;
    }

    QueueLimits limits() {
      return limits;
    }

    /** Whether its queue has never had an application. */
    boolean isIdle() {
      return idle;
    }
  }

  /** One user of a queue, or all of its users past the cap. */
  static final class UserRow extends TextFormat.Row {
    private final List<QueueMetrics> beans = new ArrayList<>(1);
    private Work lost = Work.NONE;

    UserRow(byte[] labels) {
      super(labels);
    }

    List<QueueMetrics> beans() {
      return beans;
    }

    Work lost() {
      return lost;
    }
  }
}
