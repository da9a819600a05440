/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.ApplicationRecord;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.ConsumptionBook;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.ContainerRecord;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.NodeRecord;
import org.apache.hadoop.yarn.server.resourcemanager.usage.consumption.Payer;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Use;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Used;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;
import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.apache.hadoop.yarn.server.usage.Traffic;

/** The lists of what applications, containers and nodes really use. */
final class ConsumptionReports {
  /** Room above the highest sample, since memory also moves between samples. */
  private static final double HEADROOM = 1.25;

  private final RMContext context;
  private final Listing listing;
  private final ConsumptionBook book;

  ConsumptionReports(RMContext context, Listing listing) {
    this.context = context;
    this.listing = listing;
    book = listing.state().consumption();
  }

  /** Those that left most memory idle come first. */
  ObjectNode applications() {
    listing.takes("queue", "user", "application");
    BiPredicate<String, AttemptInfo> wanted =
        listing.wanted(book.applications().stream().map(ApplicationRecord::queue));
    return listing.list("applications", book.applications().stream()
        .filter(record -> wanted.test(record.queue(), record.owner()))
        .map(record -> Pair.of(record, record.used()))
        .sorted(Comparator.comparingDouble(pair -> -pair.getValue().idle(Use.MEMORY_MB_MS))),
        (pair, row) -> describe(pair.getKey(), pair.getValue(), row));
  }

  /** The newest come first. */
  ObjectNode containers() {
    listing.takes("queue", "user", "application", "partition", "container", "node");
    BiPredicate<String, AttemptInfo> wanted =
        listing.wanted(book.containers().map(record -> record.payer().queue()));
    Predicate<String> partition =
        listing.partitions(book.containers().map(record -> record.payer().partition()));
    Predicate<ContainerId> container = listing.id("container",
        "container_1700000000000_0001_01_000001", ContainerId::fromString);
    Predicate<NodeId> node =
        new NodeFilter(listing.parameters(), context, book.containers().map(ContainerRecord::node));
    return listing.list("containers", book.containers()
        .filter(record -> container.test(record.id()) && node.test(record.node())
            && partition.test(record.payer().partition())
            && wanted.test(record.payer().queue(), record.payer().owner()))
        .sorted(Comparator.comparing(ContainerRecord::id).reversed()),
        ConsumptionReports::describe);
  }

  ObjectNode nodes() {
    listing.takes("node", "partition");
    Predicate<NodeId> wanted = new NodeFilter(listing.parameters(), context, Stream.empty());
    PartitionFilter partition = listing.partitions(Stream.empty());
    return listing.list("nodes", book.nodes().stream()
        .filter(node -> wanted.test(node.id()) && context.getRMNodes().containsKey(node.id())
            && (!partition.isGiven() || partition.test(partitionOf(node.id()))))
        .sorted(Comparator.comparing(NodeRecord::id)), ConsumptionReports::describe);
  }

  private String partitionOf(NodeId node) {
    return context.getNodeLabelManager().getLabelsOnNode(node).stream().findAny().orElse("");
  }

  private void describe(ApplicationRecord record, Used used, ObjectNode row) {
    ApplicationId id = record.owner().id().getApplicationId();
    RMApp app = context.getRMApps().get(id);
    long memory = app == null ? 0 : app.getRMAppMetrics().getMemorySeconds();
    long vcores = app == null ? 0 : app.getRMAppMetrics().getVcoreSeconds();
    row.put("application", id.toString())
        .put("name", app == null ? null : app.getName())
        .put("queue", record.queue())
        .put("user", record.owner().user())
        .put("running", app != null && !app.isAppInCompletedStates())
        .put("containers", record.containers())
        .put("memoryMBSecondsAllocated", memory)
        .put("vcoreSecondsAllocated", vcores);
    UsedColumns.<Used>of(same -> same, same -> memory, same -> vcores)
        .forEach((name, value) -> row.putPOJO(name, value.apply(used)));
    ArrayNode sizes = row.putArray("sizes");
    record.sizes().forEach(size -> sizes.addObject()
        .put("memoryMB", size.memoryMb())
        .put("peakMemoryMB", size.peakMb())
        .put("suggestedMemoryMB", suggestion(size.peakMb()))
        .put("memoryMBSecondsIdle", Math.round(size.idleMbSeconds())));
  }

  /** A size that the scheduler can give. */
  private long suggestion(long peakMb) {
    ResourceScheduler scheduler = context.getScheduler();
    return scheduler.getNormalizedResource(
        Resource.newInstance((long) Math.ceil(Math.max(1, peakMb) * HEADROOM), 1),
        scheduler.getMaximumResourceCapability()).getMemorySize();
  }

  private static void describe(ContainerRecord record, ObjectNode row) {
    Payer payer = record.payer();
    Consumption figures = record.isRunning() ? record.latest()
        : record.latest().with(Figure.MEMORY_MB, Consumption.UNAVAILABLE);
    row.put("container", record.id().toString())
        .put("application", payer.owner().id().getApplicationId().toString())
        .put("queue", payer.queue())
        .put("user", payer.owner().user())
        .put("node", record.node().toString())
        .put("running", record.isRunning())
        .put("allocatedMemoryMB", payer.size()[Work.MEMORY])
        .put("allocatedVcores", payer.size()[Work.VCORES])
        .put("cores", rounded(record.cores()));
    for (Figure figure : Figure.values()) {
      row.put(StringUtils.uncapitalize(figure.label()),
          figures.has(figure) ? Long.valueOf(figures.get(figure)) : null);
    }
  }

  private static void describe(NodeRecord node, ObjectNode row) {
    List<ContainerRecord> running = node.running()
        .filter(record -> record.payer() != null && record.latest().has(Figure.MEMORY_MB))
        .collect(Collectors.toList());
    Function<ToLongFunction<ContainerRecord>, Long> sum =
        value -> running.isEmpty() ? null : running.stream().mapToLong(value).sum();
    row.put("node", node.id().toString())
        .put("containers", running.size())
        .put("allocatedMemoryMB", sum.apply(record -> record.payer().size()[Work.MEMORY]))
        .put("allocatedVcores", sum.apply(record -> record.payer().size()[Work.VCORES]))
        .put("memoryMB", sum.apply(record -> Math.max(0, record.latest().get(Figure.MEMORY_MB))))
        .put("cores", rounded(running.stream().map(ContainerRecord::cores)
            .filter(OptionalDouble::isPresent).mapToDouble(OptionalDouble::getAsDouble)
            .reduce(Double::sum)));
    Map<Traffic, Float> rates = node.traffic();
    for (Traffic traffic : Traffic.values()) {
      row.put(StringUtils.uncapitalize(traffic.label()),
          rates.containsKey(traffic) ? Long.valueOf(rates.get(traffic).longValue()) : null);
    }
  }

  private static BigDecimal rounded(OptionalDouble cores) {
    return cores.isPresent() ? UsedColumns.share(cores.getAsDouble()) : null;
  }
}
