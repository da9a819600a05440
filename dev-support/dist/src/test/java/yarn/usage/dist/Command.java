/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

import org.apache.hadoop.thirdparty.com.google.common.hash.HashCode;
import org.apache.hadoop.thirdparty.com.google.common.hash.Hashing;

/**
 * A finished command.
 *
 * @param output standard output and standard error
 */
record Command(int status, String output) {
  static final Path ROOT = Path.of(System.getProperty("root.dir"));
  static final String VERSION = System.getProperty("hadoop.release");
  static final String RM = "hadoop-yarn-server-resourcemanager";
  static final List<String> DAEMONS = List.of("hadoop-yarn-server-nodemanager", RM);

  static Path script(String name) {
    return ROOT.resolve("dev-support/bin").resolve(name);
  }

  static ProcessBuilder prepare(Object... words) {
    return new ProcessBuilder(Arrays.stream(words).map(Object::toString).toList())
        .redirectErrorStream(true);
  }

  static Command run(Object... words) throws IOException, InterruptedException {
    Process process = prepare(words).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Command(process.waitFor(), output);
  }

  /** One of upstream's jars, as the build fetched it; the suffix is empty or "-sources". */
  static Path upstreamJar(String module, String suffix) {
    return ROOT.resolve(
        "target/work-" + VERSION + "/upstream/" + module + "-" + VERSION + suffix + ".jar");
  }

  /** Each file's digest by its relative path, to show that a tree has or has not changed. */
  static Map<String, HashCode> contents(Path directory) throws IOException {
    Map<String, HashCode> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = directory.relativize(file).toString();
        if (!name.startsWith(".git/")) {
          contents.put(name, Hashing.sha256().hashBytes(Files.readAllBytes(file)));
        }
      }
    }
    return contents;
  }

  Command succeeds(String... saying) {
    assertEquals(output, 0, status);
    return says(saying);
  }

  Command fails(String... saying) {
    assertNotEquals(output, 0, status);
    return says(saying);
  }

  private Command says(String... phrases) {
    for (String phrase : phrases) {
      assertTrue("no \"" + phrase + "\" in:\n" + output, output.contains(phrase));
    }
    return this;
  }
}
