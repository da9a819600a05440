/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.avro.AvroRuntimeException;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.QueuePaths;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** One query, put to all the places that rows can be in: memory, the spool and the store. */
final class Inquiry<T extends ReportSink> {
  private static final int TRIES = 4;

  private final Archive archive;
  private final Recorder recorder;
  private final Query query;
  private final Report.Reader<T> reader;

  Inquiry(Archive archive, Recorder recorder, Query query, Report.Reader<T> reader) {
    this.archive = archive;
    this.recorder = recorder;
    this.query = query;
    this.reader = reader;
  }

  /** It leaves the store out if it is told why that cannot be read. */
  T run(String storeFailure, Runnable progress) throws IOException, InterruptedException {
    Set<String> resources = new TreeSet<>(CustomResources.names());
    Set<String> faults = new HashSet<>();
    for (int failures = 0;;) {
      try {
        T answer = tryOnce(storeFailure, resources, progress);
        if (answer != null) {
          return answer;
        }
      } catch (IOException | AvroRuntimeException | FSError e) {
        progress.run();
        // The next listing sees that a file was rolled up, or has gone bad.
        boolean isNews = e instanceof HistoryFile.Unreadable && faults.add(e.getMessage());
        if (!isNews && ++failures == TRIES) {
          throw e instanceof IOException ? (IOException) e : new IOException(e);
        }
      }
    }
  }

  private T tryOnce(String storeFailure, Set<String> resources, Runnable progress)
      throws IOException, InterruptedException {
    // In the order in which rows move, so that one on its way is seen in one place at least.
    List<Source> sources = new ArrayList<>();
    boolean isPast = !query.reachesNow() && query.to() < recorder.lastCut() - Plan.NEAR_MS;
    Batch latest =
        recorder.sinceCut(queue -> !isPast && QueuePaths.isWithin(queue, query.subtree()));
    long now = recorder.now();
    Optional.ofNullable(latest).ifPresent(sources::add);
    sources.addAll(archive.backlog().all());
    Spool spool = archive.awaitSpool();
    List<Store> stores = new ArrayList<>();
    Optional.ofNullable(spool).map(Spool::files).ifPresent(stores::add);
    if (storeFailure == null) {
      Optional.ofNullable(archive.awaitStore()).ifPresent(stores::add);
    }
    List<HistoryFile> unreadable = new ArrayList<>();
    for (Store store : stores) {
      StoredFiles listing = store.list(progress);
      // A checkpoint says nothing new, and is soon gone.
      sources.addAll(Source.select(listing.files(),
          header -> latest == null || !recorder.isProvisional(header)));
      unreadable.addAll(listing.unreadable());
    }
    Plan plan = new Plan(query, recorder.settings(), sources, latest == null ? now
        : Math.min(now, latest.header().covered().to()));
    List<String> problems = Stream.of(storeFailure, archive.problem(), archive.spoolProblem(),
        recorder.clockProblem()).filter(Objects::nonNull).collect(Collectors.toList());
    PriceHistory prices = new PriceHistory(sources);
    Report report = new Report(plan, prices, resources, problems);
    if (storeFailure != null) {
      report.noteStoreFailure(storeFailure);
    }
    for (HistoryFile file : unreadable) {
      Spans time = file.spanInName();
      String problem = file.path() + " was left out: " + file.problem();
      if (time.isEmpty() || time.overlaps(Spans.of(plan.from(), plan.to()))) {
        problems.add(problem);
      }
      if (time.overlaps(report.unknown().plus(report.estimated()))) {
        if (!query.allowsPartial()) {
          throw History.lacking(problem);
        }
        report.noteMissingRows();
      }
    }
    if (query.hasSteps() && query.steps().step().toMillis() % report.resolution().toMillis() != 0) {
      throw new IllegalArgumentException("step must be a multiple of "
          + SettingReader.format(report.resolution())
          + ", since part of that time has no finer rows");
    }
    return new Search(query, plan, prices, resources, Search.MEMORY_BYTES, progress)
        .run(report, reader);
  }
}
