/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.time.Duration;

import org.apache.hadoop.fs.FSError;

/**
 * Puts each batch into the spool, and between two cuts a checkpoint of the rows so far, which is
 * what a killed process leaves behind.
 */
final class SpoolWriter extends DiskWorker {
  private static final Duration CHECKPOINT_PERIOD = Duration.ofSeconds(4);

  private final Archive archive;
  private final String directory;
  private volatile Spool spool;

  // The thread's own.
  private Recorder term;
  private HistoryFile checkpoint;
  private long checkpointAgeMs;
  private long tidiedAt;
  private int survivorsCharged;

  SpoolWriter(Archive archive, Duration stall) {
    super("Queue usage spool writer", CHECKPOINT_PERIOD, stall);
    this.archive = archive;
    directory = archive.settings().spool(archive.conf()).toString();
  }

  /** Null while it cannot be opened. */
  Spool spool() {
    return spool;
  }

  @Override
  String describeFailure() {
    return "History cannot wait in " + directory;
  }

  @Override
  void round() throws IOException, InterruptedException {
    if (spool == null) {
      spool = open();
    }
    Recorder current = archive.term();
    if (current != term && current != null) {
      current.tellClock(clock -> clock.avoid(spool.recorded()));
      survivorsCharged = 0;
      checkpoint = null;
    }
    term = current;
    opened();
    Backlog backlog = archive.backlog();
    boolean hasNews = backlog.oldest() != null;
    for (Batch batch = backlog.oldest(); batch != null; batch = backlog.oldest()) {
      write(batch);
      backlog.remove(batch);
    }
    if (hasNews) {
      archive.wakeStoreWriter();
    }
    if (term != null) {
      keepUpWith(hasNews);
    }
  }

  private Spool open() throws IOException {
    Spool opened = Spool.open(archive.conf(), archive.settings());
    try {
      opened.files().sweep();
      // A killed process could not note its last checkpoint.
      opened.setRecorded(opened.recorded().plus(Source.measured(opened.waiting(this::progress))));
      return opened;
    } catch (IOException | RuntimeException | FSError e) {
      opened.close();
      throw e;
    }
  }

  private void keepUpWith(boolean hasNews) throws IOException, InterruptedException {
    if (hasNews) {
      spool.setRecorded(spool.recorded().plus(term.readClock(HistoryClock::recorded)));
    }
    long age = term.journal().ageMs();
    if ((!hasNews || isEnding()) && (checkpoint == null || age != checkpointAgeMs)) {
      checkpointAgeMs = age;
      Batch soFar = term.sinceCut(queue -> true);
      if (soFar != null) {
        checkpoint = write(soFar);
      }
    }
    int survivors = term.journal().survivorCount();
    if (archive.problem() != null && (survivors > survivorsCharged || term.lastCut() != tidiedAt)) {
      SurvivorCharge.of(term).run(spool.files(), term::isProvisional, this::progress);
      spool.compact(term.settings(), term.readClock(HistoryClock::ageAt), this::progress);
      survivorsCharged = survivors;
      tidiedAt = term.lastCut();
    }
  }

  private HistoryFile write(Batch batch) throws IOException {
    progress();
    HistoryFile file = spool.files().write(batch, this::progress);
    file.setRows(batch.rows());
    if (checkpoint != null && checkpoint.header().writer() == batch.header().writer()
        && checkpoint.header().sequence() < batch.header().sequence()) {
      spool.files().deleteReplaced(checkpoint);
      checkpoint = null;
    }
    return file;
  }
}
