/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import static org.junit.Assert.assertNull;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.impl.MetricsSystemImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.MetricsAnnotations;
import org.apache.hadoop.metrics2.lib.MutableCounterLong;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueueMetrics;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/**
 * Makes random calls to whichever {@code QueueMetrics} its class loader has, and writes down all
 * that can be read. It finds methods by reflection, so it fits each version of Hadoop.
 */
public final class RandomCalls
    implements BiFunction<Integer, List<String>, List<Map<String, String>>> {
  private static final List<String> QUEUES =
      List.of("root", "root.a", "root.a.x", "root.a.x.deep", "root.a.y", "root.b");
  private static final List<String> USERS = List.of("ann", "bob", "cy");
  private static final List<String> PARTITIONS = Arrays.asList(null, "", "", "red", "blue");
  private static final int CALLS = 300;

  private final Map<String, QueueMetrics> queues = new LinkedHashMap<>();
  private final Map<String, MetricsSource> beans = new TreeMap<>();
  private Random random;
  private boolean moves;

  /** The signatures of the public methods of all three classes. */
  public static List<String> signatures() {
    return Stream.of(CSQueueMetrics.class, FSQueueMetrics.class)
        .flatMap(type -> Stream.of(type.getMethods()))
        .filter(method -> method.getDeclaringClass() != Object.class)
        .map(RandomCalls::signature).distinct().sorted().toList();
  }

  private static String signature(Method method) {
    return method.getReturnType().getSimpleName() + " " + method.getName()
        + Stream.of(method.getParameterTypes()).map(Class::getSimpleName).toList();
  }

  /** Calls only methods with those signatures. Returns what was read after every few calls. */
  @Override
  public List<Map<String, String>> apply(Integer seed, List<String> signatures) {
    random = new Random(seed);
    moves = seed % 5 == 0;
    MetricsSystem before = DefaultMetricsSystem.setInstance(new MetricsSystemImpl() {
      @Override
      public synchronized <T> T register(String name, String description, T source) {
        assertNull(name, beans.put(name, MetricsAnnotations.makeSource(source)));
        return source;
      }
    });
    try {
      makeQueues(seed);
      List<Method> methods = Stream.of(queues.get("root").getClass().getMethods())
          .filter(method -> signatures.contains(signature(method)))
          .filter(method -> !Modifier.isStatic(method.getModifiers()))
          .sorted(Comparator.comparing(RandomCalls::signature)).toList();
      List<Method> changes = methods.stream().filter(this::isChange).toList();
      List<Map<String, String>> readings = new ArrayList<>();
      for (int i = 0; i < CALLS; i++) {
        call(pick(changes), pick(QUEUES));
        if (random.nextInt(60) == 0 || i == CALLS - 1) {
          readings.add(read(methods));
        }
      }
      return readings;
    } catch (ReflectiveOperationException e) {
      throw new AssertionError("seed " + seed, e);
    } finally {
      DefaultMetricsSystem.setInstance(before);
      QueueMetrics.clearQueueMetrics();
    }
  }

  private void makeQueues(int seed) {
    Configuration conf = new YarnConfiguration();
    conf.set(YarnConfiguration.RESOURCE_TYPES, seed % 2 == 0 ? "" : "gpu,licence");
    ResourceUtils.resetResourceTypes(conf);
    QueueMetrics.clearQueueMetrics();
    queues.clear();
    beans.clear();
    for (String path : QUEUES) {
      String above = StringUtils.substringBeforeLast(path, ".");
      Queue parent = path.equals(above) ? null : mock(Queue.class, call ->
          call.getMethod().getName().equals("getMetrics") ? queues.get(above) : above);
      boolean users = random.nextInt(3) > 0;
      QueueMetrics queue = switch (seed % 3) {
        case 0 -> QueueMetrics.forQueue(path, parent, users, conf);
        case 1 -> CSQueueMetrics.forQueue(path, parent, users, conf);
        default -> FSQueueMetrics.forQueue(path, parent, users, conf);
      };
      queues.put(path, queue);
      if (queue instanceof FSQueueMetrics fair) {
        fair.setSchedulingPolicy("fair");
      }
      // Stock links a partition's bean to its parent's only if that came first: Q7.
      PARTITIONS.forEach(partition -> queue.setAvailableResourcesToQueue(partition, size()));
      // Any user of a partition has submitted an application before.
      for (String user : USERS) {
        queue.getUserMetrics(user);
      }
    }
  }

  /** The delay has a window now (P10), and a queue's parent is fixed. */
  private boolean isChange(Method method) {
    return method.getReturnType() == void.class
        && !method.getName().matches("getMetrics|setParent.*|addAppAttemptFirst.*|fillIn.*")
        && (moves || !method.getName().startsWith("moveApp"));
  }

  private void call(Method method, String path) throws ReflectiveOperationException {
    long texts = Stream.of(method.getParameterTypes()).filter(String.class::equals).count();
    boolean wantsPartition = texts == 2 || method.getName().startsWith("set");
    List<Object> arguments = new ArrayList<>();
    for (Class<?> type : method.getParameterTypes()) {
      arguments.add(type != String.class ? any(type) : pick(wantsPartition ? PARTITIONS : USERS));
      wantsPartition &= type != String.class;
    }
    // An application has one user, and leaves its queue only by a move.
    int home = List.of(path, arguments.stream().filter(String.class::isInstance).toList())
        .hashCode();
    arguments.replaceAll(argument -> argument instanceof ApplicationId id && !moves
        ? ApplicationId.newInstance(home, id.getId()) : argument);
    method.invoke(queues.get(path), arguments.toArray());
  }

  private Object any(Class<?> type) {
    if (type == AppSchedulingInfo.class) {
      AppSchedulingInfo app = mock(AppSchedulingInfo.class);
      when(app.getUser()).thenReturn(pick(USERS));
      when(app.isPending()).thenReturn(random.nextBoolean());
      when(app.getApplicationId()).thenReturn((ApplicationId) any(ApplicationId.class));
      return app;
    }
    return switch (type.getSimpleName()) {
      case "int", "long" -> random.nextInt(5);
      case "float", "Float" -> random.nextFloat();
      case "boolean" -> random.nextBoolean();
      case "Resource" -> size();
      case "ApplicationId" -> ApplicationId.newInstance(1, random.nextInt(6));
      default -> pick(List.of(type.getEnumConstants()));
    };
  }

  private Resource size() {
    Resource size = Resource.newInstance(random.nextInt(9000), random.nextInt(9));
    for (int i = 2; i < size.getResources().length; i++) {
      size.setResourceValue(i, random.nextInt(4));
    }
    return size;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Map<String, String> read(List<Method> methods) throws ReflectiveOperationException {
    Map<String, String> values = new TreeMap<>();
    // Getters first, since they must not depend on a bean having been read.
    for (Map.Entry<String, MetricsSource> bean : beans.entrySet()) {
      for (Method getter : methods) {
        if (getter.getParameterCount() == 0
            && getter.getDeclaringClass().isInstance(bean.getValue())
            && signature(getter).matches("(int|long|float|String|Resource|Mutable\\w+) get.*")) {
          Object value = getter.invoke(bean.getValue());
          values.put(bean.getKey() + " " + getter.getName(), String.valueOf(
              value instanceof MutableCounterLong counter ? (Object) counter.value() : value));
        }
      }
      Resource filled = Resource.newInstance(0, 0);
      ((QueueMetrics) bean.getValue()).fillInValuesFromAvailableResources(size(), filled);
      values.put(bean.getKey() + " filled", filled.toString());
    }
    beans.forEach((name, bean) -> {
      MetricsCollectorImpl collector = new MetricsCollectorImpl();
      bean.getMetrics(collector, true);
      MetricsRecord record = collector.getRecords().get(0);
      // Sinks build names from the tags in their order.
      values.put(name, record.name()
          + record.tags().stream().map(tag -> tag.name() + "=" + tag.value()).toList());
      for (AbstractMetric metric : record.metrics()) {
        // Stock's buckets do not follow a move: Q9.
        boolean isFixed = moves && metric.name().startsWith("running_");
        values.put(name + " " + metric.name(), metric.type() + " "
            + metric.value().getClass().getSimpleName() + " " + (isFixed ? "" : metric.value()));
      }
    });
    return values;
  }
}
