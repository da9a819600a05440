/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.ConsumptionBook;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.History;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.server.usage.HookGuard;

/**
 * All that is kept for one spell as the active ResourceManager: hooks write it, exports read it.
 */
public final class UsageState {
  private final UsageSettings settings;
  private final Ledger ledger;
  private final HookGuard guard;
  private final QueueDirectory queues = new QueueDirectory();
  private final PreemptionLog preemptions;
  private final ConsumptionBook consumption;
  private volatile History history;

  UsageState(UsageSettings settings, Ledger ledger, HookGuard guard) {
    this.settings = settings;
    this.ledger = ledger;
    this.guard = guard;
    consumption = new ConsumptionBook(ledger::now);
    preemptions = new PreemptionLog(settings.recentPreemptions());
  }

  public UsageSettings settings() {
    return settings;
  }

  public Ledger ledger() {
    return ledger;
  }

  public HookGuard guard() {
    return guard;
  }

  public QueueDirectory queues() {
    return queues;
  }

  /** Null until the ResourceManager is active. */
  public History history() {
    return history;
  }

  void setHistory(History started) {
    history = started;
  }

  public ConsumptionBook consumption() {
    return consumption;
  }

  public PreemptionLog preemptions() {
    return preemptions;
  }
}
