/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.util.List;

import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;
import org.apache.hadoop.yarn.server.usage.Consumption;

/** All that a restarted NodeManager needs to go on measuring one container. Immutable. */
final class SavedMeter {
  static final SavedMeter NEW = ended(Consumption.NONE);

  private final Consumption latest;
  private final Consumption counted;
  private final Consumption liveCounters;
  private final long sampledAt;

  /**
   * Describes a container.
   *
   * @param counted what a ResourceManager has confirmed
   * @param liveCounters what the kernel said at the last sample
   * @param sampledAt milliseconds since the epoch; 0 if no launch is running
   */
  SavedMeter(Consumption latest, Consumption counted, Consumption liveCounters, long sampledAt) {
    this.latest = latest;
    this.counted = counted;
    this.liveCounters = liveCounters;
    this.sampledAt = sampledAt;
  }

  static SavedMeter ended(Consumption figures) {
    return new SavedMeter(figures, Consumption.NONE, Consumption.NONE, 0);
  }

  /** Reads what {@link #toString} wrote. */
  static SavedMeter parse(String text) {
    List<String> words = Splitter.on(' ').splitToList(text);
    return new SavedMeter(Consumption.parse(words.get(0)), Consumption.parse(words.get(1)),
        Consumption.parse(words.get(2)), Long.parseLong(words.get(3)));
  }

  SavedMeter withCounted(Consumption confirmed) {
    return new SavedMeter(latest, confirmed, liveCounters, sampledAt);
  }

  Consumption latest() {
    return latest;
  }

  Consumption counted() {
    return counted;
  }

  Consumption liveCounters() {
    return liveCounters;
  }

  long sampledAt() {
    return sampledAt;
  }

  boolean isRunning() {
    return sampledAt != 0;
  }

  @Override
  public String toString() {
    return latest + " " + counted + " " + liveCounters + " " + sampledAt;
  }
}
