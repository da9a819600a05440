/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.HealthBean;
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
  private final LastingMetrics lastingMetrics;
  private final HookGuard guard = new HookGuard();
  private final HealthBean health = new HealthBean(guard::errors);
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("Queue usage timer").build());
  private UsageState state;

  public UsageService(RMContextImpl context, Clock clock, LastingMetrics lastingMetrics) {
    super(UsageService.class.getName());
    this.context = context;
    this.clock = clock;
    this.lastingMetrics = lastingMetrics;
  }

  @Override
  protected void serviceInit(Configuration conf) throws Exception {
    LOG.info("Queue usage patch level {} on Hadoop {}", PatchLevel.read(),
        YarnVersionInfo.getVersion());
    state = new UsageState(new UsageSettings(conf), clock::getTime, guard);
    context.setUsageHooks(new UsageHooks(context, state, guard));
    guard.run(health::register);
    guard.run(lastingMetrics::restore);
    super.serviceInit(conf);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the guard lets nothing fail
  protected void serviceStart() throws Exception {
    guard.run(() -> context.getScheduler().getRootQueueMetrics().getUsage().show(state));
    Runnable listQueues = () -> guard.run(() -> state.queues().refresh(context));
    listQueues.run();
    timer.scheduleWithFixedDelay(
        listQueues, LISTING_PERIOD_SECONDS, LISTING_PERIOD_SECONDS, TimeUnit.SECONDS);
    super.serviceStart();
  }

  @Override
  protected void serviceStop() throws Exception {
    timer.shutdownNow();
    guard.run(health::unregister);
    guard.run(() -> lastingMetrics.save(context));
    super.serviceStop();
  }
}
