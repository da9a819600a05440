/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts a main class of the harness in a JVM of its own, on this JVM's class path. */
public final class Jvm {
  private Jvm() {
  }

  /**
   * Prepares the command.
   *
   * @param first entries that go in front of the class path, and so replace stock's classes
   * @param arguments JVM options, the main class and its arguments
   */
  public static ProcessBuilder command(List<Path> first, List<String> arguments) {
    List<String> classPath = new ArrayList<>();
    first.forEach(entry -> classPath.add(entry.toString()));
    classPath.add(System.getProperty("java.class.path"));
    List<String> command = new ArrayList<>(List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "--add-opens", "java.base/java.lang=ALL-UNNAMED", "-XX:+UseSerialGC"));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("CLASSPATH", String.join(File.pathSeparator, classPath));
    return builder;
  }
}
