/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.thirdparty.com.google.common.collect.RangeMap;
import org.apache.hadoop.thirdparty.com.google.common.collect.TreeRangeMap;

/**
 * The prices at each instant, as the sources recorded them. Time for which none says anything takes
 * the prices before it, and all time before the first price takes the first. Immutable.
 */
final class PriceHistory {
  private final NavigableMap<Long, Prices> changes = new TreeMap<>();
  /** Null if there never was a price. */
  private final Map.Entry<Long, Prices> first;

  PriceHistory(Collection<? extends Source> sources) {
    RangeMap<Long, Prices> recorded = TreeRangeMap.create();
    sources.stream().map(Source::header).sorted(Header.PRECEDENCE.reversed())
        .forEach(header -> header.prices().forEach((prices, time) ->
            time.list().forEach(span -> recorded.put(span, prices))));
    recorded.asMapOfRanges().forEach((span, prices) -> {
      if (changes.isEmpty() || !changes.lastEntry().getValue().equals(prices)) {
        changes.put(changes.isEmpty() ? Long.MIN_VALUE : span.lowerEndpoint(), prices);
      }
    });
    changes.putIfAbsent(Long.MIN_VALUE, Prices.NONE);
    first = changes.entrySet().stream().filter(change -> change.getValue().areSet()).findFirst()
        .orElse(null);
  }

  boolean hasAny() {
    return first != null;
  }

  Prices at(long instant) {
    return changes.floorEntry(first == null ? instant : Math.max(instant, first.getKey()))
        .getValue();
  }

  /** The time around the instant in which the recorded prices do not change. */
  Range<Long> around(long instant) {
    Long next = changes.higherKey(instant);
    return Range.closedOpen(changes.floorKey(instant), next == null ? Long.MAX_VALUE : next);
  }
}
