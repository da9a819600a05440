/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import java.util.Objects;

/** Why a container is preempted, and for which queue. Immutable. */
public final class Reason {
  static final Reason UNKNOWN = of(Cause.UNKNOWN);

  /** No queue's path, since each of those starts with "root". */
  private static final String OTHER = "other";

  private final Cause cause;
  private final String beneficiary;
  private final boolean inferred;

  private Reason(Cause cause, String beneficiary, boolean inferred) {
    this.cause = cause;
    this.beneficiary = beneficiary;
    this.inferred = inferred;
  }

  /** No queue gains, or none is known. */
  public static Reason of(Cause cause) {
    return new Reason(cause, null, false);
  }

  /** The scheduler itself named the queue that gains. */
  public static Reason exact(Cause cause, String beneficiary) {
    return new Reason(cause, beneficiary, false);
  }

  public static Reason inferred(Cause cause, String beneficiary) {
    return new Reason(cause, beneficiary, true);
  }

  public Cause cause() {
    return cause;
  }

  /** A queue's path, "other", or null. */
  public String beneficiary() {
    return beneficiary;
  }

  /** Either "exact" or "inferred", or null without a beneficiary. */
  public String attribution() {
    if (beneficiary == null) {
      return null;
    }
    return inferred ? "inferred" : "exact";
  }

  Reason withOtherBeneficiary() {
    return new Reason(cause, OTHER, inferred);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof Reason)) {
      return false;
    }
    Reason reason = (Reason) other;
    return cause == reason.cause && inferred == reason.inferred
        && Objects.equals(beneficiary, reason.beneficiary);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(beneficiary) * 31 + cause.hashCode();
  }
}
