/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

import org.apache.hadoop.thirdparty.com.google.common.cache.Cache;
import org.apache.hadoop.thirdparty.com.google.common.cache.CacheBuilder;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableSet;

/** Which queues each user has used. All of history is read once an hour, and then only the news. */
final class QueuesOfUsers {
  private static final int QUEUES_KEPT = 20_000;

  private final History history;
  private final Cache<String, Known> known = CacheBuilder.newBuilder().concurrencyLevel(1)
      .expireAfterWrite(1, TimeUnit.HOURS).maximumWeight(QUEUES_KEPT)
      .<String, Known>weigher((user, its) -> its.queues.size() + 2).build();

  QueuesOfUsers(History history) {
    this.history = history;
  }

  Set<String> of(String user, boolean allowsPartial, BooleanSupplier isAbandoned) {
    Known before = known.getIfPresent(user);
    long now = history.now();
    Query query = Query.since(before == null ? 0 : Math.min(now, before.until), now);
    query.setFilter(key -> key.user().equals(user));
    QueueNames found = history.queuesIn(query, isAbandoned);
    if (!allowsPartial && found.report().storeFailure() != null) {
      throw History.lacking(found.report().storeFailure());
    }
    Set<String> queues = found.names();
    if (before != null) {
      queues.addAll(before.queues);
    } else if (!found.report().lacksStoredRows()) {
      known.put(user, new Known(queues, now));
    }
    return queues;
  }

  private static final class Known {
    private final Set<String> queues;
    private final long until;

    Known(Set<String> queues, long until) {
      this.queues = ImmutableSet.copyOf(queues);
      this.until = until;
    }
  }
}
