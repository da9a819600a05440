/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import static org.junit.Assert.assertArrayEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Account;
import org.junit.Test;

/** Seeded starts and ends, against the default buckets of 1, 5 and 24 hours. */
public class RuntimeBucketsTest {
  private static final long HOUR_MS = 3_600_000;

  @Test
  public void eachApplicationIsInTheBucketOfItsAge() {
    RuntimeBuckets buckets = new RuntimeBuckets(new Configuration(false));
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Account account = new Account();
      List<Long> starts = new ArrayList<>();
      for (int step = 0; step < 100; step++) {
        if (starts.isEmpty() || random.nextInt(5) < 3) {
          // Equal times, times on a bucket's edge, and a clock that was set back.
          starts.add(random.nextInt(30) * HOUR_MS + random.nextInt(3) - 1);
          account.addRunning(starts.get(starts.size() - 1));
        } else {
          account.removeRunning(starts.remove(random.nextInt(starts.size())));
        }
        long now = random.nextInt(32) * HOUR_MS;
        int[] expected = new int[4];
        starts.stream().map(start -> now - start).forEach(age ->
            expected[age < HOUR_MS ? 0 : age < 5 * HOUR_MS ? 1 : age < 24 * HOUR_MS ? 2 : 3]++);
        assertArrayEquals("seed " + seed, expected, buckets.count(account, now));
      }
    }
  }
}
