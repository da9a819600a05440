/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.junit.Assert.assertEquals;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

import org.apache.hadoop.yarn.api.records.Resource;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimCluster;

/** A test's cluster, with a clock that moves only when told. Fails the test if a hook did. */
public final class ClusterRule extends TemporaryFolder {
  public static final String ETL = "root.batch.etl";
  public static final String ADHOC = "root.batch.adhoc";
  public static final String PROD = "root.prod";
  public static final String USER = "ann";
  /** The clock at first: 2026-12-01T00:00Z. */
  public static final long START = 1_796_083_200_000L;

  private final AtomicLong now = new AtomicLong(START);
  private volatile Error clockFault;
  private SimCluster cluster;
  private boolean expectsHookErrors;

  public static ClusterSettings settings(SchedulerKind scheduler) {
    return new ClusterSettings(scheduler, List.of(ETL, ADHOC, PROD)).withUserMetrics();
  }

  public static Resource gb(int size) {
    return Resource.newInstance(size * 1024, size);
  }

  public SimCluster start(ClusterSettings settings) throws Exception {
    cluster = new SimCluster(settings, getRoot().toPath(), () -> {
      if (clockFault != null) {
        throw clockFault;
      }
      return now.get();
    });
    return cluster;
  }

  public void advance(long ms) {
    now.addAndGet(ms);
  }

  /** Every hook reads the clock, so this breaks them all; null mends them. */
  public void breakClock(Error fault) {
    clockFault = fault;
    expectsHookErrors = true;
  }

  @Override
  protected void after() {
    try {
      if (cluster != null && !expectsHookErrors && Bean.health().exists()) {
        assertEquals("hook errors", 0, Bean.health().get("HookErrors"));
      }
    } finally {
      if (cluster != null) {
        cluster.close();
      }
      super.after();
    }
  }
}
