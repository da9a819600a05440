/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.DAY;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.HOUR;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.MINUTE;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertThrows;

import java.io.File;
import java.io.IOException;
import java.util.List;

import org.apache.hadoop.fs.FSError;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** A store whose file system fails in the ways that Hadoop's do. */
public class StoreFaultsTest {
  private static final long START = StoreRule.at("2026-10-10T10:00Z");
  private static final String NO_SPACE = "No space left on device";

  @Rule
  public final StoreRule rule = new StoreRule();
  private Store store;

  @Before
  public void open() throws IOException {
    Faulty.install(rule.conf());
    store = rule.open(HistorySettings.DIRECTORY, "faulty://" + rule.getRoot(),
        HistorySettings.KEEP_FINE, "1h", HistorySettings.KEEP_HOURLY, "1d");
  }

  @After
  public void mend() {
    Faulty.mend();
  }

  private static void fill() {
    Faulty.onWrite(() -> {
      throw Faulty.error(NO_SPACE);
    });
  }

  @Test
  public void rollUpOnAFullDiskDeletesNothing() throws IOException {
    rule.writeSteady(1, START, START + HOUR);
    fill();
    assertThrows(FSError.class, () -> rule.rollUp(START + DAY));
    assertEquals(HOUR, rule.ask(START, START + DAY).memoryMs());
    assertEquals(List.of(), List.of(new File(rule.getRoot(), "default/_temporary").list()));
    mend();
    rule.rollUp(START + DAY);
    assertEquals(HOUR, rule.ask(START, START + DAY).memoryMs());
  }

  @Test
  public void failureThatCloseRepeatsIsReportedAsItself() {
    IOException quota = new IOException("The quota is exceeded");
    Faulty.onWrite(() -> {
      throw quota;
    });
    assertSame(quota,
        assertThrows(IOException.class, () -> rule.writeSteady(1, START, START + HOUR)));
  }

  @Test
  public void refusedDeleteEndsTheRollUp() throws IOException {
    rule.writeSteady(1, START, START + HOUR);
    Faulty.refuseDeletes();
    assertThrows(IOException.class, () -> rule.rollUp(START + DAY));
    assertEquals(HOUR, rule.ask(START, START + DAY).memoryMs());
  }

  @Test
  public void badSectorCostsOnlyItsFile() throws IOException {
    rule.writeSteady(1, START, START + MINUTE);
    HistoryFile bad = rule.files().get(0);
    rule.writeSteady(1, START + MINUTE, START + HOUR);
    Faulty.breakFile(bad.path());
    assertThrows(HistoryFile.Unreadable.class, () -> bad.open("", StoreRule.NOTHING));
    assertEquals(List.of(bad), store.list(StoreRule.NOTHING).unreadable());
    assertEquals(HOUR - MINUTE, rule.ask(START, START + DAY).memoryMs());
  }

  @Test
  public void finerRowsStayWhileTheCoarserFileIsDamaged() throws IOException {
    rule.writeSteady(1, START, START + HOUR);
    rule.rollUp(START + HOUR);
    Faulty.breakFile(rule.files(Tier.HOURLY).get(0).path());
    rule.open(HistorySettings.DIRECTORY, "faulty://" + rule.getRoot());
    rule.rollUp(START + 5 * HOUR);
    assertEquals(HOUR, rule.ask(START, START + DAY).memoryMs());
  }
}
