/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.api.records.ResourceUtilization;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.api.records.impl.pb.NodeStatusPBImpl;
import org.apache.hadoop.yarn.server.nodemanager.ContainerExecutor;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.monitor.ContainerStartMonitoringEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.monitor.ContainersMonitorImpl;
import org.apache.hadoop.yarn.server.nodemanager.metrics.NodeManagerMetrics;
import org.apache.hadoop.yarn.server.utils.BuilderUtils;
import yarn.usage.cluster.Loopback;

/**
 * The NodeManager's real monitor, let through one pass at a time, over containers that are real
 * processes: a shell and its child. Recovery is on, so the patched side also saves its meters.
 */
final class MonitoredNode implements Workload {
  private final List<ContainerId> containers = new ArrayList<>();
  private final ContainerExecutor executor = new DefaultContainerExecutor();
  private final Semaphore passEnded = new Semaphore(0);
  private final Semaphore nextPass = new Semaphore(0);
  /** They end when their input closes, with this JVM. */
  private final List<Process> processes = new ArrayList<>();

  MonitoredNode(int count, Path directory) throws Exception {
    YarnConfiguration conf = new YarnConfiguration();
    conf.setLong(YarnConfiguration.NM_CONTAINER_MON_INTERVAL_MS, 1);
    conf.setBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, true);
    conf.set(YarnConfiguration.NM_RECOVERY_DIR, directory.toString());
    executor.setConf(conf);
    ContainersMonitorImpl monitor = new ContainersMonitorImpl(executor, new AsyncDispatcher(),
        new NodeManager.NMContext(null, null, null, null, null, false, conf) {
          /** The monitor asks for this at the end of each pass. */
          @Override
          public NodeManagerMetrics getNodeManagerMetrics() {
            passEnded.release();
            nextPass.acquireUninterruptibly();
            return null;
          }
        });
    monitor.init(conf);
    ApplicationAttemptId attempt =
        ApplicationAttemptId.newInstance(ApplicationId.newInstance(System.currentTimeMillis(), 1),
            1);
    for (int i = 1; i <= count; i++) {
      ContainerId id = ContainerId.newContainerId(attempt, i);
      containers.add(id);
      processes.add(new ProcessBuilder("setsid", "sh", "-c", "cat; true").start());
      Path pidFile =
          Files.writeString(directory.resolve(id + ".pid"), processes.get(i - 1).pid() + "");
      executor.activateContainer(id, new org.apache.hadoop.fs.Path(pidFile.toString()));
      monitor.handle(new ContainerStartMonitoringEvent(id, 1L << 32, 1L << 30, 1, 0, 0));
    }
    monitor.start();
    passEnded.acquire();
  }

  @Override
  public double[] round() throws Exception {
    return new double[] {pass(), heartbeatBytes()};
  }

  /** Microseconds of CPU for one pass. */
  private double pass() throws InterruptedException {
    double before = CpuClock.micros();
    nextPass.release();
    passEnded.acquire();
    // The meters are saved on another thread.
    Thread.sleep(20);
    return CpuClock.micros() - before;
  }

  /** The bytes for each container of a heartbeat in which each has a new sample. */
  private double heartbeatBytes() throws Exception {
    Map<String, Float> custom = new HashMap<>(Map.of(ResourceInformation.GPU_URI, 0f));
    callIfPatched("addTraffic", custom);
    NodeStatus status = NodeStatus.newInstance(NodeId.newInstance(Loopback.HOST, 1), 1,
        containers.stream().map(id -> BuilderUtils.newContainerStatus(
            id, ContainerState.RUNNING, "", 0, Resource.newInstance(1024, 1))).toList(),
        List.of(), NodeHealthStatus.newInstance(true, "", 0), null,
        ResourceUtilization.newInstance(0, 0, 0, custom), List.of());
    callIfPatched("addToHeartbeat", status);
    return (double) ((NodeStatusPBImpl) status).getProto().getSerializedSize() / containers.size();
  }

  private void callIfPatched(String hook, Object argument) throws ReflectiveOperationException {
    if (Worker.isPatched()) {
      MethodUtils.invokeMethod(MethodUtils.invokeMethod(executor, "getUsage"), hook, argument);
    }
  }
}
