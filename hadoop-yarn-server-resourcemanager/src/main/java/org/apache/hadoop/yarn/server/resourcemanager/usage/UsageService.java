/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.BeanTree;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.HealthBean;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Archive;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.History;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.apache.hadoop.yarn.server.usage.PatchLevel;
import org.apache.hadoop.yarn.util.Clock;
import org.apache.hadoop.yarn.util.MonotonicClock;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the books of the scheduler's queues for one spell as the active ResourceManager. Hooks work
 * from init, because recovery runs before any service starts.
 */
public final class UsageService extends AbstractService {
  private static final Logger LOG = LoggerFactory.getLogger(UsageService.class);
  private static final long LISTING_PERIOD_SECONDS = 2;
  private static final long SWEEP_PERIOD_SECONDS = 5;
  private static final long HISTORY_TICK_MS = 200;

  private final RMContextImpl context;
  private final Clock clock;
  private final LastingMetrics lastingMetrics;
  private final HookGuard guard = new HookGuard();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("Queue usage timer").build());
  private final ExecutorService registrar = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS,
      new LinkedBlockingQueue<>(),
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("Queue bean registrar").build(),
      // A scheduler's call may race with the stop.
      new ThreadPoolExecutor.DiscardPolicy());
  private BeanTree beans;
  private UsageState state;
  private HealthBean health;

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
    UsageSettings settings = new UsageSettings(conf);
    beans = BeanTree.of(context.getScheduler().getRootQueueMetrics());
    beans.countFaultsIn(guard);
    beans.ledger().configure(clock::getTime, settings.window().toMillis(), settings.maxPairs());
    state = new UsageState(settings, beans.ledger(), guard);
    context.setUsageHooks(new UsageHooks(context, state, guard));
    beans.registerOn(steps -> registrar.execute(() -> guard.run(steps)));
    health = new HealthBean(state);
    guard.run(health::register);
    guard.run(lastingMetrics::restore);
    if (context.isHAEnabled()) {
      // A standby stores what it left in its spool.
      guard.run(() -> archive(conf));
    }
    super.serviceInit(conf);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the guard lets nothing fail
  protected void serviceStart() throws Exception {
    // A clock that a test drives stands for the wall clock too.
    LongSupplier wallClock = clock instanceof MonotonicClock ? Time::now : clock::getTime;
    guard.run(() -> {
      lastingMetrics.noteActive();
      History history = new History(archive(getConfig()), state.settings().history(),
          state.settings().prices(), state.ledger().journal(), wallClock);
      state.setHistory(history);
      timer.scheduleWithFixedDelay(
          () -> guard.run(history::tick), HISTORY_TICK_MS, HISTORY_TICK_MS, TimeUnit.MILLISECONDS);
    });
    Runnable listQueues = () -> guard.run(this::listQueues);
    listQueues.run();
    timer.scheduleWithFixedDelay(
        listQueues, LISTING_PERIOD_SECONDS, LISTING_PERIOD_SECONDS, TimeUnit.SECONDS);
    timer.scheduleWithFixedDelay(() -> guard.run(() -> state.consumption().sweep(
        context.getRMNodes()::containsKey, context.getRMApps()::containsKey)),
        SWEEP_PERIOD_SECONDS, SWEEP_PERIOD_SECONDS, TimeUnit.SECONDS);
    super.serviceStart();
  }

  @Override
  protected void serviceStop() throws Exception {
    timer.shutdownNow();
    if (health != null) {
      // The metrics system is about to shut down, and no bean may come after that.
      guard.run(() -> beans.registerOn(null));
      guard.run(this::endHistory);
      guard.run(health::unregister);
      guard.run(() -> lastingMetrics.save(context));
    }
    registrar.shutdown();
    super.serviceStop();
  }

  private void listQueues() {
    Set<String> paths = state.queues().refresh(context);
    beans.sweep(paths::contains, state.settings().keepDeletedQueues(),
        state.settings().keepIdleUsers());
  }

  /** Null if history is turned off. */
  private Archive archive(Configuration conf) {
    HistorySettings settings = state.settings().history();
    return settings.isEnabled() ? lastingMetrics.archive(context, conf, settings) : null;
  }

  /** A failover does not wait for the store: the archive goes on in the standby. */
  private void endHistory() {
    if (state.history() != null) {
      state.history().end();
    }
  }
}
