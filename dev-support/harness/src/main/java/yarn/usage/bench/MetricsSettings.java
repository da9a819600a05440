/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Gives the ResourceManager that this thread starts next its hadoop-metrics2.properties. */
final class MetricsSettings {
  private MetricsSettings() {
  }

  static void use(Path directory, String... lines) throws IOException {
    Files.write(directory.resolve("hadoop-metrics2-resourcemanager.properties"), List.of(lines));
    Thread.currentThread().setContextClassLoader(new URLClassLoader(
        new URL[] {directory.toUri().toURL()}, MetricsSettings.class.getClassLoader()));
  }
}
