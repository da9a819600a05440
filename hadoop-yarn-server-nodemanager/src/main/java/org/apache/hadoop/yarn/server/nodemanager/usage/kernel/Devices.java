/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import java.io.File;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.apache.hadoop.yarn.server.usage.Traffic;

/**
 * The node's disks and network cards. Only hardware, real or virtual, is counted: partitions,
 * volumes, bonds, bridges and VLANs repeat the bytes of what lies below them. For one thread.
 */
public final class Devices {
  private static final int SECTOR_BYTES = 512;
  private static final float MAX_BYTES_PER_SECOND = 1e12f;
  private static final Pattern NVME_PATH = Pattern.compile("(nvme\\d+)c\\d+(n\\d+)");
  private static final Map<Traffic, Figure> COUNTERS = ImmutableMap.of(
      Traffic.DISK_READ, Figure.DISK_READ_BYTES, Traffic.DISK_WRITE, Figure.DISK_WRITE_BYTES,
      Traffic.NETWORK_READ, Figure.NETWORK_READ_BYTES,
      Traffic.NETWORK_WRITE, Figure.NETWORK_WRITE_BYTES);

  private final Kernel kernel;
  private Map<String, Consumption> last = Collections.emptyMap();
  private long lastMs;

  public Devices(Kernel kernel) {
    this.kernel = kernel;
  }

  /** Bytes a second since the last call. A counter that came, fell or leapt adds nothing. */
  public Map<Traffic, Float> rates(long nowMs) {
    Map<String, Consumption> now = disks();
    cards().forEach((name, bytes) -> now.put("net/" + name, bytes));
    Map<Traffic, Float> rates = new EnumMap<>(Traffic.class);
    now.forEach((name, bytes) -> COUNTERS.forEach((traffic, counter) -> {
      Consumption before = last.getOrDefault(name, Consumption.NONE);
      if (before.has(counter) && bytes.has(counter) && nowMs > lastMs) {
        float rate = (bytes.get(counter) - before.get(counter)) * 1000f / (nowMs - lastMs);
        rates.merge(traffic, rate < 0 || rate > MAX_BYTES_PER_SECOND ? 0 : rate, Float::sum);
      }
    }));
    last = now;
    lastMs = nowMs;
    return rates;
  }

  /** The bytes of each interface in a {@code net/dev} file. A name may touch its first number. */
  static Map<String, Consumption> interfaces(Path netDev) {
    Map<String, Consumption> interfaces = new HashMap<>();
    for (String[] row : Kernel.rows(Kernel.text(netDev).replace(':', ' '))) {
      if (row.length == 17) {
        interfaces.put(row[0],
            Consumption.NONE.with(Figure.NETWORK_READ_BYTES, Kernel.number(row[1]))
            .with(Figure.NETWORK_WRITE_BYTES, Kernel.number(row[9])));
      }
    }
    return interfaces;
  }

  private Map<String, Consumption> disks() {
    Map<String, Consumption> disks = new HashMap<>();
    Set<String> multipath = new HashSet<>();
    for (String[] row : Kernel.rows(Kernel.text(kernel.path("proc/diskstats")))) {
      if (row.length >= 14 && has("block", row[2].replace('/', '!') + "/device")) {
        disks.put(row[2], Consumption.NONE
            .with(Figure.DISK_READ_BYTES, Kernel.times(Kernel.number(row[5]), SECTOR_BYTES))
            .with(Figure.DISK_WRITE_BYTES, Kernel.times(Kernel.number(row[9]), SECTOR_BYTES)));
        Matcher path = NVME_PATH.matcher(row[2]);
        if (path.matches()) {
          multipath.add(path.group(1) + path.group(2));
        }
      }
    }
    // Newer kernels count a multipath NVMe disk both on its paths and on itself.
    disks.keySet().removeAll(multipath);
    return disks;
  }

  private Map<String, Consumption> cards() {
    Map<String, Consumption> all = interfaces(kernel.path("proc/self/net/dev"));
    Map<String, Consumption> cards = new HashMap<>(all);
    // Hyper-V's card includes the bytes of the virtual function that it is the master of.
    cards.keySet().removeIf(
        name -> !has("class/net", name + "/device") || has("class/net", name + "/master/device"));
    if (!cards.isEmpty()) {
      return cards;
    }
    // A NodeManager in a pod sees no hardware, only the one link that leads out.
    all.remove("lo");
    all.keySet().removeIf(name -> all.get(name).get(Figure.NETWORK_READ_BYTES) == 0);
    return all.size() == 1 ? all : cards;
  }

  private boolean has(String folder, String entry) {
    return new File(kernel.path("sys/" + folder).toFile(), entry).exists();
  }
}
