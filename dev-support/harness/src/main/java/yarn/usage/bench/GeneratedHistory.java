/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Deflater;

import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;

/**
 * A year of history up to last midnight, written by plain Avro as docs/history.md describes it.
 * Each queue has five users who are always active. Each of them starts 200 containers a day, after
 * log-normal waits, and a tenth of the queues lose work in any hour.
 */
final class GeneratedHistory {
  static final int USERS_PER_QUEUE = 5;
  private static final int QUEUES_PER_TEAM = 50;
  private static final int CONTAINERS_PER_DAY = 200;
  private static final int WAIT_SAMPLES = 512;
  private static final long HOUR_MS = Duration.ofHours(1).toMillis();
  private static final long DAY_MS = Duration.ofDays(1).toMillis();
  private static final String SCHEMA =
      "/org/apache/hadoop/yarn/server/resourcemanager/usage/history/row.avsc";
  private static final Map<Schema.Type, ?> EMPTY = Map.of(Schema.Type.STRING, "",
      Schema.Type.LONG, 0L, Schema.Type.MAP, Map.of(), Schema.Type.ARRAY, List.of());

  private final Path root;
  private final List<String> queues;
  private final Schema schema;
  private final Random random = new Random(1);
  private final Map<Integer, List<List<GenericRecord>>> waitsByCount = new HashMap<>();
  private long sequence;

  GeneratedHistory(Path root, int queueCount) throws IOException {
    this.root = root;
    queues = IntStream.range(0, queueCount)
        .mapToObj(i -> "root.team" + i / QUEUES_PER_TEAM + ".leaf" + i).sorted().toList();
    try (InputStream in = GeneratedHistory.class.getResourceAsStream(SCHEMA)) {
      schema = new Schema.Parser().parse(in);
    }
  }

  /**
   * Of the hourly and fine rows, it writes only the newest: no query here would read the others.
   *
   * @return the bytes that a day takes at each resolution
   */
  Map<String, Long> write(LocalDate today) throws IOException {
    long end = millis(today);
    Map<String, Long> bytesPerDay = new LinkedHashMap<>();
    bytesPerDay.put("fine", 24 * write("fine", end - HOUR_MS, end, HOUR_MS / 12));
    for (long hour = end - 8 * DAY_MS; hour < end; hour += HOUR_MS) {
      bytesPerDay.put("hour", 24 * write("hour", hour, hour + HOUR_MS, HOUR_MS));
    }
    for (LocalDate month = today.minusYears(1).withDayOfMonth(1); month.isBefore(today);
        month = month.plusMonths(1)) {
      long from = millis(month);
      long next = millis(month.plusMonths(1));
      for (long day = from; day < Math.min(next, end); day += DAY_MS) {
        bytesPerDay.put("day", write("day", day, day + DAY_MS, DAY_MS));
      }
      if (next <= end) {
        bytesPerDay.put("month", write("month", from, next, next - from) / month.lengthOfMonth());
      }
    }
    return bytesPerDay;
  }

  private long write(String resolution, long from, long to, long step) throws IOException {
    Path folder = Files.createDirectories(root.resolve("resolution=" + resolution)
        .resolve("month=" + YearMonth.from(Instant.ofEpochMilli(from).atZone(ZoneOffset.UTC))));
    Path unnamed = folder.resolve("_unnamed");
    CRC32 crc = new CRC32();
    try (DataFileWriter<GenericRecord> file =
        new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(schema))) {
      file.setCodec(CodecFactory.deflateCodec(Deflater.BEST_SPEED))
          .setMeta("yarn.usage.format", 3).setMeta("yarn.usage.covered", from + "-" + to)
          .setMeta("yarn.usage.prices", from + "-" + to + ":").setSyncInterval(1 << 15)
          .setMeta("yarn.usage.estimated", "").setMeta("yarn.usage.zone", "Z")
          .setMeta("yarn.usage.step", step).setMeta("yarn.usage.writer", 1)
          .setMeta("yarn.usage.sequence", ++sequence)
          .create(schema, new CheckedOutputStream(Files.newOutputStream(unnamed), crc));
      for (String queue : queues) {
        appendQueue(file, queue, from, to, step);
      }
    }
    return Files.size(Files.move(unnamed,
        folder.resolve(String.format("%d-%d-1-%08x.avro", from, to, crc.getValue()))));
  }

  private void appendQueue(DataFileWriter<GenericRecord> file, String queue, long from, long to,
      long step) throws IOException {
    append(file, row(queue, "", "queue"), from, to, step, row -> {
      for (String column : List.of("pending", "guaranteed")) {
        putResources(row, column + "_", step);
      }
      row.put("starved_ms", random.nextLong(step / 20));
      row.put("peak_memory_mb", 1024L * random.nextInt(1, 200));
      row.put("peak_vcores", (long) random.nextInt(1, 200));
    });
    if (random.nextLong(10 * HOUR_MS) < step) {
      GenericRecord loss = row(queue, "user0", "preempted");
      loss.put("cause", "between_queues");
      loss.put("beneficiary", queues.get(random.nextInt(queues.size())));
      loss.put("attribution", "inferred");
      append(file, loss, from, to, step, row -> {
        putResources(row, "", step / 100);
        row.put("containers", (long) random.nextInt(1, 20));
      });
    }
    for (int user = 0; user < USERS_PER_QUEUE; user++) {
      append(file, row(queue, "user" + user, "usage"), from, to, step, row -> {
        putResources(row, "", step);
        double containers = (double) CONTAINERS_PER_DAY * step / DAY_MS;
        row.put("container_waits", waits(containers));
        row.put("first_container_waits", waits(containers / 20));
      });
    }
  }

  private static void append(DataFileWriter<GenericRecord> file, GenericRecord row, long from,
      long to, long step, Consumer<GenericRecord> figures) throws IOException {
    for (long start = from; start < to; start += step) {
      row.put("from_ms", start);
      row.put("to_ms", start + step);
      figures.accept(row);
      file.append(row);
    }
  }

  private GenericRecord row(String queue, String user, String kind) {
    GenericRecord row = new GenericData.Record(schema);
    for (Schema.Field field : schema.getFields()) {
      row.put(field.pos(), EMPTY.get(field.schema().getType()));
    }
    row.put("queue", queue);
    row.put("user_name", user);
    row.put("kind", kind);
    return row;
  }

  private void putResources(GenericRecord row, String prefix, long ms) {
    long vcoreMs = random.nextLong(1, 40 * ms);
    row.put(prefix + "vcore_ms", vcoreMs);
    row.put(prefix + "memory_mb_ms", vcoreMs * 1024 * random.nextInt(1, 5));
  }

  /** One of many samples of about that size. Drawing each anew would take most of the run. */
  private List<GenericRecord> waits(double average) {
    return waitsByCount.computeIfAbsent((int) (average + random.nextDouble()), count ->
        Stream.generate(() -> drawWaits(count)).limit(WAIT_SAMPLES).toList())
        .get(random.nextInt(WAIT_SAMPLES));
  }

  private List<GenericRecord> drawWaits(int count) {
    Map<Long, Long> buckets = new TreeMap<>();
    for (int i = 0; i < count; i++) {
      long ms = (long) (2000 * Math.exp(random.nextGaussian()));
      buckets.merge(ms | Math.max(0, Long.highestOneBit(ms) / 32 - 1), 1L, Long::sum);
    }
    Schema bucket = schema.getField("container_waits").schema().getElementType();
    return buckets.entrySet().stream().<GenericRecord>map(entry -> new GenericRecordBuilder(bucket)
        .set("up_to_ms", entry.getKey()).set("waits", entry.getValue()).build()).toList();
  }

  private static long millis(LocalDate day) {
    return day.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
  }
}
