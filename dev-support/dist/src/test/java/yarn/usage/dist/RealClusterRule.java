/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.Jvm;
import yarn.usage.cluster.Master;
import yarn.usage.cluster.RealCluster;
import yarn.usage.cluster.RealCluster.Role;
import yarn.usage.cluster.SchedulerKind;

/** Real daemons for one test. Its files are in the build's directory, which is on a real disk. */
final class RealClusterRule extends TemporaryFolder {
  static final String USAGE = "/ws/v1/cluster/usage";
  static final List<Path> PATCHED =
      Jvm.jarsIn(Command.ROOT.resolve("target/overlay-" + Command.VERSION + "/share/hadoop/yarn"));
  static final List<Path> STOCK = List.of();

  private RealCluster cluster;

  RealClusterRule() {
    super(new File("").getAbsoluteFile());
  }

  static ClusterSettings settings() {
    return new ClusterSettings(SchedulerKind.CAPACITY, List.of("root.a", "root.b", "root.c"));
  }

  /** A command that uses about so much CPU: the kernel ends it by a count of sampled ticks. */
  static String burn(int seconds) {
    return "sh -c 'ulimit -t " + seconds + "; while :; do :; done'";
  }

  /** A command that holds so much memory until the other one ends. */
  static String hold(int megabytes, String other) {
    return "dd if=/dev/zero bs=" + megabytes + "M count=1 | " + other;
  }

  /** The tests' own class path has our classes, so the daemons get the demo's. */
  static List<Path> stockClassPath() throws IOException {
    Path work = Command.ROOT.resolve("target/work-" + Command.VERSION);
    List<Path> classPath = new ArrayList<>(List.of(work.resolve("harness/classes")));
    classPath.addAll(Jvm.entriesOf(Files.readString(work.resolve("stock.classpath"))));
    return classPath;
  }

  static ClusterSettings recovering() {
    return settings().withRecovery().set(YarnConfiguration.NM_RECOVERY_ENABLED, true)
        .set(YarnConfiguration.NM_RECOVERY_SUPERVISED, true);
  }

  RealCluster create(ClusterSettings settings, Path... moreJars) throws IOException {
    return create(settings, Stream.concat(stockClassPath().stream(), Stream.of(moreJars)).toList());
  }

  RealCluster create(ClusterSettings settings, List<Path> classPath) throws IOException {
    cluster = new RealCluster(settings, getRoot().toPath(), classPath);
    return cluster;
  }

  Master submit(String queue) throws Exception {
    return new Master(cluster.clientConfiguration(), "ann", queue);
  }

  /** Submits an application of one attempt, whose master is that command. Returns its container. */
  ContainerId runAsMaster(String queue, int gb, String command) throws Exception {
    try (YarnClient client = YarnClient.createYarnClient()) {
      client.init(cluster.clientConfiguration());
      client.start();
      ApplicationSubmissionContext app =
          client.createApplication().getApplicationSubmissionContext();
      app.setQueue(queue);
      app.setResource(Resource.newInstance(gb * 1024, 1));
      app.setMaxAppAttempts(1);
      app.setAMContainerSpec(ContainerLaunchContext.newInstance(
          Map.of(), Map.of(), List.of(command), null, null, null));
      return ContainerId.newContainerId(
          ApplicationAttemptId.newInstance(client.submitApplication(app), 1), 1);
    }
  }

  /** A command that waits until {@link #open} is called with that name, or the test has gone. */
  String gate(String name) {
    return "until [ -e " + new File(getRoot(), name) + " -o ! -d " + getRoot()
        + " ]; do sleep 0.5; done";
  }

  void open(String name) throws IOException {
    newFile(name);
  }

  /** A command with which the shell notes the CPU time of itself and all its children so far. */
  String noteCpu(String name) {
    return "times >%1$s.new; mv %1$s.new %1$s".formatted(new File(getRoot(), name));
  }

  /** Waits for that note. */
  double notedCpuMs(String name) throws Exception {
    File note = new File(getRoot(), name);
    Await.until(name, note::exists);
    return Pattern.compile("(\\d+)m([\\d.]+)s").matcher(Files.readString(note.toPath())).results()
        .mapToDouble(time ->
            60_000 * Long.parseLong(time.group(1)) + 1000 * Double.parseDouble(time.group(2)))
        .sum();
  }

  JsonNode history(String queue) throws IOException {
    return cluster.get(USAGE + "?queue=" + queue).at("/rows/0");
  }

  JsonNode container(ContainerId id) throws IOException {
    return cluster.get(USAGE + "/containers?container=" + id).at("/containers/0");
  }

  JsonNode bean(String keys) throws IOException {
    return cluster.get("/jmx?qry=Hadoop:service=ResourceManager,name=" + keys).at("/beans/0");
  }

  JsonNode nodeBean(String name) throws IOException {
    return cluster.getFromNode("/jmx?qry=Hadoop:service=NodeManager,name=" + name).at("/beans/0");
  }

  void assertNoFaults() throws IOException {
    assertEquals(0, bean("QueueUsage").get("HookErrors").asInt());
    assertEquals(0, bean("QueueUsage").get("ReportsDropped").asInt());
    assertEquals(0, nodeBean("NodeUsage").get("HookErrors").asInt());
  }

  /** Into the test's output, which outlasts this folder. */
  private static void print(Path log) {
    try {
      Files.copy(log, System.out);
    } catch (IOException neverStarted) {
      System.out.println(neverStarted);
    }
  }

  @Override
  protected void after() {
    if (cluster != null) {
      cluster.close();
      Stream.of(Role.values()).map(cluster::log).forEach(RealClusterRule::print);
    }
    super.after();
  }
}
