/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.MBeanServer;
import javax.management.ObjectName;

import org.apache.commons.configuration2.SubsetConfiguration;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsSink;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.timelineservice.TimelineEntity;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.util.Records;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The door of the NodeManager's patches, with this JVM as the one container. */
public class NodeUsageTest {
  private static final ContainerId ID = ContainerId.fromString("container_1_0001_01_000001");
  private static final String BEAN = "ContainerUsage_" + ID;
  private static final String PID = Long.toString(ProcessHandle.current().pid());

  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();
  private final MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
  private final MetricsSystem metrics = DefaultMetricsSystem.initialize("NodeManager");
  private final Configuration conf = new Configuration(false);
  private final Context context = mock(Context.class);
  private final NodeUsage usage = new NodeUsage();
  private Path pidFile;

  @Before
  public void prepare() throws Exception {
    when(context.getContainers()).thenReturn(new ConcurrentHashMap<>());
    pidFile = new Path(Files.writeString(folder.newFile().toPath(), PID).toString());
  }

  @After
  public void stop() {
    usage.stop();
    DefaultMetricsSystem.shutdown();
  }

  private void startAndSample() {
    usage.start(conf, context);
    usage.launched(ID, pidFile);
    usage.pass();
  }

  private long faults() throws Exception {
    return ((HookGuard) FieldUtils.readField(usage, "guard", true)).errors();
  }

  private Set<String> recordsInASink() {
    Set<String> names = ConcurrentHashMap.newKeySet();
    metrics.register("sink", "", new MetricsSink() {
      @Override
      public void init(SubsetConfiguration settings) {
      }

      @Override
      public void putMetrics(MetricsRecord record) {
        names.add(record.name());
      }

      @Override
      public void flush() {
      }
    });
    metrics.publishMetricsNow();
    return names;
  }

  private void assertHasABeanUntilItIsForgotten() throws Exception {
    ObjectName name = new ObjectName("Hadoop:service=NodeManager,name=" + BEAN);
    assertTrue((long) jmx.getAttribute(name, "MemoryMB") > 10);
    assertEquals(ID.toString(), jmx.getAttribute(name, "tag.ContainerId"));
    assertEquals(Set.of("tag.Context", "tag.ContainerId", "tag.Hostname", "MeasuredMs", "MemoryMB",
        "PeakMemoryMB", "MemoryMBMs", "CpuMs", "DiskReadBytes", "DiskWriteBytes"),
        Stream.of(jmx.getMBeanInfo(name).getAttributes()).map(info -> info.getName())
            .collect(Collectors.toSet()));
    usage.confirmed();
    usage.pass();
    assertFalse(jmx.isRegistered(name));
    assertEquals(0, faults());
  }

  @Test
  public void containersAreInJmxButInNoSink() throws Exception {
    startAndSample();
    Set<String> records = recordsInASink();
    assertTrue(records.contains("NodeUsage"));
    assertFalse(records.contains(BEAN));
    assertHasABeanUntilItIsForgotten();
  }

  @Test
  public void oneSettingSendsContainersToSinks() throws Exception {
    conf.setBoolean(NodeUsage.CONTAINERS_IN_SINKS, true);
    startAndSample();
    assertTrue(recordsInASink().contains(BEAN));
    assertHasABeanUntilItIsForgotten();
  }

  @Test
  public void everyHookKeepsAFaultToItselfAndAnswersAsStockWould() throws Exception {
    conf.setBoolean(NodeUsage.TIMELINE, true);
    // The broken stop could not take a bean away.
    conf.setBoolean(YarnConfiguration.NM_CONTAINER_METRICS_ENABLE, false);
    startAndSample();
    assertTrue(usage.hasUnconfirmed(ID));
    for (String part : List.of("kernel", "devices", "meters", "reports", "containerBeans")) {
      FieldUtils.writeField(usage, part, null, true);
    }
    NodeStatus status = Records.newRecord(NodeStatus.class);
    Map<String, Runnable> hooks = new LinkedHashMap<>();
    hooks.put("launched", () -> usage.launched(ID, pidFile));
    hooks.put("ending", () -> usage.ending(ID));
    hooks.put("exitCommand", () -> assertEquals("", usage.exitCommand(null)));
    hooks.put("pass", usage::pass);
    hooks.put("processTree", () -> {
      ResourceCalculatorProcessTree tree = usage.processTree(PID);
      tree.updateProcessTree();
      assertTrue(tree.getRssMemorySize() > 10 << 20);
    });
    hooks.put("addTraffic", () -> usage.addTraffic(new HashMap<>()));
    hooks.put("hasUnconfirmed", () -> assertFalse(usage.hasUnconfirmed(ID)));
    hooks.put("addToRegistration", () -> usage.addToRegistration(status));
    hooks.put("addToHeartbeat", () -> usage.addToHeartbeat(status));
    hooks.put("confirmed", usage::confirmed);
    hooks.put("addToTimeline", () -> usage.addToTimeline(new TimelineEntity(), ID));
    hooks.put("stop", usage::stop);
    hooks.put("start", () -> {
      // It then has no directory.
      conf.setBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, true);
      usage.start(conf, context);
      assertFalse(usage.sharesItsWalk());
    });
    for (Map.Entry<String, Runnable> hook : hooks.entrySet()) {
      long before = faults();
      hook.getValue().run();
      assertTrue(hook.getKey() + " met no fault", faults() > before);
    }

    // The two that are left out only read a field.
    assertEquals(hooks.keySet(), Stream.of(NodeUsage.class.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers())).map(Method::getName)
        .filter(name -> !List.of("of", "sharesItsWalk").contains(name))
        .collect(Collectors.toSet()));
  }

  @Test
  public void figuresThatCannotBeSentKeepNoContainerFromBeingForgotten() throws Exception {
    startAndSample();
    assertTrue(usage.hasUnconfirmed(ID));
    usage.addToHeartbeat(null);
    assertFalse(usage.hasUnconfirmed(ID));

    NodeStatus status = Records.newRecord(NodeStatus.class);
    status.setContainersStatuses(List.of());
    usage.addToHeartbeat(status);
    assertTrue(usage.hasUnconfirmed(ID));
    when(context.getContainers()).thenThrow(new NoSuchMethodError());
    usage.confirmed();
    usage.addToHeartbeat(status);
    assertFalse(usage.hasUnconfirmed(ID));
  }

  @Test
  public void aBadSettingStopsTheStartByName() {
    conf.set(NodeUsage.CONTAINERS_IN_SINKS, "yes");
    assertTrue(assertThrows(IllegalArgumentException.class, () -> usage.start(conf, context))
        .getMessage().startsWith("yarn.nodemanager.usage.container-sinks.enabled is"));
  }
}
