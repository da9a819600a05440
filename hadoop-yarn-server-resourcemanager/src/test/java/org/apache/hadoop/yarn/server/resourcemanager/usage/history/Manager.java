/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ContainerEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RequestKey;
import org.apache.hadoop.yarn.server.usage.SettingReader;
import yarn.usage.cluster.Await;

/** A ResourceManager's ledger, archive and history, with no scheduler and no timer. */
final class Manager implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Configuration conf = new Configuration();
  private final LongSupplier monotonic;
  private final LongSupplier wall;
  private volatile List<String> nodes = List.of();
  private volatile long[] starts = {};
  private Duration stall = Duration.ofSeconds(30);
  private Archive archive;
  private Ledger ledger;
  private History history;

  /** Those with one directory share a file system. Each host has a local disk of its own. */
  Manager(Path directory, String host, LongSupplier monotonic, LongSupplier wall) {
    this.monotonic = monotonic;
    this.wall = wall;
    Faulty.install(conf);
    conf.set(HistorySettings.DIRECTORY, "faulty://" + directory.resolve("history"));
    conf.set("hadoop.tmp.dir", directory.resolve(host).toString());
    conf.set(YarnConfiguration.RM_ADDRESS, host + ":8032");
  }

  Manager set(String key, String value) {
    conf.set(key, value);
    return this;
  }

  Manager withNodes(String... hosts) {
    nodes = List.of(hosts);
    return this;
  }

  /** Its applications have those cluster timestamps. */
  Manager withStarts(long... timestamps) {
    starts = timestamps;
    return this;
  }

  Manager withStall(Duration limit) {
    stall = limit;
    return this;
  }

  Manager startAsStandby() {
    if (archive == null) {
      archive = new Archive(conf, settings(),
          () -> ClusterMarks.of(conf, LongStream.of(starts), nodes.stream()), stall);
    }
    return this;
  }

  Manager becomeActive() {
    startAsStandby();
    ledger = new Ledger(monotonic, 1000, 0);
    history = new History(archive, settings(),
        Prices.read(new SettingReader("", conf::get), Set.of()), ledger.journal(), wall);
    return this;
  }

  History history() {
    return history;
  }

  Archive archive() {
    return archive;
  }

  /** Returns what ends the container. */
  Runnable run(String queue, String node, long mb) {
    AttemptEntry attempt = attempt(queue, AttemptInfo.Origin.NEW);
    return place(attempt, attempt.allocate(
        new RequestKey(RequestKey.Route.SCHEDULER, 0, 0), new long[] {mb, 1}), node);
  }

  Runnable recover(String queue, String node, long mb, long ageMs) {
    AttemptEntry attempt = attempt(queue, AttemptInfo.Origin.RECOVERED);
    return place(attempt, attempt.recover(new long[] {mb, 1}, ageMs), node);
  }

  Answer all() {
    return ask(new Query(0, history.now() + 1, EnumSet.of(Query.Dimension.QUEUE)));
  }

  /** False too while the store is still taken for down. */
  boolean hasTotal(long mbMs) {
    try {
      return archive.problem() == null && all().memoryMs() == mbMs;
    } catch (Unavailable notYet) {
      return false;
    }
  }

  Answer ask(Query query) {
    query.setReachesNow(query.to() > history.now());
    return Answer.of(history, query);
  }

  /** Its threads do not wait for their next turn. */
  void hurry() {
    archive.wake();
  }

  /** Cuts if that is due, and waits until the store has the rows. */
  void flush() throws Exception {
    history.tick();
    Await.until("the flush", () -> {
      hurry();
      return hasStoredAll();
    });
  }

  boolean hasStoredAll() {
    try {
      Spool spool = archive.awaitSpool();
      if (spool != null) {
        // What an earlier process left counts as waiting once it has been listed.
        spool.waiting(StoreRule.NOTHING);
      }
    } catch (IOException | InterruptedException e) {
      return false;
    }
    return archive.rowsWaiting() == 0 && archive.problem() == null;
  }

  /** As after a kill -9 just after a checkpoint: the term has no last cut. */
  void kill() {
    if (archive != null) {
      archive.close(PATIENCE);
    }
    archive = null;
    history = null;
  }

  @Override
  public void close() {
    if (history != null) {
      history.end();
    }
    kill();
  }

  private HistorySettings settings() {
    return new HistorySettings(new SettingReader("", conf::get));
  }

  private AttemptEntry attempt(String queue, AttemptInfo.Origin origin) {
    return ledger.openAttempt(
        new AttemptInfo(null, "ann", origin, AttemptInfo.UserTotals.NOT_KEPT), queue);
  }

  private static Runnable place(AttemptEntry attempt, ContainerEntry container, String node) {
    container.charge(attempt, "", NodeId.newInstance(node, 1));
    return () -> container.end(attempt, ContainerEntry.Role.WORKER, ContainerEntry.End.OTHERWISE);
  }
}
