/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;

import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.Time;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does all writing to the store: what waits in the spool, even on a standby, and for an active term
 * the charges of survivors and the roll-ups.
 */
final class StoreWriter extends DiskWorker {
  private static final Logger LOG = LoggerFactory.getLogger(StoreWriter.class);
  private static final Duration RETRY = Duration.ofSeconds(5);
  private static final int TRIES = 4;

  private final Archive archive;
  /** For messages, while the store cannot even be opened. */
  private final String place;
  private volatile Store store;
  private volatile boolean hasStored;
  /** Whether the directory could be read, has no folder of ours, and none could be made. */
  private volatile boolean isNewCluster;
  /** The folder that is nobody's yet, with an earlier release's rows if any; null if none is. */
  private volatile Store unclaimed;

  // The thread's own.
  private FileSystem fs;
  private ClusterFolder folder;
  private Recorder term;
  private int survivorsCharged;
  private long beginCharged;
  private Set<Path> incomingCharged = Collections.emptySet();
  /** Until then, nodes may report survivors, and a deposed writer may store what it measured. */
  private long rollUpFromAgeMs;
  private long rolledUpTo;
  private long markedAtCut;

  StoreWriter(Archive archive, Duration stall) {
    super("Queue usage history writer", RETRY, stall);
    this.archive = archive;
    place = archive.settings().describeStore(archive.conf());
  }

  /** The store to read; null if there is none yet, so that no rows can be in it. */
  Store awaitStore(Duration patience) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (store == null && problem() == null && System.nanoTime() - deadline < 0) {
      Thread.sleep(10);
    }
    Store open = store;
    if (open != null) {
      requireMounted(open);
      return open;
    }
    if (!isNewCluster) {
      throw new IOException(Objects.toString(problem(), "it has not been opened yet"));
    }
    return unclaimed;
  }

  String describeStore() {
    Store open = store;
    return open == null ? place : open.root().toString();
  }

  @Override
  String describeFailure() {
    return "History cannot be written to " + describeStore();
  }

  @Override
  void round() throws IOException, InterruptedException {
    Spool spool = archive.awaitSpool();
    Recorder current = archive.term();
    if (current == null && (spool == null || spool.waiting(this::progress).isEmpty())
        && archive.backlog().oldest() == null) {
      return;
    }
    boolean isLast = current == null || current.hasEnded();
    long cut = current == null ? 0 : current.lastCut();
    boolean isStored = archive.backlog().oldest() == null;
    try {
      if (store == null) {
        open(spool, current);
      }
      requireMounted(store);
      if (current != term && current != null) {
        begin(current);
      }
      upload();
      isStored |= archive.spoolProblem() != null && archive.backlog().oldest() == null;
      if (current != null && isStored) {
        chargeSurvivors();
        if (!isLast) {
          rollUpIfDue(cut);
        }
      }
    } finally {
      if (isLast && isStored) {
        term = null;
        archive.forget(current);
      }
    }
  }

  @Override
  void release() {
    IOUtils.closeStream(fs);
  }

  private void open(Spool spool, Recorder current) throws IOException {
    HistorySettings settings = archive.settings();
    Path directory = settings.directory();
    if (fs == null) {
      fs = Store.fileSystem(archive.conf(), directory, settings.umask());
    }
    directory = directory.isAbsolute() ? fs.makeQualified(directory)
        : new Path(fs.getHomeDirectory(), directory);
    Path lastUsed = spool == null ? null : spool.lastStore();
    hasStored = lastUsed != null && directory.equals(lastUsed.getParent());
    folder = new ClusterFolder(fs, directory, HistorySettings.clusterId(archive.conf()));
    Path root = folder.find(archive.marks(), lastUsed);
    if (root == null) {
      hasStored = false;
      long now = current == null ? Time.now() : current.now();
      root = folder.findStopped(archive.marks(), current == null ? now : current.beganAt(), now);
    }
    if (root == null) {
      Path free = folder.unclaimed();
      unclaimed = free == null ? null : new Store(fs, free);
      try {
        root = folder.claim(archive.marks());
      } finally {
        isNewCluster = root == null;
      }
    }
    store = new Store(fs, root);
    LOG.info("Queue usage history is kept in {}", root);
  }

  /** A new folder would pass for the whole history, and be hidden when the mount returns. */
  private void requireMounted(Store open) throws IOException {
    if (hasStored && open.isMounted() && !open.exists()) {
      throw new FileNotFoundException(open.root() + " had rows, and is gone. Mount its disk, or"
          + " create the folder to start anew");
    }
  }

  private void begin(Recorder current) throws IOException {
    Spans stored = Source.measured(Source.select(store.list(this::progress).files(),
        header -> header.tier().isRolledUp() || header.writer() != current.beganAt()));
    current.tellClock(clock -> clock.avoidStored(stored));
    term = current;
    survivorsCharged = 0;
    rollUpFromAgeMs = current.settings().nodeExpiryMs();
    rolledUpTo = -1;
    markedAtCut = -1;
  }

  private void upload() throws IOException {
    Spool spool = archive.spool();
    if (term != null && markedAtCut != term.lastCut()) {
      long cut = term.lastCut();
      folder.mark(store.root(), archive::marks);
      markedAtCut = cut;
    }
    try {
      if (spool != null) {
        upload(spool);
      }
    } finally {
      Backlog backlog = archive.backlog();
      for (Batch batch = backlog.oldest(); batch != null && archive.spoolProblem() != null;
          batch = backlog.oldest()) {
        write(batch);
        backlog.remove(batch);
      }
    }
  }

  private void upload(Spool spool) throws IOException {
    for (HistoryFile file : spool.waiting(this::progress)) {
      Recorder current = archive.term();
      if (current == null || !current.isProvisional(file.header())) {
        try {
          write(file);
          spool.setLastStore(store.root());
          spool.files().delete(file);
        } catch (HistoryFile.Unreadable e) {
          LOG.warn("{}", e.getMessage());
        } catch (FileNotFoundException e) {
          if (spool.files().has(file)) {
            throw e;
          }
        }
      }
    }
  }

  private void write(Source rows) throws IOException {
    progress();
    store.write(rows, this::progress);
    hasStored = true;
  }

  /** Also when a file has come: a standby may have stored the first minutes of an earlier term. */
  private void chargeSurvivors() throws IOException, InterruptedException {
    int survivors = term.journal().survivorCount();
    if (survivors == 0) {
      return;
    }
    Set<Path> incoming = store.incoming();
    long begin = term.believedBeginning();
    if (survivors > survivorsCharged || begin != beginCharged
        || !incomingCharged.containsAll(incoming)) {
      SurvivorCharge.of(term).run(store, term::isProvisional, this::progress);
      if (survivors > survivorsCharged) {
        rollUpFromAgeMs = term.journal().ageMs() + term.settings().nodeExpiryMs();
      }
      survivorsCharged = survivors;
      incomingCharged = incoming;
      beginCharged = begin;
    }
  }

  private void rollUpIfDue(long cut) throws IOException, InterruptedException {
    HistorySettings settings = term.settings();
    long hour = settings.files(Tier.FINE, settings.zone()).floor(cut);
    if (term.journal().ageMs() < rollUpFromAgeMs || hour == rolledUpTo) {
      return;
    }
    if (Math.abs(hour - term.beganAt()) > settings.nodeExpiryMs()) {
      term.journal().stopListingSurvivors();
    }
    SurvivorCharge.of(term).run(store, term::isProvisional, this::progress);
    for (int tries = 1; rolledUpTo != hour; tries++) {
      try {
        new RollUp(store, settings, this::progress, this::pause)
            .run(cut, term.readClock(HistoryClock::ageAt));
        rolledUpTo = hour;
      } catch (HistoryFile.Unreadable e) {
        // The next listing leaves that file out.
        if (tries == TRIES) {
          throw e;
        }
      } catch (CancellationException e) {
        return;
      }
    }
  }

  private void pause() throws IOException {
    progress();
    if (term.hasEnded() || isEnding()) {
      throw new CancellationException("another ResourceManager may be rolling up by now");
    } else if (archive.rowsWaiting() > 0) {
      upload();
    }
  }
}
