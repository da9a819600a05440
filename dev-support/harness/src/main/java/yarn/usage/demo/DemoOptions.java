/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.demo;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

import yarn.usage.cluster.SchedulerKind;

/**
 * What the demo script passes on, after it has checked the user's arguments.
 *
 * @param patchedJars none for stock Hadoop
 * @param ganglia a gmond's address, or empty
 */
record DemoOptions(SchedulerKind scheduler, List<Path> patchedJars, boolean keep, String ganglia,
    Path directory) {
  static DemoOptions fromSystemProperties() {
    String jar = System.getProperty("demo.jar", "");
    return new DemoOptions(
        SchedulerKind.valueOf(System.getProperty("demo.scheduler").toUpperCase(Locale.ROOT)),
        jar.isEmpty() ? List.of() : List.of(Path.of(jar)), Boolean.getBoolean("demo.keep"),
        System.getProperty("demo.ganglia", ""), Path.of(System.getProperty("demo.directory")));
  }

  boolean isStock() {
    return patchedJars.isEmpty();
  }
}
