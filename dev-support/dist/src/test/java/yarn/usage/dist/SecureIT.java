/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static yarn.usage.dist.RealClusterRule.PATCHED;
import static yarn.usage.dist.RealClusterRule.USAGE;

import java.io.File;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.AuthenticationFilterInitializer;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.util.KerberosUtil;
import org.apache.hadoop.util.functional.RemoteIterators;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSManager;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.ClusterSettings;
import yarn.usage.cluster.RealCluster;
import yarn.usage.cluster.RealCluster.Role;

/** Real daemons and HDFS under Kerberos, with SPNEGO and ACLs. */
public class SecureIT {
  private static final String WEB = "HTTP/localhost@EXAMPLE.COM";
  private static final String OWNER = "owner";
  private static final String STRANGER = "stranger";
  private static final String ADMIN = "admin";
  private static final String METRICS = "/queue_metrics";
  private static final String WHITELIST = "hadoop.http.authentication.kerberos.endpoint.whitelist";
  private static final List<String> DETAILS = List.of(USAGE + "?groupBy=queue",
      USAGE + "?groupBy=user", USAGE + "?groupBy=user&format=csv", USAGE + "/waiting",
      USAGE + "/preemptions", USAGE + "/applications", USAGE + "/containers");
  private static final List<String> OTHERS =
      List.of(USAGE + "/metrics", USAGE + "/metrics/", USAGE + "/nodes", "/cluster/usage");

  @Rule
  public final RealClusterRule real = new RealClusterRule();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Map<String, UserGroupInformation> users = new HashMap<>();
  private final Configuration conf = new Configuration();
  private final ClusterSettings settings = RealClusterRule.settings().withUserMetrics();
  private MiniKdc kdc;
  private MiniDFSCluster hdfs;
  private RealCluster cluster;

  private static Map<String, String> security(String keytab) {
    Map<String, String> settings = new HashMap<>(Map.of(
        "hadoop.security.authentication", "kerberos",
        "hadoop.http.authentication.type", "kerberos",
        "hadoop.http.filter.initializers", AuthenticationFilterInitializer.class.getName(),
        "dfs.block.access.token.enable", "true", "ignore.secure.ports.for.testing", "true"));
    Map.of("yarn.resourcemanager.", "rm", "yarn.nodemanager.", "nm",
        "hadoop.http.authentication.kerberos.", "HTTP", "dfs.web.authentication.kerberos.", "HTTP")
        .forEach((prefix, name) -> settings.putAll(
            Map.of(prefix + "principal", name + "/localhost@EXAMPLE.COM", prefix
                + "keytab", keytab)));
    for (String daemon : List.of("dfs.namenode", "dfs.datanode")) {
      settings.put(daemon + ".kerberos.principal", "hdfs/localhost@EXAMPLE.COM");
      settings.put(daemon + ".keytab.file", keytab);
    }
    return settings;
  }

  @Before
  public void startKdc() throws Exception {
    kdc = new MiniKdc(MiniKdc.createConf(), real.newFolder());
    kdc.start();
    File keytab = new File(real.getRoot(), "keytab");
    kdc.createPrincipal(keytab, "rm/localhost", "nm/localhost", "hdfs/localhost", "HTTP/localhost",
        OWNER, STRANGER, ADMIN);
    security(keytab.toString()).forEach(conf::set);
    security(keytab.toString()).forEach(settings::set);
    UserGroupInformation.setConfiguration(conf);
    for (String user : List.of(OWNER, STRANGER, ADMIN)) {
      users.put(user,
          UserGroupInformation.loginUserFromKeytabAndReturnUGI(user, keytab.toString()));
    }
  }

  private void startCluster() throws Exception {
    hdfs = new MiniDFSCluster.Builder(conf, real.newFolder()).build();
    hdfs.getFileSystem().mkdirs(new Path("/user/rm"));
    hdfs.getFileSystem().setOwner(new Path("/user/rm"), "rm", "rm");

    settings.withPreemption(Duration.ZERO).set("fs.defaultFS", hdfs.getURI())
        .set(WHITELIST, METRICS)
        .set(HistorySettings.DIRECTORY, "").set(ClusterSettings.HISTORY + "flush-interval", "1s")
        .set(YarnConfiguration.YARN_ACL_ENABLE, true).set(YarnConfiguration.YARN_ADMIN_ACL, ADMIN)
        .set("yarn.scheduler.capacity.root.acl_submit_applications", OWNER)
        .set("yarn.scheduler.capacity.root.acl_administer_queue", " ");
    cluster = real.create(settings);
    cluster.launch(Role.RESOURCEMANAGER, PATCHED);
    cluster.launch(Role.NODEMANAGER, PATCHED);
    awaitAnswer("/ws/v1/cluster/nodes", "RUNNING");
  }

  private void startStandby() throws Exception {
    cluster = real.create(settings.withFailover());
    cluster.launch(Role.RESOURCEMANAGER, PATCHED);
    awaitAnswer("/ws/v1/cluster/info", "STANDBY");
  }

  private void awaitAnswer(String path, String text) throws Exception {
    Await.until(text, Duration.ofMinutes(2), () -> {
      cluster.requireAlive();
      try {
        return get(ADMIN, path).body().contains(text);
      } catch (IOException notYet) {
        return false;
      }
    });
  }

  @After
  public void stop() {
    if (hdfs != null) {
      hdfs.close();
    }
    kdc.stop();
  }

  private HttpResponse<String> get(String user, String path) throws Exception {
    byte[] ticket = users.get(user).doAs((PrivilegedExceptionAction<byte[]>) () -> {
      GSSManager gss = GSSManager.getInstance();
      return gss.createContext(gss.createName(WEB, KerberosUtil.NT_GSS_KRB5_PRINCIPAL_OID),
          KerberosUtil.GSS_SPNEGO_MECH_OID, null, GSSContext.DEFAULT_LIFETIME)
          .initSecContext(new byte[0], 0, 0);
    });
    return client.send(HttpRequest.newBuilder(cluster.web(path))
        .header("Authorization", "Negotiate " + Base64.getEncoder().encodeToString(ticket)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  /** As Prometheus asks: with no ticket. */
  private HttpResponse<String> getAnonymously(String path) throws Exception {
    return client.send(HttpRequest.newBuilder(cluster.web(path)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static boolean tellsOfTheJob(HttpResponse<String> answer) {
    assertEquals(answer.body(), 200, answer.statusCode());
    return answer.body().contains("root.a") || answer.body().contains(OWNER);
  }

  /** One master fills the node, and is preempted for another; a third waits. */
  private Void runAndPreempt() throws Exception {
    real.runAsMaster("root.a", RealCluster.NODE_GB, real.gate("never"));
    Await.until("its report", () -> tellsOfTheJob(get(ADMIN, USAGE + "/applications")));
    real.runAsMaster("root.b", 1, real.gate("never"));
    Await.until("the other", () -> get(ADMIN, USAGE + "/applications").body().contains("root.b"));
    real.runAsMaster("root.a", RealCluster.NODE_GB, "true");
    return null;
  }

  @Test
  public void strangersLearnNothingAndHistoryBelongsToTheResourceManager() throws Exception {
    startCluster();
    users.get(OWNER).doAs((PrivilegedExceptionAction<?>) this::runAndPreempt);
    for (String path : DETAILS) {
      Await.until(path, () -> tellsOfTheJob(get(ADMIN, path)) && tellsOfTheJob(get(OWNER, path)));
      assertFalse(path, tellsOfTheJob(get(STRANGER, path)));
    }
    for (String path : Stream.concat(DETAILS.stream(), OTHERS.stream()).toList()) {
      assertEquals(path, 200, get(ADMIN, path).statusCode());
      assertFalse(path, get(STRANGER, path).body().contains(OWNER));
      for (String claim : List.of("", (path.contains("?") ? "&" : "?") + "user.name=" + ADMIN)) {
        assertEquals(path + claim, 401, getAnonymously(path + claim).statusCode());
      }
    }
    assertTrue(get(ADMIN, USAGE + "/metrics?users=true").body().contains(OWNER));
    assertEquals(403, get(STRANGER, USAGE + "/metrics?users=true").statusCode());
    assertTrue(get(ADMIN, USAGE + "/metrics").body()
        .contains("\nyarn_usage_hook_errors_total 0\n"));
    String open = getAnonymously(METRICS).body();
    assertEquals(open, 1, open.lines().filter(line -> line.startsWith(
        "yarn_queue_preempted_containers_total{queue=\"root.a\"") && line.endsWith(" 1")).count());
    assertFalse(open.contains(OWNER));
    assertEquals(403, getAnonymously(METRICS + "?users=true&user.name=" + ADMIN).statusCode());

    cluster.stop(Role.RESOURCEMANAGER);
    Path history = new Path("/user/rm/yarn-usage");
    List<LocatedFileStatus> files = RemoteIterators
        .toList(hdfs.getFileSystem().listFiles(history, true));
    assertEquals(Set.of("rm rw-------"), files.stream()
        .map(file -> file.getOwner() + " " + file.getPermission()).collect(Collectors.toSet()));
    assertThrows(AccessControlException.class,
        () -> users.get(STRANGER).doAs((PrivilegedExceptionAction<?>) () ->
            FileSystem.get(hdfs.getURI(), hdfs.getConfiguration(0)).listStatus(history)));
  }

  /** ACLs are off, which makes everyone an administrator who has a name. */
  @Test
  public void whitelistOpensAStandbysMetricsButNotItsUsers() throws Exception {
    settings.set(WHITELIST, "/isActive, " + METRICS);
    startStandby();
    assertTrue(getAnonymously(METRICS).body().contains("\nyarn_resourcemanager_active 0\n"));
    assertEquals(403, getAnonymously(METRICS + "?users=true").statusCode());
    assertEquals(200, get(STRANGER, USAGE + "/metrics?users=true").statusCode());
    assertEquals(401, getAnonymously(USAGE + "/metrics").statusCode());
    // Nothing that the whitelist lets in may go on to the rest of the web application.
    assertTrue(getAnonymously("/cluster/.." + METRICS).body().contains("resourcemanager_active"));
    assertEquals(405, client.send(HttpRequest.newBuilder(cluster.web(METRICS)).DELETE().build(),
        HttpResponse.BodyHandlers.discarding()).statusCode());
  }

  @Test
  public void whereJmxIsForAdministratorsOnlyTheWhitelistOpensTheMetrics() throws Exception {
    settings.set("hadoop.security.authorization", true)
        .set("hadoop.security.instrumentation.requires.admin", true)
        .set(YarnConfiguration.YARN_ADMIN_ACL, ADMIN);
    // Service-level authorization reads this file.
    Files.writeString(real.getRoot().toPath().resolve("hadoop-policy.xml"), "<configuration/>");
    startStandby();
    assertEquals(401, getAnonymously(METRICS).statusCode());
    assertEquals(403, get(STRANGER, METRICS).statusCode());
    assertEquals(200, get(ADMIN, METRICS + "?users=true").statusCode());

    cluster.close();
    settings.set(WHITELIST, METRICS);
    startStandby();
    assertEquals(200, getAnonymously(METRICS).statusCode());
    assertEquals(403, getAnonymously(METRICS + "?users=true").statusCode());
  }
}
