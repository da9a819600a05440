/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Arrays;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Guarantee;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/**
 * Turns a scheduler's share for a queue into a {@link Guarantee}. Each {@code of} method starts it
 * afresh, so one draft serves many queues without making garbage.
 */
final class GuaranteeDraft {
  private final long[] amounts;
  private final long[] enough;
  private final long[] maxima;

  GuaranteeDraft(int resources) {
    amounts = new long[resources];
    enough = new long[resources];
    maxima = new long[resources];
  }

  /**
   * For a scheduler that shares out every resource.
   *
   * @param whole what the share is a part of
   */
  void ofEveryResource(long[] share, long[] limits, long[] whole) {
    double fraction = memoryFraction(share, limits, whole);
    for (int resource = 0; resource < amounts.length; resource++) {
      maxima[resource] = limits[resource];
      amounts[resource] = Math.min(share[resource], limits[resource]);
      enough[resource] = amounts[resource];
      // Schedulers round shares down, and an absolute capacity need not name vcores.
      double inProportion = fraction * whole[resource];
      if (share[resource] == 0 && (resource == Work.VCORES || inProportion < 1)) {
        enough[resource] = (long) Math.ceil(inProportion);
      }
    }
  }

  /** The share was set in whole units, so a custom resource that it lacks is not promised. */
  void takeAsExact() {
    for (int resource = Work.FIRST_CUSTOM; resource < amounts.length; resource++) {
      enough[resource] = amounts[resource];
    }
  }

  /** For a scheduler that neither shares out nor limits anything but memory. */
  void ofMemoryAlone(long[] share, long[] limits, long[] whole) {
    double fraction = memoryFraction(share, limits, whole);
    Arrays.setAll(amounts, resource -> Math.round(fraction * whole[resource]));
    Arrays.fill(enough, Guarantee.UNLIMITED);
    Arrays.fill(maxima, Guarantee.UNLIMITED);
    maxima[Work.MEMORY] = limits[Work.MEMORY];
    amounts[Work.MEMORY] = Math.min(share[Work.MEMORY], limits[Work.MEMORY]);
    enough[Work.MEMORY] = amounts[Work.MEMORY];
  }

  /** For a parent that shares out memory alone, under a scheduler that limits every resource. */
  void ofParentsMemory(long[] share, long[] limits, GuaranteeDraft parent) {
    ofMemoryAlone(share, limits, parent.amounts);
    for (int resource = Work.VCORES; resource < amounts.length; resource++) {
      maxima[resource] = limits[resource];
      amounts[resource] = Math.min(amounts[resource], limits[resource]);
      // A level further up may share it out.
      enough[resource] = parent.enough[resource];
    }
  }

  /** Do not change it. */
  long[] amounts() {
    return amounts;
  }

  /** Do not change it. */
  long[] maxima() {
    return maxima;
  }

  /** The last guarantee, which may be null, if nothing has changed; otherwise a new one. */
  Guarantee finish(Guarantee last) {
    return last != null && last.matches(amounts, enough, maxima) ? last
        : new Guarantee(amounts, enough, maxima);
  }

  private static double memoryFraction(long[] share, long[] limits, long[] whole) {
    return whole[Work.MEMORY] == 0 ? 0
        : (double) Math.min(share[Work.MEMORY], limits[Work.MEMORY]) / whole[Work.MEMORY];
  }
}
