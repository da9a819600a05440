/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.DAY;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.HOUR;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.MINUTE;
import static org.apache.hadoop.yarn.server.resourcemanager.usage.history.StoreRule.memoryMs;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Journal;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;

/** A store whose file system fails in the ways that Hadoop's do. */
public class StoreFaultsTest {
  private static final long START = StoreRule.at("2026-10-10T10:00Z");
  private static final int ALL = Integer.MAX_VALUE;
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String NO_SPACE = "No space left on device";

  @Rule
  public final StoreRule rule = new StoreRule();
  private final Handover handover = new Handover();
  private Store store;

  /** Static, since each store makes a file system of its own. */
  public static final class Faulty extends RawLocalFileSystem {
    private static volatile Callable<?> onWrite;
    private static volatile Callable<?> onListingDays;
    private static volatile Path badSector;
    private static volatile boolean refusesDeletes;

    /** Its constructor is not public. */
    static FSError error(String message) {
      try {
        Constructor<FSError> constructor = FSError.class.getDeclaredConstructor(Throwable.class);
        constructor.setAccessible(true);
        return constructor.newInstance(new IOException(message));
      } catch (ReflectiveOperationException e) {
        throw new AssertionError(e);
      }
    }

    private static void call(Callable<?> fault) throws IOException {
      try {
        if (fault != null) {
          fault.call();
        }
      } catch (Exception e) {
        throw e instanceof IOException failure ? failure : new IOException(e);
      }
    }

    @Override
    public URI getUri() {
      return URI.create("faulty:///");
    }

    @Override
    protected OutputStream createOutputStreamWithMode(Path path, boolean append,
        FsPermission permission) throws IOException {
      return new FilterOutputStream(super.createOutputStreamWithMode(path, append, permission)) {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          call(onWrite);
          out.write(bytes, offset, length);
        }
      };
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
      if (path.equals(badSector)) {
        throw error("Input/output error");
      }
      return super.open(path, bufferSize);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      return !refusesDeletes && super.delete(path, recursive);
    }

    /** As its superclass does, it takes the names first, and leaves out those that then go. */
    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
      FileStatus[] entries = super.listStatus(folder);
      if (folder.getParent().getName().equals(Tier.DAILY.folder())) {
        Callable<?> once = onListingDays;
        onListingDays = null;
        call(once);
      }
      return Stream.of(entries).filter(entry -> pathToFile(entry.getPath()).exists())
          .toArray(FileStatus[]::new);
    }
  }

  @Before
  public void open() throws IOException {
    rule.conf().setClass("fs.faulty.impl", Faulty.class, FileSystem.class);
    store = rule.open(HistorySettings.DIRECTORY, "faulty://" + rule.getRoot(),
        HistorySettings.KEEP_FINE, "1h", HistorySettings.KEEP_HOURLY, "1d");
  }

  @After
  public void mend() {
    Faulty.onWrite = null;
    Faulty.onListingDays = null;
    Faulty.badSector = null;
    Faulty.refusesDeletes = false;
  }

  private void fill() {
    Faulty.onWrite = () -> {
      throw Faulty.error(NO_SPACE);
    };
  }

  /** A spell with one MB for so many minutes, none of which is stored yet. */
  private StoreWriter startSpell(long from, int minutes) {
    Journal journal = new Ledger(() -> 0, 1000, 0).journal();
    Recorder recorder = new Recorder(journal, rule.settings(), () -> from);
    for (long time = from; time < from + minutes * MINUTE; time += MINUTE) {
      recorder.backlog().add(rule.batch(from, time, time + MINUTE, Map.of("root.a", MINUTE)));
    }
    StoreWriter writer = new StoreWriter(rule.conf(), rule.settings(), journal, recorder, handover);
    writer.start();
    return writer;
  }

  private static void awaitFailure(StoreWriter writer) throws Exception {
    Await.until("the failure", () -> writer.problem() != null);
    assertTrue(writer.problem(), writer.problem().endsWith(NO_SPACE));
  }

  @Test
  public void fullDiskLosesNothingAndKeepsNoFailedAttempt() throws Exception {
    fill();
    StoreWriter writer = startSpell(START, 2 * Backlog.MAX_BATCHES);
    awaitFailure(writer);
    assertEquals(List.of(), rule.files());
    mend();
    writer.end(PATIENCE);
    assertEquals(2 * Backlog.MAX_BATCHES * MINUTE, memoryMs(rule.ask(START, START + DAY)));
    assertEquals(List.of(), List.of(new File(rule.getRoot(), "default/_temporary").list()));
  }

  @Test
  public void nextSpellStoresWhatTheLastCouldNot() throws Exception {
    Faulty.onWrite = new Callable<>() {
      private Thread first;

      @Override
      public synchronized Object call() throws IOException {
        first = first == null ? Thread.currentThread() : first;
        if (first == Thread.currentThread()) {
          throw new IOException(NO_SPACE);
        }
        return null;
      }
    };
    StoreWriter last = startSpell(START, 3);
    awaitFailure(last);
    last.end(Duration.ZERO);
    startSpell(START + HOUR, 2).end(PATIENCE);
    last.end(PATIENCE);
    assertEquals(5 * MINUTE, memoryMs(rule.ask(START, START + DAY)));
    assertNull(handover.passTo(null));
  }

  @Test
  public void rollUpOnAFullDiskDeletesNothing() throws IOException {
    rule.writeSteady(1, START, START + HOUR);
    fill();
    assertThrows(FSError.class, () -> rule.rollUp(START + DAY, ALL));
    assertEquals(HOUR, memoryMs(rule.ask(START, START + DAY)));
    mend();
    rule.rollUp(START + DAY, ALL);
    assertEquals(HOUR, memoryMs(rule.ask(START, START + DAY)));
  }

  @Test
  public void failureThatCloseRepeatsIsReportedAsItself() {
    IOException quota = new IOException("The quota is exceeded");
    Faulty.onWrite = () -> {
      throw quota;
    };
    assertSame(quota,
        assertThrows(IOException.class, () -> rule.writeSteady(1, START, START + HOUR)));
  }

  @Test
  public void refusedDeleteEndsTheRollUp() throws IOException {
    rule.writeSteady(1, START, START + HOUR);
    Faulty.refusesDeletes = true;
    assertThrows(IOException.class, () -> rule.rollUp(START + DAY, 50));
    assertEquals(HOUR, memoryMs(rule.ask(START, START + DAY)));
  }

  @Test
  public void badSectorCostsOnlyItsFile() throws IOException {
    rule.writeSteady(1, START, START + MINUTE);
    HistoryFile bad = rule.files().get(0);
    rule.writeSteady(1, START + MINUTE, START + HOUR);
    Faulty.badSector = bad.path();
    assertThrows(FSError.class, () -> bad.open(""));
    assertEquals(Set.of(bad.path().toString()), store.list(Spans.ALL).unreadable().keySet());
    assertEquals(HOUR - MINUTE, memoryMs(rule.ask(START, START + DAY)));
  }

  @Test
  public void fileThatIsReplacedDuringAListingIsNotMissed() throws IOException {
    rule.writeSteady(1, START, START + HOUR);
    rule.rollUp(START + 5 * DAY, ALL);
    Faulty.onListingDays = () -> {
      rule.writeSteady(1, START + DAY, START + DAY + HOUR);
      return rule.rollUp(START + 5 * DAY, ALL);
    };
    assertEquals(2 * HOUR, memoryMs(rule.ask(START, START + 2 * DAY)));
  }

  @Test
  public void nameThatSpansNoTimeIsPassedOver() throws IOException {
    rule.writeSteady(1, START, START + HOUR);
    rule.newFile("default/_incoming/2-1-3-00000000.avro");
    assertEquals(HOUR, store.timeInNames().length());
  }
}
