/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A queue's accounts: the whole, and one for each user, partition and pair that it has seen. */
final class QueueNode {
  private final String path;
  private final QueueNode parent;
  private final List<QueueNode> children = new ArrayList<>(0);
  private final long windowMs;
  private final Account whole;
  /** By user and then partition; a null key stands for all of them. */
  private final Map<String, Map<String, Account>> accounts = new HashMap<>(2);
  private final Set<AttemptEntry> waiting = new LinkedHashSet<>(2);
  private final Set<String> beneficiaries = new HashSet<>(2);
  private final Breakdown breakdown = new Breakdown();
  /** By partition. */
  private final Map<String, Share> shares = new HashMap<>(2);
  private final ResourceTime allocatedBeforeCut = new ResourceTime();
  /** What this very queue's containers have reported; null before the first report. */
  private Used consumed;
  private boolean used;

  QueueNode(String path, QueueNode parent, long windowMs) {
    this.path = path;
    this.parent = parent;
    this.windowMs = windowMs;
    whole = account(null, null);
    if (parent != null) {
      parent.children.add(this);
    }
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

  private void addAllocatedSinceCut(ResourceTime sum, long now) {
    for (Share share : shares.values()) {
      for (int i = 0; i < share.allocated().resources(); i++) {
        sum.addThousandths(i, share.allocated().millis(i, now));
      }
    }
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
      queue.whole.containerDelay().add(now, delayMs);
    }
  }

  Account find(String user, String partition) {
    if (user == null && partition == null) {
      return used ? whole : null;
    }
    Map<String, Account> byPartition = accounts.get(user);
    return byPartition == null ? null : byPartition.get(partition);
  }

  /** Every account that an event of that user in that partition belongs to, ancestors' too. */
  List<Account> accountsFor(String user, String partition) {
    List<Account> result = new ArrayList<>();
    for (QueueNode queue = this; queue != null; queue = queue.parent) {
      queue.collect(null, partition, result);
      if (user != null) {
        queue.collect(user, partition, result);
      }
    }
    return result;
  }

  private void collect(String user, String partition, List<Account> result) {
    result.add(account(user, null));
    if (partition != null) {
      result.add(account(user, partition));
    }
  }

  private Account account(String user, String partition) {
    return accounts.computeIfAbsent(user, key -> new HashMap<>(2))
        .computeIfAbsent(partition, key -> new Account(windowMs));
  }
}
