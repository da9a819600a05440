/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;

import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.metrics2.lib.MetricsAnnotations;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.PartitionQueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Account;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Breakdown;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Scope;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Starvation;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Tally;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Totals;

/** Where one {@code QueueMetrics} bean stands: its queue, user and partition. Thread-safe. */
public final class BeanUsage {
  /** Whether a user has series of their own in Prometheus. Once decided, it stays. */
  public enum Series { UNDECIDED, OWN, OVERFLOW }

  private static final MetricsInfo QUEUE = Interns.info("Queue", "The queue's full path");
  private static final MetricsInfo USER = Interns.info("User", "The user's name");
  private static final MetricsInfo PARTITION = Interns.info("Partition", "The node label");
  private static final long BUSY = Long.MIN_VALUE;

  private final QueueCounts metrics;
  private final ConcurrentMap<String, QueueMetrics> users;
  // Set once, before the bean is handed out.
  private long createdAtNanos;
  private QueueBeans queue;
  private BeanTree tree;
  private Scope scope;
  private Account account;
  private boolean isWholePartition;
  private Tally alone;
  private volatile Series series = Series.UNDECIDED;
  // For the sweep.
  private long idleSince = BUSY;
  private long submittedThen;

  BeanUsage(QueueCounts metrics, ConcurrentMap<String, QueueMetrics> users) {
    this.metrics = metrics;
    this.users = users;
  }

  public QueueMetrics metrics() {
    return (QueueMetrics) metrics;
  }

  /** The beans of its users; null if it has none. */
  public Map<String, QueueMetrics> users() {
    return users;
  }

  /** False if a fault kept it out of its queue's tree. It then has no figures. */
  public boolean isBound() {
    return account != null;
  }

  public QueueBeans queue() {
    return queue;
  }

  public Scope scope() {
    return scope;
  }

  public long createdAtNanos() {
    return createdAtNanos;
  }

  public Series series() {
    return series;
  }

  public void setSeries(Series decided) {
    series = decided;
  }

  /** What the ledger has for it, without the window. */
  public Totals totals() {
    return tree.ledger().readCumulative(queue.node(), account);
  }

  /** What the ledger has for its queue alone. */
  public Breakdown breakdown() {
    return tree.ledger().readBreakdown(queue.node());
  }

  public List<Starvation> starvation() {
    return queue.node().starvation();
  }

  /** How much it has of the resource with that number. */
  public long amount(Holding holding, int resource) {
    // Reservations are posted at once.
    return holding == Holding.RESERVED
        ? account.count(holding.slot(resource)) : count(holding.slot(resource));
  }

  /** Fair takes the root's from the cluster's, and admits ApplicationMasters by what is left. */
  long allocated(int resource) {
    Resource ownRecord = tree.allocatedByFairIfDistrusted();
    return ownRecord != null && queue.isRoot() && scope.isWholeQueue()
        ? ownRecord.getResourceInformation(resource).getValue()
        : amount(Holding.ALLOCATED, resource);
  }

  /** The own counts of a leaf and the root are always up to date, and need no lock. */
  long count(int slot) {
    if (queue.isInner() || !scope.isWholeQueue()) {
      tree.ledger().settle();
    }
    return account.count(slot);
  }

  QueueCounts counts() {
    return metrics;
  }

  /** A tally for this bean alone. Needs the ledger's lock. */
  Tally alone() {
    if (alone == null) {
      alone = new Tally(tree.ledger(), account);
    }
    return alone;
  }

  BeanTree tree() {
    return tree;
  }

  Account account() {
    return account;
  }

  void bind(QueueBeans beans, String user, String partition) {
    createdAtNanos = System.nanoTime();
    queue = beans;
    tree = beans.tree();
    scope = new Scope(beans.path(), user, partition);
    synchronized (tree.ledger()) {
      account = beans.node().account(user, partition);
    }
  }

  /** Sets its tags. A null path stands for a whole partition. */
  void name(String path) {
    isWholePartition = path == null;
    if (scope.partition() != null) {
      metrics.tag(PARTITION, scope.partition());
    }
    if (path != null) {
      metrics.tag(QUEUE, path);
    }
    if (scope.user() != null) {
      metrics.tag(USER, scope.user());
    }
  }

  /**
   * Fills in the annotated fields of a scheduler's subclass, which stock gets by registering the
   * bean. No scheduler runs without them, so it works on an unbound bean too. It adds the last tag.
   */
  void annotateAsStockDoes() {
    if (metrics.getClass() != QueueMetrics.class && !(metrics instanceof PartitionQueueMetrics)) {
      MetricsAnnotations.newSourceBuilder(metrics);
    }
  }

  void cache() {
    if (scope.user() == null && !tree.isRehearsal()) {
      QueueMetrics.getQueueMetrics().put(cacheKey(), metrics());
    }
  }

  void register() {
    tree.registrar().register(metrics.getMetricsSystem(), beanName(), metrics());
  }

  void unregister() {
    tree.registrar().unregister(metrics.getMetricsSystem(), beanName(), metrics());
  }

  void uncache() {
    QueueMetrics.getQueueMetrics().remove(cacheKey(), metrics);
  }

  /** Whether its user has had no application for that long. */
  boolean hasBeenIdle(long now, long idleMs) {
    long submitted = account.count(Count.SUBMITTED.slot());
    if (account.count(Count.PENDING.slot()) + account.count(Count.RUNNING.slot()) > 0) {
      idleSince = BUSY;
    } else if (idleSince == BUSY || submitted != submittedThen) {
      idleSince = now;
    }
    submittedThen = submitted;
    return idleSince != BUSY && now - idleSince >= idleMs;
  }

  private String beanName() {
    return BeanNames.of(isWholePartition ? null : scope.queue(), scope.user(), scope.partition());
  }

  /** As in stock's map of all beans but users'. */
  private String cacheKey() {
    String partition = scope.partition();
    if (partition == null) {
      return scope.queue();
    }
    String label = partition.isEmpty() ? QueueMetrics.DEFAULT_PARTITION : partition;
    return label + QueueMetrics.METRIC_NAME_DELIMITER + (isWholePartition ? "" : scope.queue());
  }
}
