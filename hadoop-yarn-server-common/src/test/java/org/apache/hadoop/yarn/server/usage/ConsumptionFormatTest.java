/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.impl.pb.ContainerStatusPBImpl;
import org.junit.Test;

/** The report as it travels. */
public class ConsumptionFormatTest {
  private static final int SEEDS = Integer.getInteger("seeds", 5000);
  private static final ContainerId ID = ContainerId.fromString("container_1_0001_01_000001");

  private static ContainerStatus status() {
    ContainerStatus status = ContainerStatus.newInstance(ID, ContainerState.RUNNING, "", 0);
    status.setHost("node1");
    return status;
  }

  private static int bytes(ContainerStatus status) {
    return ((ContainerStatusPBImpl) status).getProto().getSerializedSize();
  }

  @Test
  public void documentedExampleReadsAsDocumented() {
    Consumption figures = Consumption.parse("1,2s,,a,rs,z,0,10,,");
    assertEquals(List.of(100L, -1L, 10L, 1000L, 35L, 0L, 36L, -1L, -1L),
        Stream.of(Figure.values()).map(figures::get).toList());
    assertEquals(figures, Consumption.parse("1,2s,,a,rs,z,0,10,,,later,fields"));
  }

  @Test
  public void aYearOfAHugeContainerAddsAtMost100Bytes() {
    long year = TimeUnit.DAYS.toMillis(365);
    long terabyteInMb = 1 << 20;
    Consumption figures = Consumption.NONE.with(Figure.MEASURED_MS, year)
        .with(Figure.MEMORY_MB, terabyteInMb).with(Figure.PEAK_MEMORY_MB, terabyteInMb)
        .with(Figure.MEMORY_MB_MS, terabyteInMb * year).with(Figure.CPU_MS, 64 * year);
    for (Figure bytes : EnumSet.range(Figure.DISK_READ_BYTES, Figure.NETWORK_WRITE_BYTES)) {
      figures = figures.with(bytes, 100_000 * year);
    }
    ContainerStatus sent = StatusAttribute.USAGE.addTo(status(), figures);
    assertTrue(bytes(sent) + " bytes", bytes(sent) - bytes(status()) <= 100);
    assertEquals("node1", sent.getHost());
    assertEquals(Optional.of(figures), StatusAttribute.USAGE.in(sent));
    assertEquals(Optional.empty(), StatusAttribute.USAGE_COUNTED.in(sent));
  }

  @Test
  public void anyFiguresSurviveAndAnyDamageIsRefusedOrReadAsFigures() {
    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      Consumption figures = Consumption.NONE;
      for (Figure figure : Figure.values()) {
        figures = figures.with(figure, random.nextLong() >> random.nextInt(64));
      }
      StringBuilder text = new StringBuilder(figures.toString());
      assertEquals("seed " + seed, figures, Consumption.parse(text.toString()));
      int at = random.nextInt(text.length());
      switch (random.nextInt(5)) {
        case 0 -> text.setLength(at);
        case 1 -> text.deleteCharAt(at);
        case 2 -> text.insert(at, "z".repeat(random.nextInt(300)));
        default -> text.insert(at, "-+,z \0\u0663.".charAt(random.nextInt(8)));
      }
      try {
        Consumption read = Consumption.parse(text.toString());
        assertEquals("seed " + seed, read, Consumption.parse(read.toString()));
      } catch (IllegalArgumentException e) {
        refused++;
      }
    }
    assertTrue(refused > SEEDS / 2);
  }
}
