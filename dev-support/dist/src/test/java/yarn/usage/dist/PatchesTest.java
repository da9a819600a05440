/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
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
import java.util.Map;

import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.thirdparty.com.google.common.collect.Sets;
import org.apache.hadoop.thirdparty.com.google.common.hash.HashCode;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The patches script, on upstream's real sources. */
public class PatchesTest {
  private static final String SERVER = "hadoop-yarn-project/hadoop-yarn/hadoop-yarn-server/";
  private static final String MODULE = SERVER + RM;
  private static final String SOURCES =
      MODULE + "/src/main/java/org/apache/hadoop/yarn/server/resourcemanager/";

  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();
  private final Path patches = script("patches");

  private Path hadoopTree(String version) throws Exception {
    Path tree = folder.newFolder().toPath().resolve("hadoop src");
    for (String module : Command.DAEMONS) {
      FileUtil.unZip(upstreamJar(module, "-sources").toFile(),
          tree.resolve(SERVER + module + "/src/main/java").toFile());
    }
    Files.writeString(tree.resolve(MODULE + "/pom.xml"),
        "<project>\n<parent>\n<version>" + version + "</version>\n</parent>\n</project>");
    return tree;
  }

  private static void replace(Path file, String old, String replacement) throws IOException {
    String text = Files.readString(file);
    assertTrue(text.contains(old));
    Files.writeString(file, text.replace(old, replacement));
  }

  @Test
  public void applyTwiceAndReverseTwiceInsideAnotherRepository() throws Exception {
    Path tree = hadoopTree(VERSION);
    run("git", "init", tree.getParent()).succeeds();
    Map<String, HashCode> before = contents(tree);
    assertFalse(run(patches, "apply", tree).succeeds("Applied").output().contains("untested"));
    assertTrue(Files.exists(tree.resolve(SOURCES + "usage/UsageHooks.java")));
    Map<String, HashCode> applied = contents(tree);
    run(patches, "apply", tree).succeeds("already applied");
    assertEquals(applied, contents(tree));

    run(patches, "apply", "--reverse", tree).succeeds("Reversed");
    run(patches, "apply", "--reverse", tree).succeeds("is not applied");
    assertEquals(before, contents(tree));
  }

  @Test
  public void exportedSeriesGivesTheSameTreeAsApply() throws Exception {
    Path applied = hadoopTree(VERSION);
    run(patches, "apply", applied).succeeds();
    Path patched = hadoopTree(VERSION);
    Path exported = ROOT.resolve("target/patches-" + VERSION);
    for (String name : Files.readAllLines(exported.resolve("series"))) {
      run("git", "-C", patched, "apply", exported.resolve(name)).succeeds();
    }
    assertEquals(contents(applied), contents(patched));
  }

  @Test
  public void misfitIsNamedAndChangesNothing() throws Exception {
    Path tree = hadoopTree(VERSION);
    replace(tree.resolve(SOURCES + "rmcontainer/RMContainerImpl.java"), "make(this)", "make(fork)");
    Map<String, HashCode> before = contents(tree);
    run(patches, "apply", tree)
        .fails("follow-containers.patch does not fit", "RMContainerImpl.java");
    assertEquals(before, contents(tree));
  }

  @Test
  public void unlistedVersionIsTriedAndCalledUntested() throws Exception {
    run(patches, "apply", hadoopTree("7.1.9-vendor"))
        .succeeds("7.1.9-vendor is untested", "Applied");
    run(patches, "apply", folder.getRoot()).fails("is not the root of a Hadoop source tree");
    run(patches, "edit", "3.4.1").fails("3.4.1 is not supported; use one of: 3.5.0 3.4.3 3.3.6");
  }

  @Test
  public void roundTripChangesOnlyWhatWasEdited() throws Exception {
    Path checkout = folder.newFolder().toPath();
    run("cp", "-R", ROOT.resolve("pom.xml"), ROOT.resolve("patches"), ROOT.resolve("dev-support"),
        checkout).succeeds();
    Files.createDirectories(checkout.resolve("target/work-" + VERSION));
    Files.createSymbolicLink(
        checkout.resolve("target/work-" + VERSION + "/upstream"), upstreamJar(RM, "").getParent());
    Path script = checkout.resolve("dev-support/bin/patches");
    run(script, "edit", VERSION).succeeds();
    run(script, "refresh", VERSION).succeeds();
    assertEquals(contents(ROOT.resolve("patches")), contents(checkout.resolve("patches")));

    Path tree = checkout.resolve(".edit/" + VERSION);
    replace(tree.resolve(SOURCES + "RMContext.java"), "public interface",
        "/* x */ public interface");
    run(script, "refresh", VERSION).fails("not committed");
    run("git", "-C", tree, "-c", "user.name=test", "-c", "user.email=test@invalid", "commit",
        "--amend", "--all", "--no-edit").succeeds();
    run(script, "edit", VERSION).fails("commits that are not in patches/");
    run(script, "refresh", VERSION).succeeds();
    run(script, "check", VERSION).succeeds("fits");
    assertEquals(1, Sets.difference(contents(checkout.resolve("patches")).entrySet(),
        contents(ROOT.resolve("patches")).entrySet()).size());
  }
}
