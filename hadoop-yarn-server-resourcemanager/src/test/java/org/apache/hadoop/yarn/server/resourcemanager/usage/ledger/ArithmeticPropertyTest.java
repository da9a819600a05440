/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

import org.junit.Test;

/** Seeded comparisons of the ledger's arithmetic with the slow and obvious way. */
public class ArithmeticPropertyTest {
  private static final int SEEDS = 200;

  private static long anyMagnitude(Random random, int bits) {
    return random.nextLong() >>> (Long.SIZE - 1 - random.nextInt(bits));
  }

  @Test
  public void resourceTimeIsExactOrSaturated() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      ResourceTime time = new ResourceTime();
      BigInteger exact = BigInteger.ZERO;
      for (int i = 0; i < 20; i++) {
        long size = anyMagnitude(random, seed % 62 + 1);
        long ms = anyMagnitude(random, 36);
        time.add(new long[] {size}, ms);
        exact = exact.add(BigInteger.valueOf(size).multiply(BigInteger.valueOf(ms)));
        assertEquals("seed " + seed, exact.add(BigInteger.valueOf(500))
                .divide(BigInteger.valueOf(1000)).min(BigInteger.valueOf(Long.MAX_VALUE)),
            BigInteger.valueOf(time.seconds(0).longValue()));
      }
    }
  }

  @Test
  public void petabyteForAYearFits() {
    ResourceTime time = new ResourceTime();
    time.add(new long[] {1L << 30}, Duration.ofDays(365).toMillis());
    assertEquals(33_861_522_161_664_000L, time.seconds(0).longValue());
  }

  @Test
  public void percentilesOfMergedHistogramsAreWithinTheStatedError() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      long[] samples = new long[1 + random.nextInt(500)];
      Histogram[] parts = {new Histogram(), new Histogram()};
      for (int i = 0; i < samples.length; i++) {
        samples[i] = anyMagnitude(random, 40);
        parts[random.nextInt(2)].add(samples[i]);
      }
      parts[0].add(parts[1]);
      Arrays.sort(samples);
      for (int percent : new int[] {50, 95, 99}) {
        long truth = samples[(int) Math.ceil(samples.length * percent / 100.0) - 1];
        long shown = parts[0].percentileMs(percent);
        assertTrue("seed " + seed + ": " + shown + " for " + truth,
            shown >= truth && shown <= truth * 1.032);
      }
      assertEquals(samples[samples.length - 1], parts[0].maxMs());
    }
  }

  @Test
  public void windowHoldsAllYoungSamplesAndNoOldOne() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      long windowMs = 1000 + random.nextInt(600_000);
      // A monotonic clock may start anywhere, below zero too.
      long now = random.nextInt() * 1000L;
      Delays delays = new Delays(windowMs);
      List<Long> times = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        // Each delay is shorter than the last, so the maximum names the oldest sample shown.
        delays.add(now, 1000 - i);
        times.add(now);
        now += anyMagnitude(random, 19);
        long max = delays.summary(now).maxMs();
        int oldestShown = max == 0 ? times.size() : (int) (1000 - max);
        assertTrue("seed " + seed, max == 0 || now - times.get(oldestShown) < windowMs);
        assertTrue("seed " + seed,
            oldestShown == 0 || now - times.get(oldestShown - 1) >= windowMs * 0.95);
      }
    }
  }
}
