/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * Changes of counts that belong to several accounts. Only the root's account, which schedulers
 * read, gets them at once. The others get them when someone reads, so a change costs the same at
 * any depth and allocates nothing. The caller holds the ledger's lock.
 */
public final class Tally {
  private static final long[] NONE = {};

  private final Ledger ledger;
  /** Null if the root's whole account is not among them. */
  private final Account root;
  private final Account[] others;
  private long[] changes = NONE;
  private boolean unsettled;

  public Tally(Ledger ledger, Account root, Collection<Account> accounts) {
    this.ledger = ledger;
    this.root = accounts.contains(root) ? root : null;
    others = accounts.stream().filter(account -> !account.equals(root)).toArray(Account[]::new);
  }

  static int lengthFor(int slot) {
    return (slot | 3) + 1;
  }

  public void add(int slot, long amount) {
    if (slot >= changes.length) {
      changes = Arrays.copyOf(changes, lengthFor(slot));
    }
    changes[slot] += amount;
    if (root != null) {
      root.add(slot, amount);
    }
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
    Arrays.asList(others).forEach(action);
    if (root != null) {
      action.accept(root);
    }
  }

  void settle() {
    post();
    unsettled = false;
  }
}
