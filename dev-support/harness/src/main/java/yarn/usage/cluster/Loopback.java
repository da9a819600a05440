/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Addresses that no other machine can reach. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private static final int LOWEST_PORT = 11_000;
  private static final int FIRST_EPHEMERAL_PORT = 32_768;
  private static final int MOST_TRIES = 1000;
  private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

  private Loopback() {
  }

  /**
   * A port that is free now, and that this method has not returned before. It is below those that
   * Linux hands out, so that no socket on port 0 takes it before its own server has started.
   */
  public static int freePort() throws IOException {
    for (int tries = 1;; tries++) {
      int port = ThreadLocalRandom.current().nextInt(LOWEST_PORT, FIRST_EPHEMERAL_PORT);
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        if (GIVEN.add(port)) {
          return socket.getLocalPort();
        }
      } catch (BindException taken) {
        if (tries >= MOST_TRIES) {
          throw taken;
        }
      }
    }
  }

  public static String freeAddress() throws IOException {
    return HOST + ":" + freePort();
  }
}
