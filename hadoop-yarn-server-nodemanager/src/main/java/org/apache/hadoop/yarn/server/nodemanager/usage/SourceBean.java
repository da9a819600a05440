/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ReflectionException;

import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsTag;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;

/**
 * Shows a metrics source in JMX as metrics2 would, but with no sink seeing it: whatever is
 * registered with metrics2 goes to them all. Read-only and thread-safe.
 */
final class SourceBean implements DynamicMBean {
  private final String name;
  private final String description;
  private final MetricsSource source;

  SourceBean(String name, String description, MetricsSource source) {
    this.name = name;
    this.description = description;
    this.source = source;
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    MetricsRecord record = read();
    List<MBeanAttributeInfo> infos = new ArrayList<>();
    for (MetricsTag tag : record.tags()) {
      infos.add(info("tag." + tag.name(), String.class, tag.description()));
    }
    for (AbstractMetric metric : record.metrics()) {
      infos.add(info(metric.name(), metric.value().getClass(), metric.description()));
    }
    return new MBeanInfo(name, description, infos.toArray(new MBeanAttributeInfo[0]), null, null,
        null);
  }

  @Override
  public Object getAttribute(String attribute) throws AttributeNotFoundException {
    Object value = values().get(attribute);
    if (value == null) {
      throw new AttributeNotFoundException(attribute);
    }
    return value;
  }

  @Override
  public AttributeList getAttributes(String[] attributes) {
    Map<String, Object> values = values();
    AttributeList found = new AttributeList();
    for (String attribute : attributes) {
      if (values.containsKey(attribute)) {
        found.add(new Attribute(attribute, values.get(attribute)));
      }
    }
    return found;
  }

  @Override
  public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    throw new AttributeNotFoundException(attribute.getName() + " cannot be set");
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    return new AttributeList();
  }

  @Override
  public Object invoke(String action, Object[] arguments, String[] signature)
      throws ReflectionException {
    throw new ReflectionException(new NoSuchMethodException(action));
  }

  private Map<String, Object> values() {
    MetricsRecord record = read();
    Map<String, Object> values = new LinkedHashMap<>();
    record.tags().forEach(tag -> values.put("tag." + tag.name(), tag.value()));
    record.metrics().forEach(metric -> values.put(metric.name(), metric.value()));
    return values;
  }

  private MetricsRecord read() {
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    source.getMetrics(collector, true);
    return collector.getRecords().get(0);
  }

  private static MBeanAttributeInfo info(String attribute, Class<?> type, String help) {
    return new MBeanAttributeInfo(attribute, type.getName(), help, true, false, false);
  }
}
