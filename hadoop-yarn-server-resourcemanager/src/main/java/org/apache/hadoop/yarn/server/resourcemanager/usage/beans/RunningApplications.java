/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.HashMap;
import java.util.Map;

import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Tally;

/** Which accounts have each running application's start. The ledger's lock guards it. */
final class RunningApplications {
  private final Map<ApplicationId, Run> runs = new HashMap<>();

  /** By the wall clock, as in stock. */
  void start(ApplicationId id, Tally accounts) {
    finish(id);
    Run run = new Run(System.currentTimeMillis());
    runs.put(id, run);
    run.moveTo(accounts);
  }

  /** With null, it is between two queues. */
  void move(ApplicationId id, Tally accounts) {
    Run run = runs.get(id);
    if (run != null) {
      run.moveTo(accounts);
    }
  }

  void finish(ApplicationId id) {
    move(id, null);
    runs.remove(id);
  }

  private static final class Run {
    private final long since;
    private Tally accounts;

    Run(long since) {
      this.since = since;
    }

    void moveTo(Tally others) {
      if (accounts != null) {
        accounts.forEachAccount(account -> account.removeRunning(since));
      }
      accounts = others;
      if (accounts != null) {
        accounts.forEachAccount(account -> account.addRunning(since));
      }
    }
  }
}
