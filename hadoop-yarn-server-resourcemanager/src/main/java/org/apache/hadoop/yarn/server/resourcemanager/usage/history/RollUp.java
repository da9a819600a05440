/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.IOException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.thirdparty.com.google.common.collect.RangeSet;
import org.apache.hadoop.thirdparty.com.google.common.collect.TreeRangeSet;

/**
 * One round of moving rows to coarser tiers, and of deleting what has expired. It can be killed, or
 * run twice at once, anywhere.
 *
 * <p>A file is made of whole finer rows, in their own time zone, when its period is over, and is
 * never replaced: rows that come late get a file of their own. So no row is a guess, and a reader
 * that knows nothing of headers, such as Spark, never sees an instant twice.
 */
final class RollUp {
  private final Store store;
  private final HistorySettings settings;
  private final Runnable progress;
  private final Pause pause;
  private final Set<HistoryFile> files = new LinkedHashSet<>();
  /** Those that were there, and those that this round has written. */
  private final Set<Path> seen = new HashSet<>();
  private long now;
  private long agedTo;

  /** The pause comes after each change, so that a flush never waits behind a long round. */
  RollUp(Store store, HistorySettings settings, Runnable progress, Pause pause) {
    this.store = store;
    this.settings = settings;
    this.progress = progress;
    this.pause = pause;
  }

  /**
   * Does all that is due.
   *
   * @param storedTo up to when this writer's own rows are stored
   * @param ageAt the instant at which the files' ages are taken
   */
  void run(long storedTo, long ageAt) throws IOException {
    now = storedTo;
    agedTo = ageAt;
    StoredFiles listing = store.list(progress);
    files.addAll(listing.files());
    Stream.concat(files.stream(), listing.unreadable().stream()).map(HistoryFile::path)
        .forEach(seen::add);
    for (HistoryFile month : listing.outdated()) {
      deleteIfHeldBy(measured(tier -> tier == Tier.DAILY), month);
    }
    deleteRepeats();
    Spans measured = Source.measured(files);
    for (HistoryFile copy : copies(Tier::isRolledUp)) {
      if (copy.header().covered().overlaps(measured)) {
        delete(copy);
      }
    }
    List<HistoryFile> estimates = Source.select(files, header -> header.tier() == Tier.SURVIVORS);
    for (Tier to : Tier.ROLLED_UP) {
      List<HistoryFile> finer = measured(tier -> tier.compareTo(to) < 0);
      promote(finer, Source.covered(measured(tier -> tier.compareTo(to) >= 0)), to);
      // Copies for SQL. Queries read the estimates themselves.
      promote(estimates, measured.plus(Source.covered(copies(tier -> tier == to))), to);
    }
    expire();
    store.sweep();
  }

  private void promote(List<HistoryFile> sources, Spans done, Tier to) throws IOException {
    Spans due = Source.covered(sources).minus(done);
    List<Claim> all = Claim.divide(sources, due);
    all.sort(Comparator.comparingLong(claim -> claim.time().from()));
    for (Claim first : all) {
      ZoneId zone = first.source().header().rows().zone();
      Grid periods = settings.files(to, zone);
      for (Spans left = first.time().within(due); !left.isEmpty(); left = left.within(due)) {
        Spans period = Spans.of(periods.floor(left.from()), periods.next(left.from()));
        List<Claim> claims = all.stream().filter(claim -> claim.time().overlaps(period)
                && claim.source().header().rows().isIn(zone))
            .map(claim -> new Claim(claim.source(), claim.time().within(period)))
            .collect(Collectors.toList());
        due = due.minus(Claim.covered(claims));
        // Old rows skip the tiers in which they would expire at once, but measured ones need a day.
        if (period.to() <= now && (!hasExpired(to, zone, period.to())
            || (to == Tier.DAILY && !first.source().header().isEstimate()))) {
          Grid rows = settings.rows(to, zone);
          files.add(store.writeFirst(Header.of(to, claims, rows),
              new Merge(claims, Buckets.of(rows), progress), seen));
          pause.run();
        }
      }
    }
  }

  /** Two ResourceManagers that rolled up at once have each left a file. */
  private void deleteRepeats() throws IOException {
    for (Tier tier : Tier.ROLLED_UP) {
      for (List<HistoryFile> peers
          : Arrays.asList(measured(other -> other == tier), copies(other -> other == tier))) {
        peers.sort(Comparator.comparing(HistoryFile::header, Header.PRECEDENCE)
            .thenComparing(HistoryFile::path));
        RangeSet<Long> held = TreeRangeSet.create();
        for (int i = 0; i < peers.size(); i++) {
          List<Range<Long>> time = peers.get(i).header().covered().list();
          if (time.stream().anyMatch(held::intersects)) {
            List<HistoryFile> others = measured(other -> other.compareTo(tier) < 0);
            others.addAll(peers.subList(0, i));
            others.retainAll(files);
            deleteIfHeldBy(others, peers.get(i));
          }
          held.addAll(time);
        }
      }
    }
  }

  private void expire() throws IOException {
    for (Tier tier : Tier.values()) {
      List<HistoryFile> coarser = measured(other -> other.compareTo(tier) > 0);
      Spans finer = Source.covered(measured(other -> other.compareTo(tier) < 0));
      for (HistoryFile file : Source.select(files, header -> header.tier() == tier
          && (tier == Tier.INCOMING
              || hasExpired(tier, header.rows().zone(), header.covered().to())))) {
        if (file.header().isEstimate()) {
          delete(file);
        } else if (tier.compareTo(Tier.DAILY) < 0) {
          deleteIfHeldBy(coarser, file);
        } else if (!file.header().covered().overlaps(finer)) {
          // The last tiers wait for the finer ones, from which they would be made again.
          delete(file);
        }
      }
    }
  }

  /** Hourly rows go a day at a time, and daily ones a month at a time. */
  private boolean hasExpired(Tier tier, ZoneId zone, long end) {
    Tier unit = tier == Tier.FINE ? Tier.HOURLY : tier == Tier.HOURLY ? Tier.DAILY : Tier.MONTHLY;
    return settings.files(unit, zone).ceiling(end) <= agedTo - settings.keptMs(tier);
  }

  /** Deletes the file if others, which are read once to be sure of them, have all its time. */
  private void deleteIfHeldBy(List<HistoryFile> others, HistoryFile file) throws IOException {
    Spans time = file.header().covered();
    List<HistoryFile> holders = Source.select(others, header -> header.covered().overlaps(time));
    if (Source.covered(holders).encloses(time)) {
      for (HistoryFile holder : holders) {
        holder.verify(progress);
      }
      delete(file);
    }
  }

  private void delete(HistoryFile file) throws IOException {
    store.delete(file);
    files.remove(file);
    pause.run();
  }

  private List<HistoryFile> measured(Predicate<Tier> tiers) {
    return Source.select(files, header -> !header.isEstimate() && tiers.test(header.tier()));
  }

  private List<HistoryFile> copies(Predicate<Tier> tiers) {
    return Source.select(files, header -> header.isEstimate() && tiers.test(header.tier()));
  }

  /** What its caller does between two changes. */
  interface Pause {
    void run() throws IOException;
  }
}
