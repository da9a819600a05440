/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import javax.management.ObjectName;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;

/** Stock's names of beans. A part that JMX would refuse, or read as more keys, is quoted. */
final class BeanNames {
  private static final Splitter LEVELS = Splitter.on('.').omitEmptyStrings().trimResults();

  private BeanNames() {
  }

  /** Such as ",q0=root,q1=a". */
  private static StringBuilder queueKeys(String path) {
    StringBuilder keys = new StringBuilder();
    int depth = 0;
    for (String level : LEVELS.split(path)) {
      keys.append(key("q" + depth++, level));
    }
    return keys;
  }

  private static String key(String name, String value) {
    return "," + name + "="
        + (StringUtils.containsAny(value, ",=:\"*?\n") ? ObjectName.quote(value) : value);
  }

  /** A null path stands for a whole partition. */
  static String of(String path, String user, String partition) {
    String kind =
        partition == null ? "QueueMetrics" : "PartitionQueueMetrics" + key("partition", partition);
    return kind + (path == null ? "" : queueKeys(path)) + (user == null ? "" : key("user", user));
  }
}
