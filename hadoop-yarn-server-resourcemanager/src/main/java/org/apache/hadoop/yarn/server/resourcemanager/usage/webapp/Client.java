/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.IOException;

import org.eclipse.jetty.server.HttpConnection;
import org.eclipse.jetty.util.BufferUtil;

/** The connection of the request that this thread serves. */
final class Client {
  private final HttpConnection connection = HttpConnection.getCurrentConnection();
  private boolean hasSentMore;

  /**
   * Only a read shows that the other end has closed, and Jetty does none while it waits for an
   * answer. Call it on the request's thread.
   */
  boolean hasGone() {
    try {
      int read = hasSentMore ? 0 : connection.getEndPoint().fill(BufferUtil.allocate(1));
      if (read > 0) {
        // It was a byte of the next request, which the client sends again if we hang up afterwards.
        hasSentMore = true;
        connection.getGenerator().setPersistent(false);
      }
      return read < 0;
    } catch (IOException e) {
      return true;
    }
  }

  /** A write to it then fails. Any thread may call this. */
  void hangUp() {
    connection.getEndPoint().close();
  }
}
