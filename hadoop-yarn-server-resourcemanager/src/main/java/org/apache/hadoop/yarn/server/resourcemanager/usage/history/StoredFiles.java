/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.ArrayList;
import java.util.List;

/** The files of a store at one moment. */
final class StoredFiles {
  private final List<HistoryFile> files = new ArrayList<>();
  private final List<HistoryFile> unreadable = new ArrayList<>();
  private final List<HistoryFile> outdated = new ArrayList<>();

  StoredFiles(List<HistoryFile> all) {
    all.forEach(file -> (file.problem() == null ? files : unreadable).add(file));
    List<HistoryFile> days = Source.select(files, header -> header.tier() == Tier.DAILY);
    for (HistoryFile month
        : Source.select(files, header -> header.tier() == Tier.MONTHLY && header.format() < 3)) {
      Header header = month.header();
      List<HistoryFile> its = Source.select(days, day -> day.covered().overlaps(header.covered()));
      boolean isGuess =
          its.stream().anyMatch(day -> !day.header().rows().isIn(header.rows().zone()));
      if ((isGuess || month.isSaturated()) && Source.covered(its).encloses(header.covered())) {
        outdated.add(month);
      }
    }
    files.removeAll(outdated);
  }

  List<HistoryFile> files() {
    return files;
  }

  /** Each has a {@linkplain HistoryFile#problem problem}, and must be left alone. */
  List<HistoryFile> unreadable() {
    return unreadable;
  }

  /**
   * Months' files of formats 1 and 2 that are wrong, while their days' are right: a sum stopped at
   * its limit, or days of another time zone were shared out by time.
   */
  List<HistoryFile> outdated() {
    return outdated;
  }
}
