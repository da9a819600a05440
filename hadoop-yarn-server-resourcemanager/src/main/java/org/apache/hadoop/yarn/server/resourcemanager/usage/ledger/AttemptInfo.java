/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

/** What never changes about an application attempt. */
public final class AttemptInfo {
  /** Whether the attempt began under this ResourceManager. */
  public enum Origin { NEW, RECOVERED }

  private final String accountedUser;
  private final Origin origin;

  /**
   * Describes an attempt.
   *
   * @param accountedUser null to keep no totals by user, so that users cost no memory
   * @param origin whether it is new or recovered
   */
  public AttemptInfo(String accountedUser, Origin origin) {
    this.accountedUser = accountedUser;
    this.origin = origin;
  }

  String accountedUser() {
    return accountedUser;
  }

  boolean isRecovered() {
    return origin == Origin.RECOVERED;
  }
}
