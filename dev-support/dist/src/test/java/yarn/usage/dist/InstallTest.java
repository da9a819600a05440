/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertTrue;
import static yarn.usage.dist.Command.RM;
import static yarn.usage.dist.Command.ROOT;
import static yarn.usage.dist.Command.VERSION;
import static yarn.usage.dist.Command.contents;
import static yarn.usage.dist.Command.run;
import static yarn.usage.dist.Command.script;
import static yarn.usage.dist.Command.upstreamJar;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

import org.apache.hadoop.thirdparty.com.google.common.hash.HashCode;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import yarn.usage.cluster.Master;
import yarn.usage.cluster.RealCluster;
import yarn.usage.cluster.RealCluster.Role;

/** The installer, from the tarball alone, in a path with a space. */
public class InstallTest {
  private static final String JAR = jarOf(RM);

  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();
  @Rule
  public final RealClusterRule real = new RealClusterRule();
  private Path overlay;
  private Path install;
  private Path home;

  private static String jarOf(String module) {
    return "share/hadoop/yarn/" + module + "-" + VERSION + ".jar";
  }

  @Before
  public void unpack() throws Exception {
    Path top = folder.newFolder("with space").toPath();
    run("tar", "-C", top, "-xzf", ROOT.resolve("target/overlay-" + VERSION + ".tar.gz")).succeeds();
    overlay = top.resolve("overlay-" + VERSION);
    install = overlay.resolve("install");
    home = top.resolve("hadoop");
    Files.createDirectories(home.resolve(JAR).getParent());
    for (String module : Command.DAEMONS) {
      Files.copy(upstreamJar(module, ""), home.resolve(jarOf(module)));
    }
    Files.setPosixFilePermissions(home.resolve(JAR), PosixFilePermissions.fromString("r--r-----"));
  }

  @Test
  public void installUpgradeAndUndoRestoreEveryByte() throws Exception {
    Map<String, HashCode> before = contents(home);
    run(install, home).succeeds("Installed");
    run(script("install"), home + "/").succeeds("Installed");
    List<String> jars = Command.DAEMONS.stream().map(InstallTest::jarOf).toList();
    for (String jar : jars) {
      assertEquals(-1, Files.mismatch(overlay.resolve(jar), home.resolve(jar)));
    }
    assertEquals(jars,
        contents(home).keySet().stream().filter(name -> name.endsWith(".jar")).toList());
    assertEquals("r--r-----",
        PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve(JAR))));

    run(install, home, "--undo").succeeds("Restored");
    assertEquals(before, contents(home));
    run(install, "--undo", home).fails("nothing to undo");
  }

  /** Restarts both daemons after a run of the installer. */
  private void restartAfter(RealCluster cluster, Object... command) throws Exception {
    Stream.of(Role.NODEMANAGER, Role.RESOURCEMANAGER).forEach(cluster::stop);
    run(command).succeeds();
    cluster.start(RealClusterRule.STOCK);
  }

  @Test
  public void anApplicationRunsThroughInstallUpgradeAndUndoOnOneStateStore() throws Exception {
    List<Path> classPath = new ArrayList<>(RealClusterRule.stockClassPath());
    for (String module : Command.DAEMONS) {
      assertTrue(classPath.removeIf(jar -> jar.endsWith(module + "-" + VERSION + ".jar")));
      classPath.add(home.resolve(jarOf(module)));
    }
    RealCluster cluster = real.create(RealClusterRule.recovering(), classPath);
    cluster.start(RealClusterRule.STOCK);
    Master master = real.submit("root.a");
    ContainerId lasting = master.run(real.noteCpu("begun") + "; " + real.gate("end"));
    // Stock cannot recover a container that it had not yet launched.
    real.notedCpuMs("begun");
    assertTrue(real.bean("QueueUsage").isMissingNode());

    restartAfter(cluster, install, home);
    master.awaitEnd(master.run("dd if=/dev/zero of=data bs=1M count=8 conv=fsync"));
    restartAfter(cluster, install, home);
    assertEquals(8 << 20, real.history("a").get("diskWriteBytes").asDouble(), 1 << 19);
    real.assertNoFaults();
    assertTrue(cluster.web("/cluster/usage").toURL().openStream().readAllBytes().length > 10_000);

    restartAfter(cluster, install, "--undo", home);
    assertTrue(real.bean("QueueUsage").isMissingNode());
    real.open("end");
    assertEquals(0, master.awaitEnd(lasting).getExitStatus());
    master.finish();
  }

  @Test
  public void anotherHadoopVersionIsRefused() throws Exception {
    Files.move(home.resolve(JAR), home.resolve(JAR.replace(VERSION, "3.4.1")));
    Map<String, HashCode> before = contents(home);
    run(install, home).fails("for Hadoop " + VERSION, "has 3.4.1");
    run(install, folder.getRoot()).fails("is not a Hadoop home");
    assertEquals(before, contents(home));
  }

  @Test
  public void undoLeavesAJarThatSomeoneElsePutThere() throws Exception {
    run(install, home).succeeds();
    Files.delete(home.resolve(JAR));
    Files.writeString(home.resolve(JAR), "a vendor's fix");
    run(install, "--undo", home).fails("was replaced after the install");
    run(install, home).succeeds();
    run(install, "--undo", home).succeeds();
    assertEquals("a vendor's fix", Files.readString(home.resolve(JAR)));
  }

  @Test
  public void overlayHasEveryStockClassAndRunsOnTheSameJava() throws Exception {
    for (String module : Command.DAEMONS) {
      try (ZipFile stock = new ZipFile(upstreamJar(module, "").toFile());
          ZipFile ours = new ZipFile(overlay.resolve(jarOf(module)).toFile())) {
        stock.stream()
            .forEach(entry -> assertNotNull(entry.getName(), ours.getEntry(entry.getName())));
        assertEquals(classFileVersions(stock), classFileVersions(ours));
      }
    }
  }

  private static Set<Byte> classFileVersions(ZipFile jar) throws IOException {
    Set<Byte> versions = new HashSet<>();
    for (ZipEntry entry : Collections.list(jar.entries())) {
      if (entry.getName().endsWith(".class")) {
        versions.add(jar.getInputStream(entry).readNBytes(8)[7]);
      }
    }
    return versions;
  }
}
