/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.HealthBean;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ledger;
import org.apache.hadoop.yarn.util.Clock;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns the ledger for one spell as the active ResourceManager. Hooks work from init, because
 * recovery runs before any service starts; beans show the ledger from start.
 */
public final class UsageService extends AbstractService {
  private static final Logger LOG = LoggerFactory.getLogger(UsageService.class);
  private static final long LISTING_PERIOD_SECONDS = 2;

  private final RMContextImpl context;
  private final Clock clock;
  private final HookGuard guard = new HookGuard();
  private final QueueDirectory queues = new QueueDirectory();
  private final HealthBean health = new HealthBean(guard::errors);
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("Queue usage timer").build());
  private Ledger ledger;

  public UsageService(RMContextImpl context, Clock clock) {
    super(UsageService.class.getName());
    this.context = context;
    this.clock = clock;
  }

  @Override
  protected void serviceInit(Configuration conf) throws Exception {
    LOG.info("Queue usage patch level {} on Hadoop {}", PatchLevel.read(),
        YarnVersionInfo.getVersion());
    ledger = new Ledger(clock::getTime, new UsageSettings(conf).window().toMillis());
    context.setUsageHooks(new UsageHooks(context, ledger, guard));
    guard.run(health::register);
    super.serviceInit(conf);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the guard lets nothing fail
  protected void serviceStart() throws Exception {
    ResourceScheduler scheduler = context.getScheduler();
    guard.run(() ->
        scheduler.getRootQueueMetrics().getUsage().show(ledger, queues, guard::run));
    timer.scheduleWithFixedDelay(() -> guard.run(() -> queues.refresh(scheduler)),
        0, LISTING_PERIOD_SECONDS, TimeUnit.SECONDS);
    super.serviceStart();
  }

  @Override
  protected void serviceStop() throws Exception {
    timer.shutdownNow();
    guard.run(health::unregister);
    super.serviceStop();
  }
}
