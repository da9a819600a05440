/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A queue's accounts: the whole, and one for each user, partition and pair that it has seen. The
 * caller holds the ledger's lock.
 */
public final class QueueNode {
  private final Ledger ledger;
  private final String path;
  private final QueueNode parent;
  private final Set<QueueNode> children = new HashSet<>(2);
  private final Account whole;
  /** By user and then partition; a null key stands for all of them. */
  private final Map<String, Map<String, Account>> accounts = new HashMap<>(2);
  private final Set<AttemptEntry> waiting = new LinkedHashSet<>(2);
  private final Set<String> beneficiaries = new HashSet<>(2);
  private final Breakdown breakdown = new Breakdown();
  /** By partition. */
  private final Map<String, Share> shares = new HashMap<>(2);
  /** Of this very queue, and of deleted queues below it. So is the next. */
  private final ResourceTime allocatedBeforeCut = new ResourceTime();
  /** Null before the first report. */
  private Used consumed;
  private boolean used;

  QueueNode(Ledger ledger, String path, QueueNode parent) {
    this.ledger = ledger;
    this.path = path;
    this.parent = parent;
    whole = account(null, null);
    if (parent != null) {
      parent.children.add(this);
    }
  }

  /** A null user or partition stands for all of them. */
  public Account account(String user, String partition) {
    return accounts.computeIfAbsent(user, key -> new HashMap<>(2))
        .computeIfAbsent(partition, key -> new Account());
  }

  /**
   * A tally for this queue and each ancestor.
   *
   * @param user whose accounts get it too; may be null
   * @param partitions whose accounts get it; null stands for the account of the whole queue
   */
  public Tally tally(String user, List<String> partitions) {
    QueueNode root = this;
    while (root.parent != null) {
      root = root.parent;
    }
    return new Tally(ledger, whole, root.whole, accountsIn(user, partitions));
  }

  /** Tallies that were made before this still have the user's old accounts. */
  public void forget(String user) {
    accounts.remove(user);
  }

  String path() {
    return path;
  }

  /** The attempts of this very queue that want a container. */
  Set<AttemptEntry> waiting() {
    return waiting;
  }

  Set<String> beneficiaries() {
    return beneficiaries;
  }

  Breakdown breakdown() {
    return breakdown;
  }

  /** It has had an application, and so have its ancestors. */
  void markUsed() {
    for (QueueNode queue = this; queue != null; queue = queue.parent) {
      queue.used = true;
    }
  }

  Share share(String partition) {
    Share share = shares.get(partition);
    if (share == null) {
      share = new Share(this, partition);
      shares.put(partition, share);
    }
    return share;
  }

  void promise(Map<String, Guarantee> byPartition, long now) {
    byPartition.keySet().forEach(this::share);
    shares.forEach((partition, share) ->
        share.promise(byPartition.getOrDefault(partition, Guarantee.NONE), now));
  }

  void use(Used more) {
    if (consumed == null) {
      consumed = new Used();
    }
    consumed.add(more);
  }

  /** Adds all that was ever allocated, and really used, here and below. */
  void addUp(ResourceTime allocated, Used reported, long now) {
    if (used) {
      allocated.add(allocatedBeforeCut);
      addAllocatedSinceCut(allocated, now);
      if (consumed != null) {
        reported.add(consumed);
      }
      children.forEach(child -> child.addUp(allocated, reported, now));
    }
  }

  void report(Map<RowKey, Figures> rows, List<String> customNames, long now) {
    shares.values().forEach(share -> share.report(rows, customNames, now));
  }

  void cut(long now) {
    addAllocatedSinceCut(allocatedBeforeCut, now);
    shares.values().forEach(share -> share.cut(now));
  }

  /**
   * Leaves its sums to its parent, unless it still has children or rows. Returns whether it did.
   */
  boolean detach() {
    if (parent == null || !children.isEmpty()
        || !shares.values().stream().allMatch(Share::isBlank)) {
      return false;
    }
    parent.allocatedBeforeCut.add(allocatedBeforeCut);
    if (consumed != null) {
      parent.use(consumed);
    }
    parent.children.remove(this);
    return true;
  }

  /** When the oldest request here or below was made, or {@code now} if there is none. */
  long waitingSince(long now) {
    long since = now;
    for (AttemptEntry attempt : waiting) {
      since = Math.min(since, attempt.requests().since());
    }
    for (QueueNode child : children) {
      since = child.waitingSince(since);
    }
    return since;
  }

  /** Comes with every container, so it skips users and partitions, which do not show it. */
  void addContainerDelay(long now, long delayMs) {
    for (QueueNode queue = this; queue != null; queue = queue.parent) {
      queue.whole.addContainerDelay(now, delayMs, ledger.windowMs());
    }
  }

  /** Null if there is nothing in it but counts. */
  Account find(String user, String partition) {
    if (user == null && partition == null) {
      return used ? whole : null;
    }
    Account account = accounts.getOrDefault(user, Collections.emptyMap()).get(partition);
    return account != null && account.hasEvents() ? account : null;
  }

  /** Every account that an event of that user in that partition belongs to, ancestors' too. */
  List<Account> accountsFor(String user, String partition) {
    return accountsIn(user,
        partition == null ? Collections.singletonList(null) : Arrays.asList(null, partition));
  }

  private List<Account> accountsIn(String user, List<String> partitions) {
    List<Account> result = new ArrayList<>();
    for (QueueNode queue = this; queue != null; queue = queue.parent) {
      for (String partition : partitions) {
        result.add(queue.account(null, partition));
        if (user != null) {
          result.add(queue.account(user, partition));
        }
      }
    }
    return result;
  }

  private void addAllocatedSinceCut(ResourceTime sum, long now) {
    for (Share share : shares.values()) {
      for (int i = 0; i < share.allocated().resources(); i++) {
        sum.addThousandths(i, share.allocated().millis(i, now));
      }
    }
  }
}
