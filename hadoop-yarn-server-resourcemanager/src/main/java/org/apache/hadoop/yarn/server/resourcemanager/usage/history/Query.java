/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.EnumSet;
import java.util.Set;
import java.util.function.Predicate;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.QueuePaths;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/** A question to history. Set it up, and then leave it alone. */
public final class Query {
  /** What rows can be told apart by, besides time. */
  public enum Dimension { QUEUE, USER, PARTITION, CAUSE, BENEFICIARY }

  public static final int MAX_STEPS = 2500;
  public static final int MAX_ROWS = 100_000;

  private final long from;
  private final long to;
  private final Set<Dimension> groupBy;
  private Grid steps;
  private int depth = Integer.MAX_VALUE;
  private String subtree = "";
  private boolean reachesNow;
  private boolean allowsPartial;
  private Predicate<RowKey> filter = key -> true;

  public Query(long from, long to, Set<Dimension> groupBy) {
    this.from = from;
    this.to = to;
    this.groupBy = groupBy;
  }

  /** The leaf queues with rows from then on, as far as those can be read. */
  public static Query since(long from, long now) {
    Query query = new Query(from, now + 1, EnumSet.of(Dimension.QUEUE));
    query.setReachesNow(true);
    query.setAllowsPartial(true);
    return query;
  }

  /** Whether it wants all rows after its start, however long it waits for its turn. */
  public void setReachesNow(boolean reaches) {
    reachesNow = reaches;
  }

  /** Whether an answer without some of the stored rows is better than none. */
  public void setAllowsPartial(boolean allows) {
    allowsPartial = allows;
  }

  /** Null for one row over the whole time. */
  public void setSteps(Grid grid) {
    steps = grid;
  }

  /** Deeper queues are added to their ancestor at that depth. The root is at 0. */
  public void setDepth(int levels) {
    depth = levels;
  }

  /** Only that queue and those below it. */
  public void setSubtree(String path) {
    subtree = path;
  }

  /** It is asked on another thread, once for each run of rows with one key. */
  public void setFilter(Predicate<RowKey> wanted) {
    filter = wanted;
  }

  public Set<Dimension> groupBy() {
    return groupBy;
  }

  public boolean hasSteps() {
    return steps != null;
  }

  public boolean isAboutLossAlone() {
    return groupBy.contains(Dimension.CAUSE) || groupBy.contains(Dimension.BENEFICIARY);
  }

  /** How many steps there are, but no more than one past the limit. */
  public int countSteps() {
    int count = 1;
    for (long end = from; steps != null && count <= MAX_STEPS; count++) {
      end = steps.next(end);
      if (end >= to) {
        break;
      }
    }
    return count;
  }

  long from() {
    return from;
  }

  long to() {
    return to;
  }

  boolean reachesNow() {
    return reachesNow;
  }

  boolean allowsPartial() {
    return allowsPartial;
  }

  /** If so, groups come in the order of the stored rows' queues. */
  boolean groupsByLeaf() {
    return groupBy.contains(Dimension.QUEUE) && depth == Integer.MAX_VALUE;
  }

  Grid steps() {
    return steps;
  }

  String subtree() {
    return subtree;
  }

  /** Whether this and all later queues in a sorted source lie outside the subtree. */
  boolean isPast(String queue) {
    return !subtree.isEmpty() && queue.compareTo(subtree) > 0 && !queue.startsWith(subtree);
  }

  /** The key with only what the answer tells apart; null if the row is not wanted. */
  RowKey groupOf(RowKey key) {
    boolean ofQueue = key.kind().equals(RowKey.QUEUE);
    if (!QueuePaths.isWithin(key.queue(), subtree)
        || (ofQueue && groupBy.contains(Dimension.USER))
        || (isAboutLossAlone() && (ofQueue || key.kind().equals(RowKey.USAGE)))
        || !filter.test(key)) {
      return null;
    }
    return new RowKey(keep(Dimension.QUEUE, atDepth(key.queue())), keep(Dimension.USER, key.user()),
        keep(Dimension.PARTITION, key.partition()), "", keep(Dimension.CAUSE, key.cause()),
        keep(Dimension.BENEFICIARY, atDepth(key.beneficiary())),
        keep(Dimension.BENEFICIARY, key.attribution()));
  }

  private String keep(Dimension dimension, String value) {
    return groupBy.contains(dimension) ? value : "";
  }

  private String atDepth(String path) {
    return depth == Integer.MAX_VALUE ? path : QueuePaths.atDepth(path, depth);
  }
}
