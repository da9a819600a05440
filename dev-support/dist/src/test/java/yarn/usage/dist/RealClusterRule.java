/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.Jvm;
import yarn.usage.cluster.Master;
import yarn.usage.cluster.RealCluster;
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
  RealCluster create(ClusterSettings settings, Path... moreJars) throws IOException {
    Path work = Command.ROOT.resolve("target/work-" + Command.VERSION);
    List<Path> classPath = new ArrayList<>(List.of(work.resolve("harness/classes")));
    classPath.addAll(Jvm.entriesOf(Files.readString(work.resolve("stock.classpath"))));
    classPath.addAll(List.of(moreJars));
    cluster = new RealCluster(settings, getRoot().toPath(), classPath);
    return cluster;
  }

  Master submit(String queue) throws Exception {
    return new Master(cluster.clientConfiguration(), "ann", queue);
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

  @Override
  protected void after() {
    if (cluster != null) {
      cluster.close();
    }
    super.after();
  }
}
