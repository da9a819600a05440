/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;

/** An amount of resources, and its integral since the last cut. */
final class Meter {
  /** For resource i, its amount at 2i and its resource-milliseconds until {@code since} next. */
  private long[] slots = new long[2 * Work.FIRST_CUSTOM];
  /** By resource, the resource-milliseconds that did not fit in the slot; nearly always null. */
  private BigInteger[] excess;
  private long since;

  /** Adds {@code times} containers of that size, or takes them away if it is negative. */
  void change(long[] size, long times, long now) {
    advance(now);
    grow(size.length);
    for (int i = 0; i < size.length; i++) {
      // Wraps rather than saturates, so that taking away always undoes adding.
      slots[2 * i] += size[i] * times;
    }
  }

  /** Adds time that passed before a container was known. */
  void catchUp(long[] size, long ms) {
    grow(size.length);
    for (int i = 0; i < size.length; i++) {
      integrate(i, size[i], ms);
    }
  }

  int resources() {
    return slots.length / 2;
  }

  long amount(int resource) {
    return resource < resources() ? slots[2 * resource] : 0;
  }

  /** It stops at the largest long, which no real allocation reaches between two cuts. */
  long millis(int resource, long now) {
    return resource < resources()
        ? plus(slots[2 * resource + 1], slots[2 * resource], now - since) : 0;
  }

  /** Adds the integral, however large. */
  void addTo(Figures figures, Measure measure, List<String> customNames, long now) {
    advance(now);
    figures.add(measure, resource -> millis(resource, now), customNames);
    for (int i = 0; excess != null && i < excess.length; i++) {
      if (excess[i] != null) {
        figures.add(measure, i, excess[i], customNames);
      }
    }
  }

  boolean isBlank() {
    return Arrays.stream(slots).allMatch(slot -> slot == 0);
  }

  void cut(long now) {
    since = now;
    excess = null;
    for (int i = 1; i < slots.length; i += 2) {
      slots[i] = 0;
    }
  }

  private void advance(long now) {
    if (now != since) {
      for (int i = 0; i < resources(); i++) {
        integrate(i, slots[2 * i], now - since);
      }
      since = now;
    }
  }

  private void integrate(int resource, long amount, long ms) {
    long before = slots[2 * resource + 1];
    slots[2 * resource + 1] = plus(before, amount, ms);
    if (slots[2 * resource + 1] == Long.MAX_VALUE && amount > 0) {
      excess = excess == null ? new BigInteger[resources()] : Arrays.copyOf(excess, resources());
      BigInteger more = BigInteger.valueOf(amount).multiply(BigInteger.valueOf(ms))
          .subtract(BigInteger.valueOf(Long.MAX_VALUE - before));
      excess[resource] = excess[resource] == null ? more : excess[resource].add(more);
    }
  }

  private void grow(int resources) {
    if (resources() < resources) {
      slots = Arrays.copyOf(slots, 2 * resources);
    }
  }

  private static long plus(long sum, long amount, long ms) {
    return amount <= 0 ? sum : LongMath.saturatedAdd(sum, LongMath.saturatedMultiply(amount, ms));
  }
}
