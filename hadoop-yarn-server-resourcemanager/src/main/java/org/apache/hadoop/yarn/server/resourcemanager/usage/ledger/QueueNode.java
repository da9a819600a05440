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
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A queue's accounts: the whole, and one for each user, partition and pair that it has seen. The
 * caller holds the ledger's lock.
 */
public final class QueueNode {
  private static final long NOBODY_WAITS = Long.MAX_VALUE;
  private static final long UNKNOWN = Long.MIN_VALUE;

  private final Ledger ledger;
  private final String path;
  private final QueueNode parent;
  private final List<QueueNode> children = new ArrayList<>(0);
  private final Account whole;
  /** By user and then partition; a null key stands for all of them. */
  private final Map<String, Map<String, Account>> accounts = new HashMap<>(2);
  private final Set<AttemptEntry> waiting = new LinkedHashSet<>(2);
  private final Set<String> beneficiaries = new HashSet<>(2);
  private final Breakdown breakdown = new Breakdown();
  /** One for each partition, of which there are few. */
  private final List<Share> shares = new ArrayList<>(1);
  private Map<String, Guarantee> promised = Collections.emptyMap();
  /** Of this queue and all that are or were below it. So is the next. */
  private final ResourceTime allocatedBeforeCut = new ResourceTime();
  /** Null before the first report. */
  private Used consumed;
  /** When the oldest request in this very queue was made. It is worked out for readers. */
  private long waitingSince = NOBODY_WAITS;
  private volatile boolean keepsUsers = true;
  private boolean hasHadApplication;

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

  /** Nothing would show their accounts here, or forget them. */
  public void keepNoUsers() {
    keepsUsers = false;
  }

  /** Tallies that were made before this still have the user's old accounts. */
  public void forget(String user) {
    accounts.remove(user);
  }

  /** For each partition in which it has a guarantee or was starved. Takes the lock itself. */
  public List<Starvation> starvation() {
    synchronized (ledger) {
      long now = ledger.now();
      return shares.stream().map(share -> share.starvation(now)).filter(Objects::nonNull)
          .collect(Collectors.toList());
    }
  }

  String path() {
    return path;
  }

  /** The attempts of this very queue that want a container. */
  Set<AttemptEntry> waiting() {
    return Collections.unmodifiableSet(waiting);
  }

  /** The attempt has come or gone, or its oldest request may be another. */
  void review(AttemptEntry attempt) {
    if (attempt.queue() == this && !attempt.requests().isEmpty()) {
      waiting.add(attempt);
    } else {
      waiting.remove(attempt);
    }
    waitingSince = UNKNOWN;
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
      queue.hasHadApplication = true;
    }
  }

  Share share(String partition) {
    for (Share share : shares) {
      if (share.partition().equals(partition)) {
        return share;
      }
    }
    shares.add(new Share(this, partition));
    return shares.get(shares.size() - 1);
  }

  /** The caller must not change the map afterwards. */
  void promise(Map<String, Guarantee> byPartition, long now) {
    if (byPartition == promised) {
      return;
    }
    promised = byPartition;
    byPartition.keySet().forEach(this::share);
    shares.forEach(share ->
        share.promise(byPartition.getOrDefault(share.partition(), Guarantee.NONE), now));
  }

  void use(Used more) {
    for (QueueNode queue = this; queue != null; queue = queue.parent) {
      if (queue.consumed == null) {
        queue.consumed = new Used();
      }
      queue.consumed.add(more);
    }
  }

  /** A copy of what containers here and below have reported. */
  Used reported() {
    Used copy = new Used();
    if (consumed != null) {
      copy.add(consumed);
    }
    return copy;
  }

  /**
   * Adds all that was ever allocated here and below.
   *
   * @return when the oldest request here or below was made, or {@code now} if there is none
   */
  long addUp(ResourceTime allocated, long now) {
    allocated.add(allocatedBeforeCut);
    return addUpSinceCut(allocated, now);
  }

  void report(Map<RowKey, Figures> rows, List<String> customNames, long now) {
    shares.forEach(share -> share.report(rows, customNames, now));
  }

  void cut(long now) {
    for (QueueNode queue = this; hasHadApplication && queue != null; queue = queue.parent) {
      addAllocatedSinceCut(queue.allocatedBeforeCut, now);
    }
    shares.forEach(share -> share.cut(now));
  }

  /** Leaves the tree, unless it still has children or rows. Returns whether it did. */
  boolean detach() {
    if (parent == null || !children.isEmpty() || !shares.stream().allMatch(Share::isBlank)) {
      return false;
    }
    parent.children.remove(this);
    return true;
  }

  /** Comes with every container, so it skips users and partitions, which do not show it. */
  void addContainerDelay(long now, long delayMs) {
    for (QueueNode queue = this; queue != null; queue = queue.parent) {
      queue.whole.addContainerDelay(now, delayMs, ledger.windowMs());
    }
  }

  Totals totals(Account account, Totals.Summariser summariser) {
    if (account == whole ? !hasHadApplication : !account.hasEvents()) {
      return Totals.EMPTY;
    }
    return new Totals(account, summariser, ledger.now(), account == whole ? this : null);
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
        if (user != null && queue.keepsUsers) {
          result.add(queue.account(user, partition));
        }
      }
    }
    return result;
  }

  private long addUpSinceCut(ResourceTime allocated, long now) {
    long since = now;
    if (hasHadApplication) {
      addAllocatedSinceCut(allocated, now);
      since = Math.min(since, waitingSince());
      for (int i = 0; i < children.size(); i++) {
        since = Math.min(since, children.get(i).addUpSinceCut(allocated, now));
      }
    }
    return since;
  }

  private long waitingSince() {
    if (waitingSince == UNKNOWN) {
      waitingSince = NOBODY_WAITS;
      for (AttemptEntry attempt : waiting) {
        waitingSince = Math.min(waitingSince, attempt.requests().since());
      }
    }
    return waitingSince;
  }

  private void addAllocatedSinceCut(ResourceTime sum, long now) {
    for (Share share : shares) {
      for (int i = 0; i < share.allocated().resources(); i++) {
        sum.addThousandths(i, share.allocated().millis(i, now));
      }
    }
  }
}
