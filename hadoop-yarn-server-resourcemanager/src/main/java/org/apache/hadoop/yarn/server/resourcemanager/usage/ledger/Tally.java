/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Changes of counts that belong to several accounts. Only the whole accounts of its own queue and
 * of the root, which schedulers read, get them at once. The others get them when someone reads, so
 * a change costs the same at any depth and allocates nothing. The caller holds the ledger's lock.
 */
public final class Tally {
  private static final long[] NONE = {};
  private static final Account[] NO_OTHERS = {};

  private final Ledger ledger;
  // Each is null if it is not among the accounts.
  private final Account own;
  private final Account root;
  private final Account[] others;
  private long[] changes = NONE;
  private boolean unsettled;

  /** For one account alone. */
  public Tally(Ledger ledger, Account only) {
    this(ledger, only, null, Collections.singleton(only));
  }

  Tally(Ledger ledger, Account own, Account root, Collection<Account> accounts) {
    this.ledger = ledger;
    List<Account> rest = new ArrayList<>(accounts);
    this.own = rest.remove(own) ? own : null;
    this.root = rest.remove(root) ? root : null;
    others = rest.toArray(NO_OTHERS);
  }

  static int lengthFor(int slot) {
    return (slot | 3) + 1;
  }

  public void add(int slot, long amount) {
    if (own != null) {
      own.add(slot, amount);
    }
    if (root != null) {
      root.add(slot, amount);
    }
    if (others == NO_OTHERS) {
      return;
    }
    if (slot >= changes.length) {
      changes = Arrays.copyOf(changes, lengthFor(slot));
    }
    changes[slot] += amount;
    if (!unsettled) {
      unsettled = true;
      ledger.awaitSettling(this);
    }
  }

  /** Brings its accounts up to date. */
  public void post() {
    for (int slot = changes.length - 1; slot >= 0; slot--) {
      if (changes[slot] != 0) {
        for (Account account : others) {
          account.add(slot, changes[slot]);
        }
        changes[slot] = 0;
      }
    }
  }

  public void forEachAccount(Consumer<Account> action) {
    Stream.concat(Stream.of(own, root), Stream.of(others)).filter(Objects::nonNull).forEach(action);
  }

  void settle() {
    post();
    unsettled = false;
  }
}
