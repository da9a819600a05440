/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.management.ObjectName;

import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.impl.MsInfo;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.hadoop.metrics2.util.MBeans;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;

/** A bean for each container. What is unavailable has no attribute. Thread-safe. */
final class ContainerBeans {
  /** Who sees them. In a sink, each container leaves series that outlast it. */
  enum Audience { NOBODY, JMX, JMX_AND_SINKS }

  private static final MetricsInfo CONTAINER = Interns.info("ContainerId", "Its container");
  private static final String DESCRIPTION = "What a container really uses";

  private final Audience audience;
  private final MetricsSystem metrics = DefaultMetricsSystem.instance();
  private final String host = NetUtils.getLocalHostname();
  /** What takes each one's bean away. */
  private final Map<ContainerMeter, Runnable> shown = new HashMap<>();

  ContainerBeans(Audience audience) {
    this.audience = audience;
  }

  /** Exactly these containers have a bean from now on. */
  synchronized void show(Collection<ContainerMeter> meters) {
    if (audience == Audience.NOBODY) {
      return;
    }
    Set<ContainerMeter> wanted = new HashSet<>(meters);
    for (ContainerMeter meter : new HashSet<>(shown.keySet())) {
      if (!wanted.remove(meter)) {
        shown.remove(meter).run();
      }
    }
    wanted.forEach(meter -> shown.put(meter, register(meter)));
  }

  private Runnable register(ContainerMeter meter) {
    String name = "ContainerUsage_" + meter.id();
    if (audience == Audience.JMX_AND_SINKS) {
      MetricsSource source = (collector, all) -> describe(meter, collector.addRecord(name));
      metrics.register(name, DESCRIPTION, source);
      return () -> metrics.unregisterSource(name);
    }
    ObjectName bean = MBeans.register("NodeManager", name, new SourceBean(name, DESCRIPTION,
        (collector, all) -> describe(meter, collector.addRecord(name)).tag(MsInfo.Hostname, host)));
    return () -> MBeans.unregister(bean);
  }

  private static MetricsRecordBuilder describe(ContainerMeter meter, MetricsRecordBuilder record) {
    record.setContext("container").tag(CONTAINER, meter.id().toString());
    Consumption figures = meter.latest();
    for (Figure figure : Figure.values()) {
      MetricsInfo info = Interns.info(figure.label(), figure.help());
      if (figures.has(figure) && figure.isSum()) {
        record.addCounter(info, figures.get(figure));
      } else if (figures.has(figure)) {
        record.addGauge(info, figures.get(figure));
      }
    }
    return record;
  }
}
