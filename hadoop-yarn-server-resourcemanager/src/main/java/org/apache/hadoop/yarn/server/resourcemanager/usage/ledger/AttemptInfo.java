/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ContainerId;

/** What never changes about an application attempt. */
public final class AttemptInfo {
  /** Whether the attempt began under this ResourceManager. */
  public enum Origin { NEW, RECOVERED }

  /** Whether totals are kept for its user. Without them, users cost no memory. */
  public enum UserTotals { KEPT, NOT_KEPT }

  private final ApplicationAttemptId id;
  private final String user;
  private final Origin origin;
  private final UserTotals userTotals;

  public AttemptInfo(ApplicationAttemptId id, String user, Origin origin, UserTotals userTotals) {
    this.id = id;
    this.user = user;
    this.origin = origin;
    this.userTotals = userTotals;
  }

  public ApplicationAttemptId id() {
    return id;
  }

  public String user() {
    return user;
  }

  /** True only if that container is this attempt's, and this ResourceManager allocated it. */
  public boolean sawAllocationOf(ContainerId container) {
    return !isRecovered() && id.equals(container.getApplicationAttemptId());
  }

  String accountedUser() {
    return userTotals == UserTotals.KEPT ? user : null;
  }

  boolean isRecovered() {
    return origin == Origin.RECOVERED;
  }
}
