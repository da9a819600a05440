/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** Full paths of queues, such as "root.batch.etl". */
public final class QueuePaths {
  private QueuePaths() {
  }

  /** Null for the top of the tree. */
  public static String parent(String path) {
    int dot = path.lastIndexOf('.');
    return dot <= 0 ? null : path.substring(0, dot);
  }

  /** Whether it is that queue or below it. An empty top stands for all queues. */
  public static boolean isWithin(String path, String top) {
    return top.isEmpty()
        || (path.startsWith(top) && (path.equals(top) || path.charAt(top.length()) == '.'));
  }
}
