/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A queue's accounts: the whole, and one for each user, partition and pair that it has seen. */
final class QueueNode {
  private final QueueNode parent;
  private final long windowMs;
  /** By user and then partition; a null key stands for all of them. */
  private final Map<String, Map<String, Account>> accounts = new HashMap<>(2);

  QueueNode(QueueNode parent, long windowMs) {
    this.parent = parent;
    this.windowMs = windowMs;
    account(null, null);
  }

  Account find(String user, String partition) {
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
