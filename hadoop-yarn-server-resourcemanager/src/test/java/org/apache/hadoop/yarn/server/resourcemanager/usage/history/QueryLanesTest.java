/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.junit.After;
import org.junit.Test;
import yarn.usage.cluster.Await;

/** Long, abandoned and stuck queries keep no other waiting. */
public class QueryLanesTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final QueryLanes lanes = new QueryLanes();
  private final ExecutorService clients = Executors.newCachedThreadPool();
  private final AtomicInteger running = new AtomicInteger();
  private final AtomicInteger mostRunning = new AtomicInteger();
  private final AtomicBoolean haveLeft = new AtomicBoolean();

  @After
  public void stop() {
    haveLeft.set(true);
    clients.shutdown();
    lanes.close();
  }

  private Future<Closeable> askWithoutEnd() {
    return clients.submit(() -> lanes.<Closeable>run(progress -> {
      mostRunning.accumulateAndGet(running.incrementAndGet(), Math::max);
      try {
        while (true) {
          progress.run();
        }
      } finally {
        running.decrementAndGet();
      }
    }, LONG, haveLeft::get));
  }

  @Test
  public void shortQueryPassesEndlessOnesWhichEndWhenTheirClientsLeave() throws Exception {
    List<Future<Closeable>> endless = Stream.generate(this::askWithoutEnd).limit(5).toList();
    Await.until("all lanes to be taken", () -> running.get() == 3);
    Closeable answer = () -> { };
    assertSame(answer, lanes.run(progress -> answer, LONG, () -> false));
    assertTrue(endless.stream().noneMatch(Future::isDone));
    haveLeft.set(true);
    Await.until("the work to end", Duration.ofSeconds(20),
        () -> running.get() == 0 && endless.stream().allMatch(Future::isDone));
    assertEquals(3, mostRunning.get());
  }

  @Test
  public void silentStoreIsGivenUpAndALateAnswerIsClosed() throws Exception {
    CountDownLatch mended = new CountDownLatch(1);
    AtomicBoolean closed = new AtomicBoolean();
    IOException failure = assertThrows(IOException.class, () -> lanes.<Closeable>run(progress -> {
      Uninterruptibles.awaitUninterruptibly(mended);
      return () -> closed.set(true);
    }, Duration.ofMillis(300), () -> false));
    assertEquals("it has not answered for 300ms", failure.getMessage());
    mended.countDown();
    Await.until("the answer to be closed", closed::get);
  }
}
