/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The demo with --keep, from when it has printed its table. Closing it is a Ctrl-C. */
final class RunningDemo implements AutoCloseable {
  private final Process process;
  private final StringBuilder output = new StringBuilder();

  RunningDemo(String... options) throws IOException {
    this(Map.of(), options);
  }

  RunningDemo(Map<String, String> environment, String... options) throws IOException {
    List<Object> words = new ArrayList<>(
        List.of(Command.script("demo"), "--keep", "--hadoop=" + Command.VERSION));
    words.addAll(List.of(options));
    ProcessBuilder builder = Command.prepare(words.toArray());
    builder.environment().putAll(environment);
    process = builder.start();
    BufferedReader lines = process.inputReader(StandardCharsets.UTF_8);
    while (output.indexOf("Ctrl-C") < 0) {
      String line = lines.readLine();
      assertNotNull("the demo ended:\n" + output, line);
      output.append(line).append('\n');
    }
  }

  /** The first group of the pattern's first match in the output. */
  String find(String pattern) {
    Matcher match = Pattern.compile(pattern, Pattern.MULTILINE).matcher(output);
    assertTrue("no " + pattern + " in:\n" + output, match.find());
    return match.group(1);
  }

  long number(String pattern) {
    return Long.parseLong(find(pattern).replace(",", ""));
  }

  /** A figure in the first table; the first column after the queue's name is 0. */
  long cell(String queue, int column) {
    return number("^" + queue + "(?: +[\\d,]+){" + column + "} +([\\d,]+)");
  }

  URI web(String path) {
    return URI.create(find("^ResourceManager +(http://[^/]+)") + path);
  }

  Path logs() {
    return Path.of(find("^Logs +(.*)"));
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  @Override
  public void close() {
    // Not SIGINT itself, which a build in the background has told all its children to ignore.
    process.destroy();
    process.onExit().join();
  }
}
