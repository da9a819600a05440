/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static org.mockito.Mockito.mock;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.commons.configuration2.MapConfiguration;
import org.apache.commons.configuration2.SubsetConfiguration;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.Interns;
import org.junit.Test;
import org.mockito.AdditionalAnswers;
import org.mockito.Mockito;

/** Names, rates, expiry and packets, without a gmond. */
public class GangliaTableTest {
  private static final String COUNTER = "AggregateContainersPreempted";

  private final GangliaTable table = table(Map.of());

  private static SubsetConfiguration conf(Map<String, String> settings) {
    return new SubsetConfiguration(new MapConfiguration(new HashMap<>(settings)), "");
  }

  private static GangliaTable table(Map<String, String> settings) {
    return new GangliaTable(new GangliaSettings(conf(settings)));
  }

  private static MetricsRecord record(long value, long ageMs, String... tags) {
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    MetricsRecordBuilder builder = collector.addRecord("QueueMetrics");
    builder.setContext("yarn").addCounter(Interns.info(COUNTER, ""), value);
    for (int i = 0; i < tags.length; i += 2) {
      builder.tag(Interns.info(tags[i], ""), tags[i + 1]);
    }
    MetricsRecord built = collector.getRecords().get(0);
    MetricsRecord record = mock(MetricsRecord.class, AdditionalAnswers.delegatesTo(built));
    Mockito.doAnswer(call -> System.currentTimeMillis() - ageMs).when(record).timestamp();
    return record;
  }

  private static Map<String, Double> round(GangliaTable target, MetricsRecord... records) {
    Arrays.stream(records).forEach(target::put);
    target.endRound();
    return target.currentGroups().stream().flatMap(group -> group.takeDue(1, 0).stream())
        .collect(Collectors.toMap(GangliaSeries::name, series -> Double.valueOf(series.value())));
  }

  @Test
  public void rateIsTheAverageOfTheLastMinuteAndNeverNegative() {
    String name = "yarn.QueueMetrics.Queue=root." + COUNTER;
    long[] values = {500, 500, 560, 560, 560, 560, 560, 560, 560, 3, 13};
    Double[] rates = {null, 0.0, 3.0, 2.0, 1.5, 1.2, 1.0, 1.0, 0.0, 0.0, 1.0};
    for (int i = 0; i < values.length; i++) {
      Map<String, Double> sent =
          round(table, record(values[i], (values.length - i) * 10_000L, "Queue", "root"));
      assertEquals(values[i], sent.get(name), 0);
      if (rates[i] == null) {
        assertNull(sent.get(name + "PerSecond"));
      } else {
        assertEquals("round " + i, rates[i], sent.get(name + "PerSecond"), rates[i] * 0.2);
      }
    }
  }

  @Test
  public void onlyChangesAreSentBetweenRefreshes() {
    List<String> sent = new ArrayList<>();
    long[] values = {5, 5, 6, 6};
    for (int i = 0; i < values.length; i++) {
      table.put(record(values[i], 0, "Queue", "root"));
      table.endRound();
      table.currentGroups().iterator().next().takeDue(i + 1, 3).stream()
          .filter(series -> series.name().endsWith(COUNTER))
          .forEach(series -> sent.add(series.value() + " " + series.need()));
    }
    assertEquals(List.of("5 DESCRIPTION_AND_VALUE", "6 VALUE", "6 DESCRIPTION_AND_VALUE"), sent);
  }

  @Test
  public void usersAndPartitionsAreSentOnlyOnRequest() {
    MetricsRecord[] records = {record(1, 0, "Queue", "root", "User", "ann"),
        record(2, 0, "Partition", "ssd", "Queue", "root")};
    assertEquals(Map.of(), round(table, records));
    assertEquals(Map.of("yarn.QueueMetrics.Queue=root.User=ann." + COUNTER, 1.0),
        round(table(Map.of("users", "true")), records));
    assertEquals(Map.of("yarn.QueueMetrics.Partition=ssd.Queue=root." + COUNTER, 2.0),
        round(table(Map.of("partitions", "true")), records));
  }

  @Test
  public void recordThatIsNoLongerPublishedIsDropped() {
    round(table, record(1, 0, "Queue", "a"), record(2, 0, "Queue", "b"));
    assertFalse(round(table, record(1, 0, "Queue", "a")).keySet().stream()
        .anyMatch(name -> name.contains("Queue=b")));
  }

  @Test
  public void anyNamesStaySafeAndDistinct() {
    Random random = new Random(1);
    List<String> pieces = List.of("a", "A", ".", "&", "%", "26", "%26", "_", " ", "/", "\"", "<",
        "=", ".User=", ":", "\u00e9", "\n", "x".repeat(90));
    Map<String, List<String>> owners = new HashMap<>();
    for (int i = 0; i < 2000; i++) {
      List<String> owner = Stream.generate(() -> random.ints(random.nextInt(4), 0, pieces.size())
          .mapToObj(pieces::get).collect(Collectors.joining())).limit(2).toList();
      String name = GangliaNames.series(
          GangliaNames.group(record(0, 0, "Queue", owner.get(0), "User", owner.get(1))), COUNTER);
      assertTrue(name, name.matches("[A-Za-z0-9._=%-]{1,240}"));
      assertEquals(name, owners.computeIfAbsent(name, unused -> owner), owner);
    }
  }

  @Test
  public void gaugeThatIsNoLongerANumberIsNotRepeated() {
    for (double value : new double[] {5, Double.NaN, 5, Double.POSITIVE_INFINITY}) {
      MetricsCollectorImpl collector = new MetricsCollectorImpl();
      MetricsRecordBuilder builder = collector.addRecord("R");
      builder.setContext("c").addGauge(Interns.info("G", ""), value);
      assertEquals(value == 5 ? Map.of("c.R.G", value) : Map.of(),
          round(table, collector.getRecords().get(0)));
    }
  }

  @Test
  public void idleHostIsHeardLongBeforeGmetadGivesItUp() throws InterruptedException {
    List<GangliaSeries> sent = new ArrayList<>();
    GangliaSender sender =
        new GangliaSender(table, new GangliaSettings(conf(Map.of())), series -> { }, sent::add);
    table.put(record(1, 0, "Queue", "a"));
    table.put(record(1, 0, "Queue", "b"));
    table.endRound();
    long start = System.nanoTime();
    List<Integer> counts = new ArrayList<>();
    for (int seconds = 0; seconds <= 40; seconds += 10) {
      long now = start + TimeUnit.SECONDS.toNanos(seconds);
      sender.pass(() -> now);
      counts.add(sent.size());
    }
    assertEquals(List.of(2, 2, 3, 3, 4), counts);
  }

  /** The messages gmetadata_full and gmetric_string of Ganglia's gm_protocol.x. */
  @Test
  public void packetsAreGangliasOwn() throws IOException {
    try (DatagramSocket gmond = new DatagramSocket(0, InetAddress.getByName("127.0.0.1"));
        QueueGangliaSink sink = new QueueGangliaSink()) {
      gmond.setSoTimeout(60_000);
      sink.init(conf(
          Map.of("servers", "127.0.0.1:" + gmond.getLocalPort(), "slave.host.name", "rm1")));
      sink.putMetrics(record(1L << 40, 0, "Queue", "root"));
      sink.flush();
      String group = "yarn.QueueMetrics.Queue=root";
      String name = group + "." + COUNTER;
      assertReceives(gmond,
          128, "rm1", name, 0, "double", name, "containers", 3, 180, 540, 1, "GROUP", group);
      assertReceives(gmond, 133, "rm1", name, 0, "%s", "1099511627776");
    }
  }

  private static void assertReceives(DatagramSocket socket, Object... fields) throws IOException {
    ByteBuffer xdr = ByteBuffer.allocate(1500);
    for (Object field : fields) {
      if (field instanceof String text) {
        xdr.putInt(text.length()).put(text.getBytes(StandardCharsets.US_ASCII))
            .put(new byte[-text.length() & 3]);
      } else {
        xdr.putInt((Integer) field);
      }
    }
    DatagramPacket packet = new DatagramPacket(new byte[1500], 1500);
    socket.receive(packet);
    assertEquals(xdr.flip(), ByteBuffer.wrap(packet.getData(), 0, packet.getLength()));
  }
}
