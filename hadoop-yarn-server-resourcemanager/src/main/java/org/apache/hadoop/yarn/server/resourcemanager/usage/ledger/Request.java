/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** The containers that are still wanted under one {@link RequestKey}. */
final class Request {
  private String partition;
  private long count;

  String partition() {
    return partition;
  }

  long count() {
    return count;
  }

  void set(String newPartition, long newCount) {
    partition = newPartition;
    count = newCount;
  }
}
