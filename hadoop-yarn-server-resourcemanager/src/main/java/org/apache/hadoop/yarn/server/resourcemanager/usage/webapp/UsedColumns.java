/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ResourceSeconds;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Use;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Used;

/** The columns of real use, the same for a row of history and for an application. */
final class UsedColumns {
  private UsedColumns() {
  }

  /** Each gives null for what no container reported. */
  static <R> Map<String, Function<R, Number>> of(Function<R, Used> used,
      Function<R, Number> memoryAllocated, Function<R, Number> vcoresAllocated) {
    Map<String, Function<R, Number>> columns = new LinkedHashMap<>();
    BiConsumer<String, Use> sum = (name, use) -> columns.put(name, row -> {
      Number value = used.apply(row).get(use);
      // Small jobs use a fraction of a CPU second.
      return value == null ? null
          : use == Use.CPU_MS ? ((ResourceSeconds) value).exact() : (Number) value.longValue();
    });
    sum.accept("memoryMBSecondsUsed", Use.MEMORY_MB_MS);
    sum.accept("memoryMBSecondsMeasured", Use.MEMORY_MEASURED_MB_MS);
    columns.put("memoryEfficiency", row -> share(used.apply(row).efficiency(Use.MEMORY_MB_MS)));
    columns.put("memoryCoverage",
        row -> share(used.apply(row).coverage(Use.MEMORY_MB_MS, memoryAllocated.apply(row))));
    sum.accept("cpuSecondsUsed", Use.CPU_MS);
    sum.accept("vcoreSecondsMeasured", Use.VCORE_MEASURED_MS);
    columns.put("cpuEfficiency", row -> share(used.apply(row).efficiency(Use.CPU_MS)));
    columns.put("cpuCoverage",
        row -> share(used.apply(row).coverage(Use.CPU_MS, vcoresAllocated.apply(row))));
    sum.accept("diskReadBytes", Use.DISK_READ_BYTES);
    sum.accept("diskWriteBytes", Use.DISK_WRITE_BYTES);
    sum.accept("networkReadBytes", Use.NETWORK_READ_BYTES);
    sum.accept("networkWriteBytes", Use.NETWORK_WRITE_BYTES);
    return columns;
  }

  static BigDecimal share(Double value) {
    return value == null ? null : BigDecimal.valueOf(Math.round(value * 10_000), 4);
  }
}
