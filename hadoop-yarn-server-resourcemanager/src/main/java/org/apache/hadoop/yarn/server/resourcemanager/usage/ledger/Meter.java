/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;

import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;

/** An amount of resources, and its integral since the last cut. Cuts come each minute at least. */
final class Meter {
  /** For resource i, its amount at 2i and its resource-milliseconds until {@code since} next. */
  private long[] slots = new long[2 * Work.FIRST_CUSTOM];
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
      slots[2 * i + 1] = plus(slots[2 * i + 1], size[i], ms);
    }
  }

  int resources() {
    return slots.length / 2;
  }

  long amount(int resource) {
    return resource < resources() ? slots[2 * resource] : 0;
  }

  long millis(int resource, long now) {
    return resource < resources()
        ? plus(slots[2 * resource + 1], slots[2 * resource], now - since) : 0;
  }

  boolean isBlank() {
    return Arrays.stream(slots).allMatch(slot -> slot == 0);
  }

  void cut(long now) {
    since = now;
    for (int i = 1; i < slots.length; i += 2) {
      slots[i] = 0;
    }
  }

  private void advance(long now) {
    if (now != since) {
      for (int i = 0; i < slots.length; i += 2) {
        slots[i + 1] = plus(slots[i + 1], slots[i], now - since);
      }
      since = now;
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
