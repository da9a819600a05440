/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.util.function.Supplier;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.BeanGuard;
import org.apache.hadoop.yarn.util.Clock;

/**
 * Runs the {@link UsageService} inside the ResourceManager. If it cannot start, the
 * ResourceManager runs without it; only a bad setting stops start-up.
 */
public final class GuardedService extends AbstractService {
  private final RMContextImpl context;
  private final Supplier<Service> factory;
  private Service inner;

  public GuardedService(RMContextImpl context, Clock clock, LastingMetrics lastingMetrics) {
    super("Queue usage");
    this.context = context;
    factory = () -> new UsageService(context, clock, lastingMetrics);
  }

  @Override
  protected void serviceInit(Configuration conf) {
    try {
      inner = factory.get();
      inner.init(conf);
    } catch (IllegalArgumentException badSetting) {
      throw badSetting;
    } catch (Throwable fault) {
      BeanGuard.count(fault);
      // Those of an earlier term would write to books that nobody reads.
      context.setUsageHooks(null);
      serviceStop();
      inner = null;
    }
  }

  @Override
  protected void serviceStart() {
    if (inner != null) {
      BeanGuard.run(inner::start);
    }
  }

  @Override
  protected void serviceStop() {
    if (inner != null) {
      BeanGuard.run(inner::stop);
    }
  }
}
