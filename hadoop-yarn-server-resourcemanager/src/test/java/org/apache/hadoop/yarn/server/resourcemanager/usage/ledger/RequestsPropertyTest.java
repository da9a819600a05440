/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

import org.junit.Before;
import org.junit.Test;

/** Runs of requests, against a model that keeps one time for each wanted container. */
public class RequestsPropertyTest {
  private static final long[] SIZE = {1024, 1};

  private final AtomicLong now = new AtomicLong();
  private Ledger ledger;
  private AttemptEntry attempt;

  private static RequestKey key(long id) {
    return new RequestKey(RequestKey.Route.SCHEDULER, 1, id);
  }

  @Before
  public void open() {
    ledger = new Ledger(now::get, 1000, 0);
    attempt = ledger.openAttempt(
        new AttemptInfo(null, "ann", AttemptInfo.Origin.NEW, AttemptInfo.UserTotals.KEPT),
        "root.a");
  }

  private Totals totals() {
    return ledger.read(attempt.queue(), attempt.queue().account(null, null));
  }

  private void want(long id, long count, long before) {
    attempt.want(new Ask(key(id), "", SIZE, count), before);
  }

  @Test
  public void waitsAgreeWithTheModel() {
    for (int seed = 0; seed < 200; seed++) {
      open();
      Random random = new Random(seed);
      List<Deque<Long>> model = Stream.<Deque<Long>>generate(ArrayDeque::new).limit(3).toList();
      long count = 0;
      long totalMs = 0;
      for (int step = 0; step < 200; step++) {
        now.addAndGet(random.nextInt(3) * 50L);
        int id = random.nextInt(model.size());
        Deque<Long> times = model.get(id);
        if (random.nextBoolean()) {
          int wanted = random.nextInt(6);
          want(id, wanted, times.size());
          while (times.size() < wanted) {
            times.addLast(now.get());
          }
          while (times.size() > wanted) {
            times.removeLast();
          }
        } else {
          attempt.allocate(key(id), SIZE);
          if (!times.isEmpty()) {
            count++;
            totalMs += now.get() - times.removeFirst();
          }
        }
        Totals totals = totals();
        long oldest = model.stream().flatMap(Deque::stream).min(Long::compare).orElse(now.get());
        assertEquals("seed " + seed, List.of(count, totalMs, now.get() - oldest), List.of(
            totals.containerDelay().count(), totals.containerDelay().totalMs(),
            totals.oldestRequestAgeMs()));
      }
    }
  }

  @Test
  public void billionsOfContainersAllocateNoMoreThanTen() {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    want(0, 10, 0);
    long before = threads.getCurrentThreadAllocatedBytes();
    want(1, Integer.MAX_VALUE, 0);
    assertTrue(threads.getCurrentThreadAllocatedBytes() - before < 2048);
  }

  @Test
  public void pastTheLimitWaitsGiveNoSampleRatherThanAWrongOne() {
    for (int count = 1; count <= Requests.MAX_RUNS + 10; count++) {
      now.incrementAndGet();
      want(0, count, count - 1);
    }
    want(1, 5, 0);
    assertEquals(Requests.MAX_RUNS + 15, ledger.waiters().get(0).containers());
    for (int i = 0; i < Requests.MAX_RUNS + 10; i++) {
      attempt.allocate(key(0), SIZE);
    }
    assertEquals(Requests.MAX_RUNS - 1, totals().containerDelay().count());
    assertEquals(5, ledger.waiters().get(0).containers());
  }

  @Test
  public void containersThatWereMissedCountButGiveNoSample() {
    want(1, 6, 5);
    for (int i = 0; i < 6; i++) {
      attempt.allocate(key(1), SIZE);
    }
    assertEquals(1, totals().containerDelay().count());
  }
}
