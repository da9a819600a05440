/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import yarn.usage.cluster.Jvm;

/** One side of a comparison, in a JVM of its own: does a round for each line that it reads. */
public final class Worker implements Closeable {
  private static final String PATCHED = "bench.patched";

  private final Process process;
  private final BufferedReader results;

  Worker(Scenario scenario, List<Path> patchedJars, Path directory) throws IOException {
    Path home = Files.createTempDirectory(directory, "worker");
    process = Jvm.command(patchedJars, List.of("-Xms2g", "-Xmx4g",
            scenario.logs() ? "-Dlog4j.configuration=log-to-file.properties" : "-Dlog.level=ERROR",
            "-Duser.home=" + home, "-D" + PATCHED + "=" + !patchedJars.isEmpty(),
            Worker.class.getName(), scenario.name(), home.toString()))
        .redirectError(ProcessBuilder.Redirect.INHERIT).start();
    results = process.inputReader(StandardCharsets.UTF_8);
  }

  public static void main(String[] args) {
    runAndHalt(args[0], () -> {
      Workload workload = Scenario.ALL.stream().filter(scenario -> scenario.name().equals(args[0]))
          .findFirst().orElseThrow().factory().create(Path.of(args[1]));
      while (System.in.read() >= 0) {
        System.out.println(StringUtils.join(workload.round(), ' '));
      }
      return null;
    });
  }

  /** A ResourceManager's threads would keep the JVM alive. */
  static void runAndHalt(String scenario, Callable<Void> work) {
    int status = 1;
    try {
      work.call();
      status = 0;
    } catch (Exception | LinkageError e) {
      // The log may be a file that nobody reads.
      System.err.print(scenario + " failed: " + ExceptionUtils.getStackTrace(e));
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }

  static boolean isPatched() {
    return Boolean.getBoolean(PATCHED);
  }

  void startRound() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
  }

  double[] finishRound() throws IOException {
    String line = results.readLine();
    if (line == null) {
      throw new EOFException("a benchmark worker has stopped");
    }
    return Stream.of(line.split(" ")).mapToDouble(Double::parseDouble).toArray();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
