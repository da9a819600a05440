/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/** A ResourceManager and a NodeManager, each in a process of its own, stock or patched. */
public final class RealCluster implements AutoCloseable {
  public static final int NODE_GB = 8;

  private static final Path JAVA_HOME =
      Path.of(System.getProperty("daemon.java.home", System.getProperty("java.home")));
  private static final String KERBEROS = "java.security.krb5.conf";
  /** Becomes a command that never outlives this JVM, whose end closes its standard input. */
  private static final String END_WITH_INPUT = "exec 3<&0; (read _ <&3; kill $$) & exec \"$@\"";

  private final Path directory;
  private final List<Path> stockClassPath;
  private final Configuration conf;
  private final Map<Role, Process> daemons = new EnumMap<>(Role.class);
  private final Set<ProcessHandle> containers = new HashSet<>();
  private boolean closed;

  /** One of the two daemons. */
  public enum Role {
    RESOURCEMANAGER(ResourceManager.class), NODEMANAGER(NodeManager.class);

    private final Class<?> main;

    Role(Class<?> main) {
      this.main = main;
    }
  }

  /** Writes the settings, and starts nothing. More of metrics2's may be appended to its file. */
  public RealCluster(ClusterSettings settings, Path directory, List<Path> stockClassPath)
      throws IOException {
    this.directory = directory;
    this.stockClassPath = stockClassPath;
    conf = settings
        .set(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 200)
        .set(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 200)
        .set("ipc.client.connect.retry.interval", 200)
        .set(YarnConfiguration.NM_ADDRESS, Loopback.freeAddress())
        .set(YarnConfiguration.NM_LOCALIZER_ADDRESS, Loopback.HOST + ":0")
        .set(YarnConfiguration.NM_WEBAPP_ADDRESS, Loopback.freeAddress())
        .set(YarnConfiguration.NM_LOG_DIRS, directory.resolve("containers"))
        .set(YarnConfiguration.NM_PMEM_MB, NODE_GB * 1024)
        .set(YarnConfiguration.NM_VCORES, NODE_GB)
        .set(YarnConfiguration.NM_VMEM_CHECK_ENABLED, false)
        .set(YarnConfiguration.NM_MAX_PER_DISK_UTILIZATION_PERCENTAGE, 100)
        .build(directory);
    // JMX caches for one period.
    Files.writeString(metricsSettings(), "*.period=1\n");
  }

  public Path metricsSettings() {
    return directory.resolve("hadoop-metrics2.properties");
  }

  public YarnConfiguration clientConfiguration() {
    YarnConfiguration client = new YarnConfiguration();
    client.addResource(conf);
    return client;
  }

  public URI web(String path) {
    return URI.create("http://" + conf.get(YarnConfiguration.RM_WEBAPP_ADDRESS) + path);
  }

  public JsonNode get(String path) throws IOException {
    return read(web(path));
  }

  public JsonNode getFromNode(String path) throws IOException {
    return read(URI.create("http://" + conf.get(YarnConfiguration.NM_WEBAPP_ADDRESS) + path));
  }

  /** Starts both, and returns when the NodeManager has registered. No jars means stock. */
  public void start(List<Path> patchedJars) throws Exception {
    launch(Role.RESOURCEMANAGER, patchedJars);
    launch(Role.NODEMANAGER, patchedJars);
    awaitNode();
  }

  /** Takes more JVM options from the same variable as Hadoop's own scripts. */
  public synchronized void launch(Role role, List<Path> patchedJars) throws IOException {
    if (closed) {
      return;
    }
    List<Path> classPath = new ArrayList<>(patchedJars);
    classPath.add(directory);
    classPath.addAll(stockClassPath);
    List<String> arguments = new ArrayList<>(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1",
        "-Dlog.level=INFO", "-Djava.net.preferIPv4Stack=true",
        "-Djava.io.tmpdir=" + directory, "-Duser.home=" + directory));
    Optional.ofNullable(System.getProperty(KERBEROS))
        .ifPresent(file -> arguments.add("-D" + KERBEROS + "=" + file));
    arguments.addAll(
        List.of(StringUtils.split(System.getenv().getOrDefault("YARN_" + role + "_OPTS", ""))));
    arguments.add(role.main.getName());
    ProcessBuilder daemon = Jvm.on(JAVA_HOME, classPath, arguments);
    daemon.command().addAll(0, List.of("sh", "-c", END_WITH_INPUT, "sh"));
    daemons.put(role, daemon.directory(directory.toFile()).redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log(role).toFile())).start());
  }

  /** Returns when both daemons answer, and the ResourceManager has the node. */
  public void awaitNode() throws Exception {
    Await.until("the cluster to start", Duration.ofMinutes(2), () -> {
      requireAlive();
      try {
        return get("/ws/v1/cluster/metrics").at("/clusterMetrics/totalMB").asInt() > 0
            && getFromNode("/jmx?qry=Hadoop:name=JvmMetrics,*").has("beans");
      } catch (IOException notYet) {
        return false;
      }
    });
  }

  public synchronized long pid(Role role) {
    return daemons.get(role).pid();
  }

  /** Stops it as an operator would. */
  public void stop(Role role) {
    end(role, Process::destroy);
  }

  /** As kill -9. Containers go on. */
  public void kill(Role role) {
    end(role, Process::destroyForcibly);
  }

  public synchronized void requireAlive() {
    daemons.forEach((role, process) -> {
      if (!process.isAlive()) {
        throw new IllegalStateException(
            "the " + role.main.getSimpleName() + " has stopped; see " + log(role));
      }
    });
  }

  public Path log(Role role) {
    return directory.resolve(role.main.getSimpleName() + ".log");
  }

  /** Nothing is worth saving, so all processes are simply killed. */
  @Override
  public synchronized void close() {
    closed = true;
    List.copyOf(daemons.keySet()).forEach(this::kill);
    containers.forEach(ProcessHandle::destroyForcibly);
  }

  private synchronized void end(Role role, Consumer<Process> signal) {
    Process daemon = daemons.remove(role);
    daemon.descendants().forEach(containers::add);
    signal.accept(daemon);
    daemon.onExit().join();
  }

  private static JsonNode read(URI uri) throws IOException {
    return new ObjectMapper().readTree(uri.toURL().openStream());
  }
}
