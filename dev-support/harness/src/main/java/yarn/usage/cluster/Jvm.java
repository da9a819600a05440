/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import org.apache.commons.lang3.StringUtils;

/** Starts a main class of the harness in a JVM of its own. */
public final class Jvm {
  private Jvm() {
  }

  public static List<Path> ownClassPath() {
    return entriesOf(System.getProperty("java.class.path"));
  }

  public static List<Path> entriesOf(String classPath) {
    return Stream.of(classPath.split(File.pathSeparator)).map(Path::of).toList();
  }

  public static List<Path> jarsIn(Path directory) {
    return Stream.of(directory.toFile().listFiles()).map(File::toPath).sorted().toList();
  }

  /**
   * Prepares the command, on this JVM's class path.
   *
   * @param first entries that go in front of the class path, and so replace stock's classes
   * @param arguments JVM options, the main class and its arguments
   */
  public static ProcessBuilder command(List<Path> first, List<String> arguments) {
    return command(Path.of(System.getProperty("java.home")), first, arguments);
  }

  /** As {@link #command}, with the Java of that home. */
  public static ProcessBuilder command(Path javaHome, List<Path> first, List<String> arguments) {
    return on(javaHome, Stream.concat(first.stream(), ownClassPath().stream()).toList(), arguments);
  }

  static ProcessBuilder on(Path javaHome, List<Path> classPath, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(javaHome.resolve("bin/java").toString(),
        // The first option lets Java 8 take the second.
        "-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-XX:+UseSerialGC"));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("CLASSPATH", StringUtils.join(classPath, File.pathSeparator));
    return builder;
  }
}
