/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.io.IOException;
import java.io.OutputStream;

/** Runs a Hadoop daemon until its standard input closes, so that it never outlives its parent. */
public final class Daemon {
  private Daemon() {
  }

  public static void main(String[] args) throws Exception {
    Thread watcher = new Thread(() -> {
      try {
        System.in.transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        System.err.println(e);
      }
      System.exit(0);
    });
    watcher.setDaemon(true);
    watcher.start();
    Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
  }
}
