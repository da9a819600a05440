/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.sls.AMDefinitionFactory;
import org.apache.hadoop.yarn.sls.AMRunner;
import org.apache.hadoop.yarn.sls.SLSRunner;
import org.apache.hadoop.yarn.sls.appmaster.AMSimulator;
import org.apache.hadoop.yarn.sls.appmaster.MRAMSimulator;
import org.apache.hadoop.yarn.sls.conf.SLSConfiguration;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.SchedulerKind;
import yarn.usage.sim.SimCluster;

/**
 * Hadoop's own Scheduler Load Simulator, in real time, with more demand than room and with
 * preemption. The cost includes the simulated nodes and masters. It runs once in a JVM.
 */
final class LoadSimulation implements Workload {
  private static final int NODES = 2000;
  private static final int NODES_PER_RACK = 40;
  private static final int QUEUES = 40;
  private static final int JOBS = 160;
  private static final int TASKS = 200;

  private final ObjectMapper json = new ObjectMapper();
  private final Configuration conf = new YarnConfiguration();
  private final Path directory;

  LoadSimulation(SchedulerKind scheduler, Path directory) throws IOException {
    this.directory = directory;
    conf.addResource(new ClusterSettings(scheduler, ManyQueues.paths(QUEUES))
        .withPreemption(Duration.ofSeconds(1))
        .set("yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval", 3000)
        .set("yarn.scheduler.fair.update-interval-ms", 500)
        .set(SimCluster.ASYNCHRONOUS, false)
        .set(YarnConfiguration.NM_VMEM_CHECK_ENABLED, false)
        // Its own metrics come with a web server that listens on every interface.
        .set(SLSConfiguration.METRICS_SWITCH, false)
        .set(SLSConfiguration.NM_MEMORY_MB, 4096).set(SLSConfiguration.NM_VCORES, 4)
        .set(SLSConfiguration.AM_TYPE_PREFIX + "mapreduce", MRAMSimulator.class.getName())
        .build(directory));
  }

  @Override
  public double[] round() throws Exception {
    SLSRunner runner = new PatientRunner(conf);
    Path nodes = Files.write(directory.resolve("nodes.json"),
        IntStream.range(0, NODES / NODES_PER_RACK).mapToObj(this::rack).toList());
    runner.setSimulationParams(SLSRunner.TraceType.SLS, new String[0], nodes.toString(),
        directory.toString(), Set.of(), false);
    runner.start();
    QueueMetrics root =
        (QueueMetrics) DefaultMetricsSystem.instance().getSource("QueueMetrics,q0=root");
    double cpuBefore = CpuClock.micros();
    long start = Time.monotonicNow();
    // The simulator of 3.4.3 cannot read any trace of its own format, so it is handed the jobs.
    // Reflection would load the types of all its fields, and some are not in its jar.
    Object masters = MethodHandles.privateLookupIn(SLSRunner.class, MethodHandles.lookup())
        .findVarHandle(SLSRunner.class, "amRunner", AMRunner.class).get(runner);
    for (int number = 0; number < JOBS; number++) {
      MethodUtils.invokeMethod(masters, true, "startAMs",
          AMDefinitionFactory.createFromSlsTrace(job(number), runner));
    }
    // Now and then a simulated master ends its container before it has unregistered, and fails.
    Await.until("all jobs to end", Duration.ofMinutes(5), () ->
        root.getAppsCompleted() + root.getAppsFailed() == JOBS
        && root.getAllocatedContainers() == 0);
    double[] costs = {(CpuClock.micros() - cpuBefore) / root.getAggregateAllocatedContainers(),
        (Time.monotonicNow() - start) / 1000.0};
    if (Worker.isPatched()) {
      reconcile();
    }
    return costs;
  }

  /** Our totals must be those of the applications' own reports. */
  private void reconcile() throws IOException {
    JsonNode reports = get("/ws/v1/cluster/apps");
    JsonNode ours = get("/ws/v1/cluster/usage?groupBy=none").at("/rows/0");
    requireNear(sum(reports, "memorySeconds"), ours, "memoryMBSecondsAllocated", 0.005);
    requireNear(sum(reports, "numNonAMContainerPreempted")
        + sum(reports, "numAMContainerPreempted"),
        ours, "containersPreempted", 0);
    requireNear(0, get("/jmx?qry=Hadoop:name=QueueUsage,*").at("/beans/0"), "HookErrors", 0);
  }

  private static long sum(JsonNode reports, String name) {
    return reports.findValues(name).stream().mapToLong(JsonNode::asLong).sum();
  }

  private static void requireNear(long expected, JsonNode row, String name, double tolerance) {
    System.err.printf("  %s is %d, for %d%n", name, row.get(name).asLong(), expected);
    if (Math.abs(row.get(name).asLong() - expected) > expected * tolerance) {
      throw new IllegalStateException(name + " is wrong");
    }
  }

  private JsonNode get(String path) throws IOException {
    return json.readTree(
        URI.create("http://" + conf.get(YarnConfiguration.RM_WEBAPP_ADDRESS) + path)
        .toURL().openStream());
  }

  /** Queues begin one after another, so the early ones have to give back. */
  @SuppressWarnings("unchecked") // the simulator casts its list of tasks out of a map of strings
  private static Map<String, String> job(int number) {
    Map<String, ?> job = Map.of(SLSConfiguration.AM_TYPE, "mapreduce",
        SLSConfiguration.JOB_ID, "job_" + number,
        SLSConfiguration.JOB_START_MS, String.valueOf(number * 100),
        SLSConfiguration.JOB_QUEUE_NAME, ManyQueues.paths(QUEUES).get(number * QUEUES / JOBS),
        SLSConfiguration.JOB_USER, "user" + number % 16,
        SLSConfiguration.JOB_TASKS, List.of(Map.of(SLSConfiguration.COUNT, String.valueOf(TASKS),
            SLSConfiguration.TASK_DURATION_MS, String.valueOf(5000 + number % 7 * 1500),
            SLSConfiguration.TASK_PRIORITY, "20", SLSConfiguration.TASK_TYPE, "map")));
    return (Map<String, String>) job;
  }

  /** Nodes have loopback addresses for names, so that nobody asks a name server. */
  private String rack(int number) {
    ObjectNode rack = json.createObjectNode().put("rack", "rack" + number);
    ArrayNode nodes = rack.putArray("nodes");
    IntStream.rangeClosed(1, NODES_PER_RACK)
        .forEach(node -> nodes.addObject().put("node", "127.1." + number + "." + node));
    return rack.toString();
  }

  /** The simulator lists a master only after submitting it, and exits if it is launched sooner. */
  private static final class PatientRunner extends SLSRunner {
    PatientRunner(Configuration conf) throws ClassNotFoundException, YarnException {
      super(conf);
    }

    @Override
    public AMSimulator getAMSimulatorByAppId(ApplicationId id) {
      try {
        Await.until("the master of " + id, () -> super.getAMSimulatorByAppId(id) != null);
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
      return super.getAMSimulatorByAppId(id);
    }
  }
}
