/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.HOUR;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.server.usage.SettingReader;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.Jvm;

/**
 * Kills a process that records history, again and again, at random moments. Its clock runs an hour
 * in a fifth of a second, so it is nearly always flushing or rolling up.
 */
public class KillTest {
  private static final long START = StoreRule.at("2026-12-31T12:00Z");
  private static final int LIVES = 8;
  private static final long[] SIZE = {1024, 1};

  @Rule
  public final StoreRule rule = new StoreRule();

  /** Takes a directory, a time and a pause in ms. One container has run since long before. */
  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    conf.set(HistorySettings.DIRECTORY, args[0]);
    conf.set(HistorySettings.KEEP_FINE, "1h");
    conf.setLong(YarnConfiguration.RM_NM_EXPIRY_INTERVAL_MS, 1);
    AtomicLong now = new AtomicLong(Long.parseLong(args[1]));
    Ledger ledger = new Ledger(now::get, 1000, 0);
    History history = new History(conf, new HistorySettings(new SettingReader("", conf::get)),
        ledger.journal(), now::get, new Handover());
    AttemptEntry attempt = ledger.openAttempt(new AttemptInfo(
        null, "ann", AttemptInfo.Origin.RECOVERED, AttemptInfo.UserTotals.NOT_KEPT), "root.a");
    attempt.recover(SIZE, 1000 * HOUR).charge(attempt, "", NodeId.newInstance("node", 1));
    // Printing fails once the test has gone.
    while (!System.out.checkError()) {
      Await.until("the flush", () -> history.rowsWaiting() == 0);
      System.out.println(now.get());
      Thread.sleep(Long.parseLong(args[2]));
      now.addAndGet(HOUR / 2);
      history.tick();
    }
  }

  @Test
  public void everyFlushedSecondIsChargedExactlyOnce() throws Exception {
    rule.open();
    Random random = new Random(1);
    long time = START;
    for (int life = 0; life < LIVES || (life < LIVES + 4 && !hasRolledUpADay()); life++) {
      // Rolling up waits for the flushes, so on a slow disk it needs longer pauses.
      long pauseMs = 100L << Math.max(0, life - LIVES + 1);
      Process process = Jvm.command(List.of(), List.of("-XX:TieredStopAtLevel=1",
              KillTest.class.getName(), rule.getRoot().toURI().toString(), Long.toString(time),
              Long.toString(pauseMs)))
          .redirectError(ProcessBuilder.Redirect.INHERIT).start();
      long flushed = 0;
      try {
        for (int flushes = 3 + random.nextInt(10); flushes > 0; flushes--) {
          flushed = Long.parseLong(process.inputReader().readLine());
        }
        // Not a wait for anything: it picks the moment.
        Thread.sleep(random.nextInt(100));
      } finally {
        process.destroyForcibly().waitFor();
      }
      Report report = rule.ask(START, flushed + 100 * HOUR);
      assertTrue("a flush was lost", report.to() >= flushed);
      assertEquals("life " + life, "", report.unknown().toString());
      assertEquals("life " + life, SIZE[0] * (report.to() - START), StoreRule.memoryMs(report));
      time = flushed + 2 * HOUR + random.nextInt((int) HOUR);
    }
    assertTrue(hasRolledUpADay());
  }

  private boolean hasRolledUpADay() throws Exception {
    return rule.files().stream().anyMatch(file -> file.header().tier() == Tier.DAILY);
  }
}
