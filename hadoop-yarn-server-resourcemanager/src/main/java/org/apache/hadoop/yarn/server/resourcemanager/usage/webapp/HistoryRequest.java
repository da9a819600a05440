/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query.Dimension;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.QueuePaths;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** Turns a request's parameters into a query that its viewer may ask. */
final class HistoryRequest {
  /** How the answer is written. */
  enum Format { JSON, CSV }

  private static final int MAX_DEPTH = 100;

  private final UsageState state;
  private final Parameters parameters;
  private final Viewer viewer;
  private final Times times;

  HistoryRequest(UsageState state, Parameters parameters, Viewer viewer) {
    this.state = state;
    this.parameters = parameters;
    this.viewer = viewer;
    times = new Times(state.settings().history().zone(), state.history().now());
  }

  Format format() {
    return parameters.read(reader -> reader.choice("format", Format.class, Format.JSON));
  }

  /** Demand, guarantee and peak belong to a queue, and to no user. */
  boolean isAboutUsers(Query query) {
    return query.groupBy().contains(Dimension.USER) || parameters.text("user") != null;
  }

  Query query() {
    Query query = forRange(groupBy());
    Duration finest = state.settings().history().fineStep();
    query.setSteps(parameters.read(reader -> reader.read("step", null, "month, whole days, or a"
        + " multiple of " + SettingReader.format(finest), text -> times.step(text, finest))));
    query.setDepth(
        parameters.read(reader -> reader.number("depth", Integer.MAX_VALUE, 0, MAX_DEPTH)));
    String subtree = parameters.queue("queue", state.queues());
    query.setSubtree(subtree);
    Predicate<String> user = parameters.equalTo("user");
    Predicate<RowKey> visible = viewer.rowFilter(isAboutUsers(query));
    query.setFilter(key -> user.test(key.user()) && visible.test(key));
    refuseIfLarge(query, subtree);
    return query;
  }

  private Query forRange(Set<Dimension> groupBy) {
    Range<Long> first = time("from");
    Range<Long> last = time("to");
    long now = state.history().now();
    long to = last == null ? now + 1 : last.lowerEndpoint();
    if (last != null && last.equals(first)) {
      to = last.upperEndpoint();
    }
    long from =
        first == null ? Math.min(to, now) - TimeUnit.DAYS.toMillis(1) : first.lowerEndpoint();
    if (from >= to || from > now) {
      throw Refusal.badRequest("from is " + Instant.ofEpochMilli(from) + ", but must be before "
          + (from > now ? "now" : "to, which is " + Instant.ofEpochMilli(to)));
    }
    return new Query(from, Math.min(to, now + 1), groupBy);
  }

  private Range<Long> time(String name) {
    return parameters.read(reader -> reader.read(name, null, Times.ALLOWED, times::parse));
  }

  private Set<Dimension> groupBy() {
    String text = parameters.text("groupBy");
    Set<Dimension> dimensions = EnumSet.noneOf(Dimension.class);
    if (text == null) {
      dimensions.add(Dimension.QUEUE);
    } else if (!text.equalsIgnoreCase("none")) {
      for (String name : Splitter.onPattern("[,; ]").omitEmptyStrings().split(text)) {
        dimensions.add(parameters.read(
            unused -> new SettingReader("", key -> name).choice("groupBy", Dimension.class, null)));
      }
    }
    return dimensions;
  }

  /** By today's queues. A query that turns out larger is stopped when it passes the limit. */
  private void refuseIfLarge(Query query, String subtree) {
    long steps = query.countSteps();
    if (steps > Query.MAX_STEPS) {
      throw Refusal.badRequest("step is " + parameters.text("step") + ", but must give at most "
          + Query.MAX_STEPS + " steps between from and to");
    }
    if (query.groupBy().contains(Dimension.QUEUE) && parameters.text("depth") == null
        && !isAboutUsers(query) && !query.isAboutLossAlone()) {
      long queues = state.queues().leaves().stream()
          .filter(leaf -> QueuePaths.isWithin(leaf.path(), subtree)).count();
      if (steps * queues > Query.MAX_ROWS) {
        throw Refusal.badRequest("step gives " + steps + " steps for each of " + queues
            + " queues, but an answer may have at most " + Query.MAX_ROWS + " rows");
      }
    }
  }
}
