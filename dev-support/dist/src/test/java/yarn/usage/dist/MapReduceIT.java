/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static yarn.usage.dist.RealClusterRule.PATCHED;
import static yarn.usage.dist.RealClusterRule.USAGE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.Jvm;
import yarn.usage.cluster.RealCluster;

/** A real MapReduce job on real daemons, against what YARN and MapReduce themselves say of it. */
public class MapReduceIT {
  private static final int MAPS = 3;
  private static final int CONTAINERS = MAPS + 2;

  @Rule
  public final RealClusterRule real = new RealClusterRule();

  private Job wordCount(Configuration conf, List<Path> classPath) throws IOException {
    conf.set("mapreduce.framework.name", "yarn");
    conf.set(MRJobConfig.QUEUE_NAME, "root.b");
    conf.set(MRJobConfig.MR_AM_STAGING_DIR, real.newFolder().toString());
    conf.set(MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH, StringUtils.join(classPath, ','));
    conf.setInt(MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS, 200);
    conf.setBoolean(MRJobConfig.MAP_SPECULATIVE, false);
    conf.setInt(MRJobConfig.REDUCE_MEMORY_MB, 2048);
    for (String key : List.of(MRJobConfig.MR_AM_ENV, MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV)) {
      conf.set(key + ".JAVA_HOME", System.getProperty("java.home"));
      conf.set(key + ".JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
    }
    Job job = Job.getInstance(conf);
    job.setMapperClass(TokenCounterMapper.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    for (int i = 0; i < MAPS; i++) {
      FileInputFormat.addInputPaths(job,
          Files.writeString(real.newFile().toPath(), "a queue\n".repeat(100_000)).toString());
    }
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(real.getRoot() + "/counts"));
    return job;
  }

  @Test
  public void ourTotalsAreThoseOfItsReport() throws Exception {
    List<Path> classPath = new ArrayList<>(RealClusterRule.stockClassPath());
    Jvm.ownClassPath().stream()
        .filter(jar -> jar.getFileName().toString().matches("(hadoop-mapreduce|netty)-.*"))
        .forEach(classPath::add);
    RealCluster cluster = real.create(RealClusterRule.settings()
        .set(YarnConfiguration.NM_AUX_SERVICES, "mapreduce_shuffle"), classPath);
    cluster.start(PATCHED);
    Job job = wordCount(cluster.clientConfiguration(), classPath);
    job.submit();
    Await.until("the job", Duration.ofMinutes(4), job::isComplete);
    long taskCpuMs = job.getCounters().findCounter(TaskCounter.CPU_MILLISECONDS).getValue();
    assertEquals("a\t300000\nqueue\t300000\n",
        Files.readString(real.getRoot().toPath().resolve("counts/part-r-00000")));
    Await.until("its containers to end",
        () -> !cluster.get(USAGE + "/applications").at("/applications/0/running").asBoolean()
            && real.bean("QueueMetrics,q0=root").get("AllocatedContainers").asInt() == 0);

    JsonNode report = cluster.get("/ws/v1/cluster/apps").at("/apps/app/0");
    assertEquals("SUCCEEDED", report.get("finalStatus").asText());
    JsonNode queue = real.history("b");
    JsonNode application = cluster.get(USAGE + "/applications").at("/applications/0");
    double reported = report.get("memorySeconds").asDouble();
    assertEquals(reported, queue.get("memoryMBSecondsAllocated").asDouble(), reported * 0.01);
    assertEquals(reported, application.get("memoryMBSecondsAllocated").asDouble(), reported * 0.01);
    // The report rounds each container's seconds down.
    assertEquals(report.get("vcoreSeconds").asDouble(),
        queue.get("vcoreSecondsAllocated").asDouble(), CONTAINERS + 1);
    assertEquals(real.bean("QueueMetrics,q0=root").get("AggregateContainersAllocated").asInt(),
        queue.get("containerWaits").asInt());
    assertEquals(CONTAINERS, application.get("containers").asInt());
    assertEquals(1, queue.get("firstContainerWaits").asInt());
    // Tasks count neither the start of their JVM nor their master.
    assertTrue(taskCpuMs > 0 && queue.get("cpuSecondsUsed").asDouble() * 1000 > taskCpuMs);
    real.assertNoFaults();
  }
}
