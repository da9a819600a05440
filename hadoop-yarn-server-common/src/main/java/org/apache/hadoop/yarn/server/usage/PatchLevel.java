/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.usage;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** Which build of the patches this is. The build writes the resource. */
public final class PatchLevel {
  private PatchLevel() {
  }

  public static String read() throws IOException {
    Properties properties = new Properties();
    try (InputStream in = PatchLevel.class.getResourceAsStream("patch-level.properties")) {
      // A source tree that lost the file must still start.
      if (in != null) {
        properties.load(in);
      }
    }
    return properties.getProperty("level", "unknown");
  }
}
