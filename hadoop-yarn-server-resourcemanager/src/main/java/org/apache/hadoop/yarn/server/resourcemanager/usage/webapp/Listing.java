/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;

/** What the live lists have in common: their filters and their limit. For one request. */
final class Listing {
  private final RMContext context;
  private final UsageState state;
  private final Parameters parameters;
  private final Viewer viewer;

  Listing(RMContext context, Parameters parameters, Viewer viewer) {
    this.context = context;
    state = Refusal.requireState(context);
    this.parameters = parameters;
    this.viewer = viewer;
  }

  /** Refuses any parameter but these filters and those of every list. */
  void takes(String... filters) {
    parameters.allowOnly(ArrayUtils.addAll(filters, "limit", "format"));
    parameters.read(reader -> reader.read("format", null, "json",
        text -> text.equalsIgnoreCase("json") ? text : null));
  }

  UsageState state() {
    return state;
  }

  Parameters parameters() {
    return parameters;
  }

  /**
   * Takes a queue and an attempt in it: whether it is asked for, and may be seen.
   *
   * @param queuesOnRecord those of the list's items, which may have been deleted since
   */
  BiPredicate<String, AttemptInfo> wanted(Stream<String> queuesOnRecord) {
    Predicate<String> subtree = queues("queue", queuesOnRecord);
    Predicate<String> user = parameters.users();
    Predicate<ApplicationId> application =
        id("application", "application_1700000000000_0001", ApplicationId::fromString);
    return (queue, attempt) -> subtree.test(queue) && user.test(attempt.user())
        && application.test(attempt.id().getApplicationId()) && viewer.maySee(attempt);
  }

  QueueFilter queues(String name, Stream<String> onRecord) {
    QueueFilter filter = new QueueFilter(parameters, name, context);
    filter.requireKnown(onRecord);
    return filter;
  }

  PartitionFilter partitions(Stream<String> onRecord) {
    PartitionFilter filter = new PartitionFilter(parameters, context);
    filter.requireKnown(onRecord);
    return filter;
  }

  /** Accepts all if the parameter is absent. */
  <T> Predicate<T> id(String name, String example, Function<String, T> parser) {
    return parameters.anyOf(name, reader -> reader.read(name, null, "like " + example,
        text -> parser.apply(text.toLowerCase(Locale.ROOT))));
  }

  <T> ObjectNode list(String name, Stream<T> items, BiConsumer<T, ObjectNode> describe) {
    int limit = parameters.limit();
    List<T> found = items.limit(limit + 1L).collect(Collectors.toList());
    ObjectNode answer = JsonNodeFactory.instance.objectNode();
    ArrayNode rows = answer.putArray(name);
    found.stream().limit(limit).forEach(item -> describe.accept(item, rows.addObject()));
    return answer.put("more", found.size() > limit);
  }
}
