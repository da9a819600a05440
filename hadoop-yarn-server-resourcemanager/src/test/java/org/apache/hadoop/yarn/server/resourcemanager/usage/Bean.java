/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import static org.junit.Assert.assertEquals;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.management.Attribute;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

import yarn.usage.cluster.Await;

/** One of the ResourceManager's beans, read through JMX. */
public record Bean(String name) {
  public static final String CONTAINERS = "AggregateContainersPreempted";
  public static final String MB_SECONDS = "AggregateMemoryMBSecondsPreempted";
  public static final String FIRST_WAIT = "AppAttemptFirstContainerAllocationDelay";

  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  public static Bean queue(String path) {
    return new Bean("QueueMetrics" + keys(path));
  }

  public static Bean partition(String partition, String path) {
    return new Bean("PartitionQueueMetrics,partition=" + partition + keys(path));
  }

  public static Bean health() {
    return new Bean("QueueUsage");
  }

  /** Every bean on which an event of that user in that queue and partition must show. */
  public static List<Bean> allAbove(String leaf, String user, String partition) {
    List<Bean> beans = new ArrayList<>(List.of(partition(partition, "")));
    for (String path = leaf; !path.isEmpty(); path = path.replaceFirst("\\.?[^.]*$", "")) {
      beans.addAll(List.of(queue(path), queue(path).user(user), partition(partition, path),
          partition(partition, path).user(user)));
    }
    return beans;
  }

  public Bean user(String user) {
    return new Bean(name + ",user=" + user);
  }

  public boolean exists() {
    return call(() -> SERVER.isRegistered(objectName()));
  }

  public long get(String attribute) {
    return number(attribute).longValue();
  }

  public Number number(String attribute) {
    outlastCache();
    return (Number) call(() -> SERVER.getAttribute(objectName(), attribute));
  }

  /** Those attributes at one moment, with 0 for each that it lacks. */
  public Map<String, Long> getOrZero(Set<String> attributes) {
    outlastCache();
    Map<String, Long> values = new TreeMap<>();
    attributes.forEach(attribute -> values.put(attribute, 0L));
    for (Object found
        : call(() -> SERVER.getAttributes(objectName(), attributes.toArray(String[]::new)))) {
      if (found instanceof Attribute attribute) {
        values.put(attribute.getName(), ((Number) attribute.getValue()).longValue());
      }
    }
    return values;
  }

  public Set<String> attributes() {
    outlastCache();
    return Arrays.stream(call(() -> SERVER.getMBeanInfo(objectName())).getAttributes())
        .map(MBeanAttributeInfo::getName).collect(Collectors.toCollection(TreeSet::new));
  }

  public void assertHas(String attribute, long expected) {
    assertEquals(name + " " + attribute, expected, number(attribute).doubleValue(), 0);
  }

  private ObjectName objectName() throws MalformedObjectNameException {
    return new ObjectName("Hadoop:service=ResourceManager,name=" + name);
  }

  /** Hadoop caches a bean for its period and a millisecond; the tests' period is another. */
  private void outlastCache() {
    // A new bean is registered on another thread.
    call(() -> {
      Await.until(name, Duration.ofSeconds(10), this::exists);
      return null;
    });
    long start = System.currentTimeMillis();
    while (System.currentTimeMillis() - start < 2) {
      Thread.onSpinWait();
    }
  }

  private static String keys(String path) {
    String[] parts = path.isEmpty() ? new String[0] : path.split("\\.");
    return IntStream.range(0, parts.length).mapToObj(i -> ",q" + i + "=" + parts[i])
        .collect(Collectors.joining());
  }

  private static <T> T call(Callable<T> jmx) {
    try {
      return jmx.call();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
