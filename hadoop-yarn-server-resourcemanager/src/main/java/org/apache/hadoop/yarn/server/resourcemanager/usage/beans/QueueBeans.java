/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Outcome;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.QueueNode;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/**
 * One queue's beans: its own, its users', its partitions' and their users'. Finding one takes no
 * lock. All else needs the ledger's, and leaves the registrar to be flushed.
 */
public final class QueueBeans {
  private static final long NEVER = Long.MIN_VALUE;
  /** Capacity makes a bean when it parses a queue, and lists the queue when its refresh ends. */
  private static final long LONGEST_REFRESH_MS = TimeUnit.MINUTES.toMillis(10);

  private final BeanTree tree;
  private final QueueBeans parent;
  private final QueueNode node;
  private final String path;
  private final BeanUsage own;
  private final boolean countsUsers;
  private final Map<String, BeanUsage> partitions = new ConcurrentHashMap<>(2);
  /** Only the root has the beans of whole partitions. */
  private final Map<String, BeanUsage> wholePartitions;
  /** By user, or by null if users are not counted. */
  private final Map<String, Tallies> tallies = new HashMap<>(2);
  /** Weak, since a refresh parses a whole new tree of queues and keeps only a part. */
  private volatile WeakReference<Queue> parentQueue;
  private volatile Work lostByFormerOverflow = Work.NONE;
  private volatile BeanUsage defaultPartition;
  private volatile List<BeanUsage> labelled = Collections.emptyList();
  private volatile boolean hasChildren;
  private volatile boolean removed;
  private boolean shown;
  private boolean wasListed;
  private long missingSince = NEVER;

  QueueBeans(BeanUsage own, String path, Queue above, Configuration conf) {
    QueueMetrics parentBean = above == null ? null : above.getMetrics();
    // A mock has no usage.
    BeanUsage parentUsage = parentBean == null ? null : parentBean.getUsage();
    if (parentUsage != null && !parentUsage.isBound()) {
      throw new IllegalStateException("the parent of " + path + " has no figures");
    }
    parent = parentUsage == null ? null : parentUsage.queue();
    tree = parent == null ? new BeanTree(conf) : parent.tree;
    node = tree.ledger().queue(path, parent == null ? null : parent.node);
    if (own.users() == null) {
      node.keepNoUsers();
    }
    this.own = own;
    this.path = path;
    countsUsers = own.users() != null || (parent != null && parent.countsUsers);
    wholePartitions = parent == null ? new ConcurrentHashMap<>(2) : Collections.emptyMap();
    parentQueue = new WeakReference<>(above);
    if (parent != null) {
      parent.hasChildren = true;
      if (parent.isRoot() && above instanceof FSQueue) {
        tree.setFairRoot((FSQueue) above);
      }
    }
  }

  /** Whether this queue or an ancestor has a bean for each user. */
  public boolean countsUsers() {
    return countsUsers;
  }

  /** The beans of all partitions but the default one. */
  public Collection<BeanUsage> labelledPartitions() {
    return labelled;
  }

  /** Whether its queue was deleted long enough ago for its figures to have gone. */
  public boolean isRemoved() {
    return removed;
  }

  /** What was preempted from users who had no series of their own, and have gone. */
  public Work lostByFormerOverflow() {
    return lostByFormerOverflow;
  }

  /** Whether one of its ancestors has one of those paths. */
  public boolean isBelowAny(Set<String> paths) {
    return parent != null && (paths.contains(parent.path) || parent.isBelowAny(paths));
  }

  BeanTree tree() {
    return tree;
  }

  QueueNode node() {
    return node;
  }

  String path() {
    return path;
  }

  boolean isRoot() {
    return parent == null;
  }

  QueueMetrics metrics() {
    return own.metrics();
  }

  boolean hasChildren() {
    return hasChildren;
  }

  boolean isInner() {
    return hasChildren && parent != null;
  }

  Queue parentQueue() {
    return parentQueue.get();
  }

  void setParentQueue(Queue above) {
    parentQueue = new WeakReference<>(above);
  }

  /** The cell of that user, with all the beans that show it. */
  Tallies talliesOf(String user) {
    String key = countsUsers ? user : null;
    Tallies found = tallies.get(key);
    if (found == null || found.generation() != tree.generation()) {
      found = new Tallies(this, key);
      tallies.put(key, found);
    }
    return found;
  }

  /** Makes that user's beans for that partition, or for the whole queue, here and above. */
  void makeBeans(String user, String partition) {
    for (QueueBeans queue = this; queue != null; queue = queue.parent) {
      BeanUsage bean = partition == null ? queue.own : queue.partition(partition);
      if (user != null && bean.users() != null) {
        queue.user(bean, user);
      }
      if (partition != null && queue.isRoot()) {
        queue.wholePartition(partition);
      }
    }
  }

  BeanUsage partition(String partition) {
    BeanUsage bean = partition.isEmpty() ? defaultPartition : partitions.get(partition);
    if (bean != null) {
      return bean;
    }
    synchronized (tree.ledger()) {
      bean = partitions.computeIfAbsent(partition, unused -> adopt(
          own.counts().newPartitionMetrics(own.users() != null), path, null, partition));
      defaultPartition = partitions.get(RMNodeLabelsManager.NO_LABEL);
      labelled = partitions.values().stream().filter(other -> !other.scope().partition().isEmpty())
          .collect(ImmutableList.toImmutableList());
      return bean;
    }
  }

  BeanUsage wholePartition(String partition) {
    BeanUsage bean = wholePartitions.get(partition);
    if (bean != null) {
      return bean;
    }
    synchronized (tree.ledger()) {
      return wholePartitions.computeIfAbsent(partition,
          unused -> adopt(own.counts().newPartitionMetrics(false), null, null, partition));
    }
  }

  /** The user's bean below this queue's own, or below one of its partitions'. */
  QueueMetrics user(BeanUsage below, String user) {
    QueueMetrics bean = below.users().get(user);
    if (bean != null) {
      return bean;
    }
    String partition = below.scope().partition();
    synchronized (tree.ledger()) {
      if (partition != null) {
        // A user's beans go with the one below the queue's own.
        user(own, user);
      }
      return below.users().computeIfAbsent(user, unused -> adopt(partition == null
          ? own.counts().newUserMetrics() : own.counts().newPartitionMetrics(false),
          path, user, partition).metrics());
    }
  }

  /** Its bean is now whole. */
  void open() {
    synchronized (tree.ledger()) {
      own.cache();
      tree.add(this);
      show();
    }
  }

  /** The scheduler has the queue, perhaps again. Returns false if that is too late. */
  boolean show() {
    synchronized (tree.ledger()) {
      missingSince = NEVER;
      wasListed = false;
      if (!shown && !removed && !tree.isRehearsal()) {
        shown = true;
        forEachBean(BeanUsage::register);
      }
      return !removed;
    }
  }

  void listed() {
    show();
    wasListed = true;
  }

  /** The scheduler has not listed the queue. Returns whether it has now gone for good. */
  boolean missing(long now, long keepBeansMs, long keepFiguresMs) {
    missingSince = missingSince == NEVER ? now : missingSince;
    if (shown && now - missingSince >= Math.min(keepBeansMs, keepFiguresMs)) {
      shown = false;
      forEachBean(BeanUsage::unregister);
    }
    long patienceMs = wasListed ? keepFiguresMs : Math.max(keepFiguresMs, LONGEST_REFRESH_MS);
    if (now - missingSince >= patienceMs && tree.ledger().remove(node)) {
      removed = true;
      forEachBean(BeanUsage::uncache);
    }
    return removed;
  }

  /** Returns whether any went. */
  boolean forgetIdleUsers(long now, long idleMs) {
    tallies.values().removeIf(old -> old.generation() != tree.generation());
    if (own.users() == null || own.users().isEmpty()) {
      return false;
    }
    List<String> idle = own.users().entrySet().stream()
        .filter(user -> user.getValue().getUsage().hasBeenIdle(now, idleMs))
        .map(Map.Entry::getKey).collect(Collectors.toList());
    for (String user : idle) {
      BeanUsage bean = own.users().get(user).getUsage();
      if (bean.series() == BeanUsage.Series.OVERFLOW) {
        lostByFormerOverflow = lostByFormerOverflow.plus(bean.totals().lost(Outcome.PREEMPTED));
      }
      Stream.concat(Stream.of(own), partitions.values().stream())
          .map(below -> below.users().remove(user)).filter(gone -> gone != null && shown)
          .forEach(gone -> gone.getUsage().unregister());
      tallies.remove(user);
      node.forget(user);
    }
    return !idle.isEmpty();
  }

  private BeanUsage adopt(QueueMetrics metrics, String namedPath, String user, String partition) {
    BeanUsage bean = metrics.getUsage();
    bean.bind(this, user, partition);
    bean.name(namedPath);
    bean.annotateAsStockDoes();
    bean.cache();
    if (shown) {
      bean.register();
    }
    return bean;
  }

  private void forEachBean(Consumer<BeanUsage> action) {
    Stream.of(Collections.singleton(own), partitions.values(), wholePartitions.values())
        .flatMap(Collection::stream).forEach(bean -> {
          action.accept(bean);
          if (bean.users() != null) {
            bean.users().values().forEach(user -> action.accept(user.getUsage()));
          }
        });
  }
}
