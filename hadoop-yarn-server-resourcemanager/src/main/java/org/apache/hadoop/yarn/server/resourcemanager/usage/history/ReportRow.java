/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Histogram;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Measure;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ResourceSeconds;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ResourceTime;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Use;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Used;

/** One row of an answer, added up from any number of stored ones. */
public final class ReportRow {
  private final RowKey key;
  private final long from;
  private final long to;
  /** By the kind of stored row. */
  private final Map<String, Sums> sums = new HashMap<>(4);
  private final Histogram firstContainerWaits = new Histogram();
  private final Histogram containerWaits = new Histogram();
  private final Used used = new Used();
  private RowKey peakOf;
  private boolean hasSeveralPeaks;
  private long peakMemory;
  private long peakVcores;

  ReportRow(RowKey key, long from, long to) {
    this.key = key;
    this.from = from;
    this.to = to;
  }

  void add(RowKey stored, Figures figures, LongUnaryOperator part) {
    Sums total = sums.computeIfAbsent(stored.kind(), unused -> new Sums());
    for (int column = 0; column < Figures.PEAK_MEMORY; column++) {
      if (figures.columns().get(column) != 0) {
        total.columns.addThousandths(column, part.applyAsLong(figures.columns().get(column)));
      }
    }
    for (int i = 0; i < Use.ALL.size(); i++) {
      if (figures.columns().get(Figures.FIRST_USE + i) != 0) {
        used.add(Use.ALL.get(i), part.applyAsLong(figures.columns().get(Figures.FIRST_USE + i)));
      }
    }
    if (!figures.customResources().isEmpty()) {
      figures.customResources().forEach((name, custom) -> total.custom
          .computeIfAbsent(name, unused -> new ResourceTime())
          .addThousandths(0, part.applyAsLong(custom.get(Measure.AMOUNT.number()))));
    }
    firstContainerWaits.add(figures.firstContainerWaits(), part);
    containerWaits.add(figures.containerWaits(), part);
    if (figures.columns().get(Figures.PEAK_MEMORY) > 0) {
      hasSeveralPeaks |= peakOf != null && !peakOf.equals(stored);
      peakOf = stored;
      peakMemory = Math.max(peakMemory, figures.columns().get(Figures.PEAK_MEMORY));
      peakVcores = Math.max(peakVcores, figures.columns().get(Figures.PEAK_VCORES));
    }
  }

  public RowKey key() {
    return key;
  }

  public long from() {
    return from;
  }

  public long to() {
    return to;
  }

  /** One of the {@link Figures} columns of time, over the stored rows of that kind. */
  public ResourceSeconds seconds(String kind, int column) {
    return sums.getOrDefault(kind, Sums.NONE).columns.seconds(column);
  }

  public ResourceSeconds seconds(String kind, String customResource) {
    return sums.getOrDefault(kind, Sums.NONE).custom.getOrDefault(customResource, Sums.NONE.columns)
        .seconds(0);
  }

  public Used used() {
    return used;
  }

  public long containers(String kind) {
    return seconds(kind, Figures.CONTAINERS).millis();
  }

  public Set<String> customResources() {
    return sums.values().stream().flatMap(total -> total.custom.keySet().stream())
        .collect(Collectors.toSet());
  }

  /** Null if several queues or partitions are added up: their peaks need not have coincided. */
  public Long peakMemory() {
    return hasSeveralPeaks ? null : peakMemory;
  }

  public Long peakVcores() {
    return hasSeveralPeaks ? null : peakVcores;
  }

  public Histogram firstContainerWaits() {
    return firstContainerWaits;
  }

  public Histogram containerWaits() {
    return containerWaits;
  }

  private static final class Sums {
    private static final Sums NONE = new Sums();

    private final ResourceTime columns = new ResourceTime();
    private final Map<String, ResourceTime> custom = new HashMap<>(2);
  }
}
