/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Objects;

import org.apache.hadoop.thirdparty.com.google.common.collect.ComparisonChain;

/** What a row of history is about. Ordered by queue first, as files are. Immutable. */
public final class RowKey implements Comparable<RowKey> {
  /** The kind of a queue's own row. Rows of lost work have their outcome's label as their kind. */
  public static final String QUEUE = "queue";
  /** The kind of a user's row of allocation and waits. */
  public static final String USAGE = "usage";

  private final String queue;
  private final String user;
  private final String partition;
  private final String kind;
  private final String cause;
  private final String beneficiary;
  private final String attribution;

  /** What does not apply is empty. */
  public RowKey(String queue, String user, String partition, String kind, String cause,
      String beneficiary, String attribution) {
    this.queue = queue;
    this.user = user;
    this.partition = partition;
    this.kind = kind;
    this.cause = cause;
    this.beneficiary = beneficiary;
    this.attribution = attribution;
  }

  static RowKey of(String queue, String user, String partition, String kind) {
    return new RowKey(queue, user, partition, kind, "", "", "");
  }

  RowKey lost(Outcome outcome, Reason reason) {
    return new RowKey(queue, user, partition, outcome.label(), reason.cause().label(),
        Objects.toString(reason.beneficiary(), ""), Objects.toString(reason.attribution(), ""));
  }

  public String queue() {
    return queue;
  }

  public String user() {
    return user;
  }

  public String partition() {
    return partition;
  }

  public String kind() {
    return kind;
  }

  public String cause() {
    return cause;
  }

  public String beneficiary() {
    return beneficiary;
  }

  public String attribution() {
    return attribution;
  }

  @Override
  public int compareTo(RowKey other) {
    return ComparisonChain.start().compare(queue, other.queue).compare(user, other.user)
        .compare(partition, other.partition).compare(kind, other.kind).compare(cause, other.cause)
        .compare(beneficiary, other.beneficiary).compare(attribution, other.attribution).result();
  }

  @Override
  public boolean equals(Object other) {
    return this == other || (other instanceof RowKey && compareTo((RowKey) other) == 0);
  }

  @Override
  public int hashCode() {
    return Objects.hash(queue, user, partition, kind, cause, beneficiary, attribution);
  }
}
