/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.HOUR;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

import org.apache.hadoop.yarn.conf.YarnConfiguration;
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

  @Rule
  public final StoreRule rule = new StoreRule();

  /** Takes a directory, a time and a pause in ms. One container has run since long before. */
  public static void main(String[] args) throws Exception {
    AtomicLong now = new AtomicLong(Long.parseLong(args[1]));
    Manager manager = new Manager(Path.of(args[0]), "rm1", now::get, now::get)
        .set(HistorySettings.KEEP_FINE, "1h").set(YarnConfiguration.RM_NM_EXPIRY_INTERVAL_MS, "1");
    manager.becomeActive();
    manager.recover("root.a", "node1", 1024, 1000 * HOUR);
    History history = manager.history();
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
    rule.open(HistorySettings.DIRECTORY, new File(rule.getRoot(), "history").toURI().toString());
    Random random = new Random(1);
    long time = START;
    for (int life = 0; life < LIVES || (life < LIVES + 4 && !hasRolledUpADay()); life++) {
      // Rolling up waits for the flushes, so on a slow disk it needs longer pauses.
      long pauseMs = 100L << Math.max(0, life - LIVES + 1);
      Process process = Jvm.command(List.of(), List.of("-XX:TieredStopAtLevel=1",
              KillTest.class.getName(), rule.getRoot().toString(), Long.toString(time),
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
      Answer report = rule.ask(START, flushed + 100 * HOUR);
      assertTrue("a flush was lost", report.report().to() >= flushed);
      assertEquals("life " + life, "", report.report().unknown().toString());
      assertEquals("life " + life, 1024 * (report.report().to() - START), report.memoryMs());
      time = flushed + 2 * HOUR + random.nextInt((int) HOUR);
    }
    assertTrue(hasRolledUpADay());
  }

  private boolean hasRolledUpADay() throws Exception {
    return rule.files().stream().anyMatch(file -> file.header().tier() == Tier.DAILY);
  }
}
