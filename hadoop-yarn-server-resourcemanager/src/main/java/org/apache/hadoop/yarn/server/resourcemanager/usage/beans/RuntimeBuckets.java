/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Account;

/** Stock's {@code running_*} attributes: applications by how long they have run. Immutable. */
final class RuntimeBuckets {
  /** Each bucket begins at so many minutes. */
  private final List<Integer> minutes = new ArrayList<>(Collections.singleton(0));
  private final List<MetricsInfo> attributes = new ArrayList<>();

  RuntimeBuckets(Configuration conf) {
    for (String text : conf.get(YarnConfiguration.RM_METRICS_RUNTIME_BUCKETS,
        YarnConfiguration.DEFAULT_RM_METRICS_RUNTIME_BUCKETS).split(",", 0)) {
      minutes.add(Integer.valueOf(text.trim()));
    }
    minutes.forEach(from -> attributes.add(Interns.info("running_" + from,
        "Applications that have run for " + from + " minutes, but not for the next bucket's")));
  }

  /** Needs the ledger's lock. */
  int[] count(Account account, long wallTime) {
    int[] counts = new int[minutes.size()];
    counts[0] = account.runningSince(Long.MAX_VALUE);
    for (int i = 1; i < counts.length && counts[i - 1] > 0; i++) {
      counts[i] = Math.min(counts[i - 1],
          account.runningSince(wallTime - TimeUnit.MINUTES.toMillis(minutes.get(i))));
      counts[i - 1] -= counts[i];
    }
    return counts;
  }

  void addTo(MetricsRecordBuilder record, int[] counts) {
    for (int i = 0; i < counts.length; i++) {
      record.addGauge(attributes.get(i), counts[i]);
    }
  }
}
