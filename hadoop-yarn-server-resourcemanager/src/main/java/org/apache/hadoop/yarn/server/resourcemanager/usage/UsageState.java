/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.function.LongSupplier;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.Time;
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

  UsageState(UsageSettings settings, LongSupplier clock, HookGuard guard) {
    this.settings = settings;
    this.guard = guard;
    ledger = new Ledger(clock, settings.window().toMillis(), settings.maxPairs());
    consumption = new ConsumptionBook(clock);
    preemptions = new PreemptionLog(settings.recentPreemptions());
  }

  /** With default settings, for beans that no ResourceManager owns. Its faults are thrown. */
  public static UsageState detached() {
    return new UsageState(new UsageSettings(new Configuration(false)), Time::monotonicNow,
        new HookGuard() {
          @Override
          public void run(Runnable hook) {
            hook.run();
          }
        });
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
