/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.DAY;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.usage.SettingReader;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.Jvm;

/** One queue's rows are larger than the heap that rolls them up and answers for them. */
public class ManyUsersTest {
  private static final long START = StoreRule.at("2026-11-29T00:00Z");
  private static final int USERS = 20_000;
  private static final int DAYS = 2;

  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();

  /** Takes a directory, and prints how many rows the month's bill has, and their sum. */
  public static void main(String[] args) throws IOException {
    HistorySettings settings = new HistorySettings(new SettingReader("", key -> null));
    org.apache.hadoop.fs.Path root = new org.apache.hadoop.fs.Path(args[0]);
    Store store = new Store(Store.fileSystem(new Configuration(), root, "077"), root);
    for (long day = START; day < START + DAYS * DAY; day += DAY) {
      long from = day;
      store.write(new Header(Tier.DAILY, Spans.of(from, from + DAY),
          settings.rows(Tier.DAILY, ZoneOffset.UTC), 1, 1),
          Source.Cursor.of(IntStream.range(0, USERS).mapToObj(user -> row(user, from)).iterator()));
    }
    new RollUp(store, settings, () -> { }, () -> { }).run(START + 9 * DAY, START + 9 * DAY);
    List<Source> month = List.copyOf(
        Source.select(store.list(() -> { }).files(), header -> header.tier() == Tier.MONTHLY));
    Query query = new Query(START, START + DAYS * DAY, EnumSet.of(Query.Dimension.USER));
    Plan plan = new Plan(query, settings, month, START + 9 * DAY);
    PriceHistory prices = new PriceHistory(month);
    LongSummaryStatistics bill = new LongSummaryStatistics();
    new Search(query, plan, prices, new HashSet<>(), Search.MEMORY_BYTES, () -> { })
        .<ReportSink>run(null, report -> row -> bill.accept(Answer.memoryMs(row)));
    System.out.println(bill.getCount() + " " + bill.getSum());
  }

  /** Its waits take 4 KB. */
  private static Row row(int user, long from) {
    Row row = new Row(new Figures()).set(
        new RowKey("root.a", "user%05d".formatted(user), "", RowKey.USAGE, "", "", ""), from,
        from + DAY);
    row.figures().add(Figures.MEMORY, 1);
    for (long ms = 1; row.figures().containerWaits().buckets() < 260; ms += 1 + ms / 30) {
      row.figures().containerWaits().add(ms, 1);
    }
    return row;
  }

  @Test
  public void monthRollsUpAndIsBilledInASmallHeap() throws Exception {
    Process process = Jvm.command(List.of(),
            List.of("-Xmx48m", ManyUsersTest.class.getName(), folder.getRoot().toURI().toString()))
        .redirectError(ProcessBuilder.Redirect.INHERIT).start();
    assertEquals(USERS + " " + DAYS * USERS, process.inputReader().readLine());
    assertEquals(0, process.waitFor());
  }
}
