/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Journal;

/** History for one term as the active ResourceManager: records it, and answers queries. */
public final class History {
  /** How long a query waits for a silent store, and for one that is known to be failing. */
  private static final Duration SILENCE = Duration.ofSeconds(20);
  private static final Duration SILENCE_WHEN_DOWN = Duration.ofSeconds(5);

  private final Archive archive;
  private final Recorder recorder;
  private final QueuesOfUsers queuesOfUsers = new QueuesOfUsers(this);
  private volatile int survivorsSeen;

  /** Starts recording. It does no I/O itself. The archive is null if history is turned off. */
  public History(Archive archive, HistorySettings settings, Prices prices, Journal journal,
      LongSupplier wallClock) {
    this.archive = archive;
    recorder = new Recorder(journal, settings, prices, wallClock, batch -> archive.add(batch));
    if (archive == null) {
      journal.stopListingSurvivors();
    } else {
      archive.begin(recorder);
    }
  }

  static Unavailable lacking(String why) {
    return new Unavailable("the answer would lack stored rows; partial=true gives it without them. "
        + why);
  }

  /** Call it several times a second. Even without a store, a cut frees the ledger's memory. */
  public void tick() {
    recorder.cutIfDue();
    if (archive != null) {
      archive.logAnyProblem();
      int survivors = recorder.journal().survivorCount();
      if (survivors != survivorsSeen) {
        survivorsSeen = survivors;
        archive.wakeStoreWriter();
      }
    }
  }

  /** Takes the last rows, and leaves them to the archive. */
  public void end() {
    recorder.end();
  }

  public long now() {
    return recorder.now();
  }

  /** Why rows are not being stored, with the path; null if they are. */
  public String problem() {
    return archive == null ? null : archive.problem();
  }

  public long rowsWaiting() {
    return archive == null ? 0 : archive.rowsWaiting();
  }

  /**
   * Answers from the store, the spool and memory. The caller closes the sink.
   *
   * @param isAbandoned whether the client has gone, which ends the work
   * @throws IllegalArgumentException if the query cannot be answered, with the reason
   * @throws Unavailable if it cannot be answered now
   */
  public <T extends ReportSink> T answer(Query query, Report.Reader<T> reader,
      BooleanSupplier isAbandoned) {
    Inquiry<T> inquiry = new Inquiry<>(archive, recorder, query, reader);
    QueryLanes lanes = archive.lanes();
    try {
      try {
        return lanes.run(progress -> inquiry.run(null, progress),
            problem() == null ? SILENCE : SILENCE_WHEN_DOWN, isAbandoned);
      } catch (IOException e) {
        String failure = "History cannot be read from " + archive.describeStore() + ": " + e;
        if (!query.allowsPartial()) {
          throw lacking(failure);
        }
        return lanes.runWithoutStore(progress -> inquiry.run(failure, progress), isAbandoned);
      }
    } catch (IOException e) {
      throw new Unavailable("history cannot be read: " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Unavailable("the web server is stopping");
    }
  }

  /** Whether a query has no row, and nothing that could have had one was left out. */
  public boolean isKnownToLack(Query query, BooleanSupplier isAbandoned) {
    QueueNames found = queuesIn(query, isAbandoned);
    return found.names().isEmpty() && !found.report().lacksStoredRows();
  }

  /** The leaf queues in which that user has ever been given a container. */
  public Set<String> queuesUsedBy(String user, boolean allowsPartial, BooleanSupplier isAbandoned) {
    return queuesOfUsers.of(user, allowsPartial, isAbandoned);
  }

  QueueNames queuesIn(Query query, BooleanSupplier isAbandoned) {
    return answer(query, QueueNames::new, isAbandoned);
  }
}
