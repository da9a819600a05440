/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Faulty;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.LiveHeap;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;

/** Clients that read slowly or leave, on the real web server. */
public class SlowReadersTest {
  private static final String LARGE = Web.USAGE + "?from=2026-12&step=5m&groupBy=queue,user";
  private static final int LARGE_DOWNLOADS = 8;

  @Rule
  public final ClusterRule rule = new ClusterRule();
  private final List<Socket> clients = new ArrayList<>();
  private SimCluster cluster;
  private Web web;
  private File store;

  @Before
  public void start() throws Exception {
    store = rule.newFolder();
    cluster = rule.start(ClusterRule.settings(SchedulerKind.CAPACITY).set(SimCluster.WEB, true)
        .set("fs.faulty.impl", Faulty.class.getName())
        .set(HistorySettings.DIRECTORY, "faulty://" + store));
    cluster.addNode(ClusterRule.gb(64));
    web = new Web(cluster);
  }

  @After
  public void stop() throws IOException {
    Faulty.mend();
    for (Socket client : clients) {
      client.close();
    }
  }

  private Socket ask(String path) throws IOException {
    Socket client = new Socket();
    clients.add(client);
    client.setReceiveBufferSize(1024);
    client.connect(new InetSocketAddress(cluster.web("").getHost(), cluster.web("").getPort()));
    client.getOutputStream().write(
        ("GET " + path + " HTTP/1.1\r\nHost: rm\r\n\r\n").getBytes(StandardCharsets.UTF_8));
    return client;
  }

  private static String statusOf(Socket client) throws IOException {
    return new String(client.getInputStream().readNBytes(12), StandardCharsets.UTF_8).substring(9);
  }

  @Test
  public void stalledDownloadsHoldLittleAndKeepNoSmallAnswerOut() throws Exception {
    for (int user = 0; user < 30; user++) {
      cluster.submit(ClusterRule.ETL, "user" + user).run(SimApp.request(1, ClusterRule.gb(1)));
    }
    rule.advance(TimeUnit.HOURS.toMillis(24));
    // Some 9 MB, which no socket's buffers hold.
    assertEquals(30 * 24 * 12, web.json(LARGE).get("rows").size());
    long before = LiveHeap.bytes();
    for (int i = 0; i < LARGE_DOWNLOADS; i++) {
      assertEquals("200", statusOf(ask(LARGE)));
    }
    long held = LiveHeap.bytes() - before;
    assertTrue(held + " bytes are more than the budget for requests", held < 24 << 20);
    HttpResponse<String> refused = web.get(LARGE);
    assertEquals(503, refused.statusCode());
    assertTrue(refused.headers().firstValue("Retry-After").isPresent());
    assertEquals(30, web.history("groupBy=user").size());
    assertEquals(200, web.get(Web.USAGE + "/metrics").statusCode());
    clients.get(0).close();
    Await.until("room for one more", () -> web.get(LARGE).statusCode() == 200);
  }

  @Test
  public void queryEndsWhenItsClientLeavesAndTooManyAreRefusedAtOnce() throws Exception {
    rule.advance(60_000);
    Await.until("the flush",
        () -> ArrayUtils.isNotEmpty(new File(store, "default/_incoming").list())
        && Bean.health().get("HistoryRowsWaiting") == 0);
    AtomicInteger reading = new AtomicInteger();
    Faulty.onOpen(() -> {
      if (Thread.currentThread().getName().endsWith("reader")) {
        reading.incrementAndGet();
        try {
          new CountDownLatch(1).await();
        } finally {
          reading.decrementAndGet();
        }
      }
      return null;
    });
    for (int i = 0; i < 40; i++) {
      ask(Web.USAGE);
    }
    Await.until("the refusals", Duration.ofSeconds(15), () -> {
      int answered = 0;
      for (Socket client : clients) {
        answered += client.getInputStream().available() > 0 ? 1 : 0;
      }
      return answered == 40 - 24 && reading.get() == 2;
    });
    stop();
    // Well before a silent store would be given up.
    Await.until("the queries to end", Duration.ofSeconds(10), () -> reading.get() == 0);
    Await.until("an answer", () -> web.get(Web.USAGE).statusCode() == 200);
  }
}
