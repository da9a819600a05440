/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.Payer;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.ContainerEntry;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Used;

/** Charges a container's use to the queue that its application is in at the time. */
final class ContainerPayer implements Payer {
  private final UsageHooks hooks;
  private final ContainerEntry entry;
  private volatile AttemptEntry attempt;

  ContainerPayer(UsageHooks hooks, ContainerEntry entry, AttemptEntry attempt) {
    this.hooks = hooks;
    this.entry = entry;
    this.attempt = attempt;
  }

  ContainerEntry entry() {
    return entry;
  }

  @Override
  public long[] size() {
    return entry.size();
  }

  @Override
  public long maxAgeMs() {
    return entry.maxAgeMs();
  }

  @Override
  public boolean hasEnded() {
    return entry.hasEnded();
  }

  @Override
  public AttemptInfo owner() {
    return attempt.info();
  }

  @Override
  public String queue() {
    return attempt.queuePath();
  }

  @Override
  public String partition() {
    return entry.partition();
  }

  @Override
  public void charge(Used used) {
    AttemptEntry current = hooks.currentAttempt(owner().id().getApplicationId(), attempt);
    attempt = current;
    entry.use(current, used);
  }
}
