/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Arrays;

/** When some running applications began. They are sorted, so that counting by age reads few. */
final class StartTimes {
  private long[] times = new long[1];
  private int size;

  void add(long time) {
    if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size);
    }
    int at = countUpTo(time);
    System.arraycopy(times, at, times, at + 1, size++ - at);
    times[at] = time;
  }

  /** It must have been added. */
  void remove(long time) {
    int after = countUpTo(time);
    System.arraycopy(times, after, times, after - 1, size-- - after);
  }

  int size() {
    return size;
  }

  /** How many began then or before. */
  int countUpTo(long time) {
    // The library's search stops at any one of equal times.
    int low = 0;
    for (int high = size; low < high;) {
      int middle = (low + high) >>> 1;
      if (times[middle] <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
