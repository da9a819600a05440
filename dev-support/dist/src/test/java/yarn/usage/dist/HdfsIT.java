/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimApp;
import yarn.usage.sim.SimCluster;
import yarn.usage.sim.SimNode;

/** Two ResourceManagers that share history on a real HDFS, in the default place. */
public class HdfsIT {
  private static final long START = Instant.parse("2026-12-01T00:00:00Z").toEpochMilli();
  private static final long MINUTE = 60_000;

  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();
  private final AtomicLong now = new AtomicLong(START);
  private MiniDFSCluster hdfs;
  private SimCluster cluster;

  @Before
  public void start() throws Exception {
    hdfs = new MiniDFSCluster.Builder(new Configuration(), folder.newFolder()).build();
    hdfs.waitActive();
    cluster = new SimCluster(new ClusterSettings(SchedulerKind.CAPACITY, List.of("root.a"))
        .withFailover().set(SimCluster.WEB, true).set("fs.defaultFS", hdfs.getURI())
        .set("dfs.client.retry.window.base", 10)
        .set(YarnConfiguration.RM_CLUSTER_ID, "east").set(HistorySettings.DIRECTORY, ""),
        folder.newFolder().toPath(), now::get);
    SimNode node = cluster.addNode(Resource.newInstance(8192, 8));
    Container container =
        cluster.submit("root.a", "ann").run(SimApp.request(1, Resource.newInstance(1024, 1)))
        .get(0);
    node.report(container).setCreationTime(1);
  }

  @After
  public void stop() {
    cluster.close();
    hdfs.close();
  }

  private JsonNode usage() throws IOException {
    return new ObjectMapper().readTree(
        cluster.web("/ws/v1/cluster/usage?from=2026-12&groupBy=user&partial=true").toURL()
            .openStream());
  }

  /** The one container has run all along, and every second of that is charged once. */
  private void awaitEverySecondOnce() throws Exception {
    Await.until("every second once", () -> usage().get("problems").isEmpty()
        && usage().at("/rows/0/vcoreSecondsAllocated").asLong() == (now.get() - START) / 1000);
  }

  private long stored(String folderName) throws IOException {
    FileSystem fs = hdfs.getFileSystem();
    org.apache.hadoop.fs.Path path =
        new org.apache.hadoop.fs.Path(fs.getHomeDirectory(), "yarn-usage/east/" + folderName);
    if (!fs.exists(path)) {
      return 0;
    }
    assertEquals("rwx------", fs.getFileStatus(path).getPermission().toString());
    return fs.getContentSummary(path).getFileCount();
  }

  @Test
  public void deposedActiveThatStillWritesChargesNothingTwice() throws Exception {
    now.addAndGet(MINUTE);
    Await.until("the first flush", () -> stored("_incoming") == 1);
    now.addAndGet(MINUTE / 2);
    ResourceManager deposed = cluster.depose();
    try {
      for (int i = 0; i < 3; i++) {
        long before = stored("_incoming");
        now.addAndGet(MINUTE);
        Await.until("both to write", () -> stored("_incoming") >= before + 2);
        awaitEverySecondOnce();
      }
      // Both roll the same hours up at once.
      now.addAndGet(26 * 60 * MINUTE);
      Await.until("the roll-up", () -> stored("resolution=day") > 0);
      awaitEverySecondOnce();
    } finally {
      deposed.stop();
    }
    awaitEverySecondOnce();
  }

  @Test
  public void fileWithALostBlockIsNamedAndHoldsNothingUp() throws Exception {
    now.addAndGet(MINUTE);
    Await.until("the first flush", () -> stored("_incoming") == 1);
    FileSystem fs = hdfs.getFileSystem();
    org.apache.hadoop.fs.Path file =
        fs.listStatus(new org.apache.hadoop.fs.Path("yarn-usage/east/_incoming"))[0].getPath();
    hdfs.corruptBlockOnDataNodesByDeletingBlockFile(DFSTestUtil.getFirstBlock(fs, file));
    now.addAndGet(120 * MINUTE);
    Await.until("the roll-up", () -> stored("resolution=hour") > 0);
    assertTrue(usage().at("/problems/0").asText().contains(file + " was left out"));
    assertEquals(7200, usage().at("/rows/0/vcoreSecondsAllocated").asLong());
  }

  @Test
  public void failoverWaitsForNoStoreAndLosesNothing() throws Exception {
    now.addAndGet(MINUTE);
    Await.until("the first flush", () -> stored("_incoming") == 1);
    hdfs.shutdownNameNode(0);
    now.addAndGet(2 * MINUTE);
    cluster.becomeStandby();
    now.addAndGet(MINUTE / 2);
    cluster.becomeActive();
    now.addAndGet(MINUTE);
    Await.until("the problem to be told",
        () -> usage().get("problems").toString().contains("yarn-usage/east"));
    hdfs.restartNameNode(0, true);
    awaitEverySecondOnce();
  }
}
