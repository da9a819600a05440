/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.usage.Leaf;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query.Dimension;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;
import org.apache.hadoop.yarn.server.usage.SettingReader;

/** Turns a request's parameters into a query that its viewer may ask, and asks it. */
final class HistoryRequest {
  /** How the answer is written. */
  enum Format { JSON, CSV }

  private static final int MAX_DEPTH = 100;

  private final UsageState state;
  private final Parameters parameters;
  private final Viewer viewer;
  private final Times times;
  private final QueueFilter queues;
  private final PartitionFilter partitions;
  private final boolean allowsPartial;

  HistoryRequest(RMContext context, UsageState state, Parameters parameters, Viewer viewer) {
    if (parameters.has("application")) {
      throw Refusal.badRequest("application cannot be asked here, since history is not kept by"
          + " application; /applications has those that the ResourceManager still knows");
    }
    parameters.allowOnly("from", "to", "step", "groupBy", "queue", "user", "partition", "depth",
        "format", "partial");
    this.state = state;
    this.parameters = parameters;
    this.viewer = viewer;
    times = new Times(state.settings().history().zone(), state.history().now());
    queues = new QueueFilter(parameters, "queue", context);
    partitions = new PartitionFilter(parameters, context);
    allowsPartial = parameters.flag("partial");
  }

  /** The caller closes it. */
  ReportWriter answer(Client client) {
    Format format = parameters.read(reader -> reader.choice("format", Format.class, Format.JSON));
    Query query = query();
    boolean isAboutUsers = isAboutUsers(query);
    ZoneId zone = state.settings().history().zone();
    boolean restricted = !viewer.isAdministrator();
    try {
      refuseUnknownNames(client);
      Predicate<String> user = parameters.users();
      Predicate<RowKey> visible = viewer.rowFilter(isAboutUsers,
          name -> state.history().queuesUsedBy(name, allowsPartial, client::hasGone));
      query.setFilter(key -> queues.test(key.queue()) && partitions.test(key.partition())
          && user.test(key.user()) && visible.test(key));
      return state.history().answer(query, report -> {
        ReportColumns columns = new ReportColumns(query, report, isAboutUsers);
        return format == Format.CSV ? new CsvReport(new Download(client), report, columns, zone)
            : new JsonReport(new Download(client), report, columns, zone, restricted);
      }, client::hasGone);
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest(e.getMessage());
    }
  }

  /** A name that the scheduler lacks is a mistake, unless history has had it. */
  private void refuseUnknownNames(Client client) {
    for (String path : queues.notInScheduler()) {
      if (neverHad(path, key -> true, client)) {
        throw queues.noSuchQueue(path);
      }
    }
    for (String partition : partitions.notInScheduler()) {
      if (neverHad("", key -> key.partition().equals(partition), client)) {
        throw partitions.noSuchPartition(partition);
      }
    }
  }

  private boolean neverHad(String subtree, Predicate<RowKey> rows, Client client) {
    Query query = Query.since(0, state.history().now());
    query.setSubtree(subtree);
    query.setFilter(rows);
    return state.history().isKnownToLack(query, client::hasGone);
  }

  /** Demand, guarantee and peak belong to a queue, and to no user. */
  private boolean isAboutUsers(Query query) {
    return query.groupBy().contains(Dimension.USER) || parameters.has("user");
  }

  private Query query() {
    Query query = forRange(groupBy());
    Duration finest = state.settings().history().fineStep();
    query.setSteps(parameters.read(reader -> reader.read("step", null, "month, whole days, or a"
        + " multiple of " + SettingReader.format(finest), text -> times.step(text, finest))));
    query.setDepth(
        parameters.read(reader -> reader.number("depth", Integer.MAX_VALUE, 0, MAX_DEPTH)));
    query.setSubtree(queues.commonAncestor());
    query.setAllowsPartial(allowsPartial);
    refuseIfLarge(query);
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
    Query query = new Query(from, Math.min(to, now + 1), groupBy);
    query.setReachesNow(to >= now);
    return query;
  }

  private Range<Long> time(String name) {
    return parameters.read(reader -> reader.read(name, null, Times.ALLOWED, times::parse));
  }

  private Set<Dimension> groupBy() {
    List<String> names = Splitter.onPattern("[,; ]").omitEmptyStrings()
        .splitToList(String.join(",", parameters.texts("groupBy")));
    Set<Dimension> dimensions = EnumSet.noneOf(Dimension.class);
    if (names.isEmpty()) {
      dimensions.add(Dimension.QUEUE);
    } else if (!names.stream().allMatch("none"::equalsIgnoreCase)) {
      for (String name : names) {
        String singular = name.replaceFirst("(?i)^(queue|user|partition|cause)s$", "$1");
        dimensions.add(Parameters.readItem(singular,
            reader -> reader.choice("groupBy", Dimension.class, null)));
      }
    }
    return dimensions;
  }

  /** By today's queues. A query that turns out larger is stopped when it passes the limit. */
  private void refuseIfLarge(Query query) {
    long steps = query.countSteps();
    if (steps > Query.MAX_STEPS) {
      throw Refusal.badRequest("step is " + parameters.text("step") + ", but must give at most "
          + Query.MAX_STEPS + " steps between from and to");
    }
    if (query.groupBy().contains(Dimension.QUEUE) && parameters.text("depth") == null
        && !isAboutUsers(query) && !query.isAboutLossAlone()) {
      long leaves = state.queues().leaves().stream().map(Leaf::path).filter(queues).count();
      if (steps * leaves > Query.MAX_ROWS) {
        throw Refusal.badRequest("step gives " + steps + " steps for each of " + leaves
            + " queues, but an answer may have at most " + Query.MAX_ROWS + " rows");
      }
    }
  }
}
