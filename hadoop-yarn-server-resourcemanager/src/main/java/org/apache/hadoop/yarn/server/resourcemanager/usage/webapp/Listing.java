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
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;

/** What the live lists have in common: their filters and their limit. For one request. */
final class Listing {
  private final UsageState state;
  private final Parameters parameters;
  private final Viewer viewer;

  Listing(UsageState state, Parameters parameters, Viewer viewer) {
    this.state = state;
    this.parameters = parameters;
    this.viewer = viewer;
  }

  UsageState state() {
    return state;
  }

  Parameters parameters() {
    return parameters;
  }

  /** Takes a queue and an attempt in it: whether it is asked for, and may be seen. */
  BiPredicate<String, AttemptInfo> wanted() {
    Predicate<String> subtree = parameters.subtree("queue", state.queues());
    Predicate<String> user = parameters.equalTo("user");
    Predicate<ApplicationId> application =
        id("application", "application_1700000000000_0001", ApplicationId::fromString);
    return (queue, attempt) -> subtree.test(queue) && user.test(attempt.user())
        && application.test(attempt.id().getApplicationId()) && viewer.maySee(attempt);
  }

  /** Accepts all if the parameter is absent. */
  <T> Predicate<T> id(String name, String example, Function<String, T> parser) {
    T wanted = parameters.read(reader -> reader.read(name, null, "like " + example,
        text -> parser.apply(text.toLowerCase(Locale.ROOT))));
    return id -> wanted == null || wanted.equals(id);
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
