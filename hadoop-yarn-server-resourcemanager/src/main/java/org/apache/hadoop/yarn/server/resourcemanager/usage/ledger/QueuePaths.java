/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.ArrayList;
import java.util.List;

/**
 * Full paths of queues, such as "root.batch.etl". It is for queues of which only the path is left,
 * as in history; a live queue has a link to its parent.
 */
public final class QueuePaths {
  private static final String DEFAULT_SUFFIX = "-default";

  private QueuePaths() {
  }

  /** Null for the top of the tree. */
  public static String parent(String path) {
    // The one name with dots: Capacity calls the default child of a reservable queue after that
    // queue's full path, as in "root.b.root.b-default".
    if (path.endsWith(DEFAULT_SUFFIX)) {
      String plan = path.substring(0, (path.length() - DEFAULT_SUFFIX.length()) / 2);
      if (!plan.isEmpty() && path.equals(plan + "." + plan + DEFAULT_SUFFIX)) {
        return plan;
      }
    }
    int dot = path.lastIndexOf('.');
    return dot <= 0 ? null : path.substring(0, dot);
  }

  /** Its ancestor so many levels below the top, or itself if it is no deeper. */
  public static String atDepth(String path, int depth) {
    List<String> upwards = new ArrayList<>();
    for (String queue = path; queue != null; queue = parent(queue)) {
      upwards.add(queue);
    }
    return upwards.get(Math.max(0, upwards.size() - 1 - depth));
  }

  /** Whether it is that queue or below it. An empty top stands for all queues. */
  public static boolean isWithin(String path, String top) {
    return top.isEmpty()
        || (path.startsWith(top) && (path.equals(top) || path.charAt(top.length()) == '.'));
  }
}
