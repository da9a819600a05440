/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.usage.PreemptionLog;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.CustomResources;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Ask;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Cause;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Loss;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Waiter;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/** The two lists of what is happening now: who waits, and what was just preempted. */
final class LiveReports {
  private static final int ASKS_SHOWN = 10;

  private final RMContext context;
  private final UsageState state;
  private final Parameters parameters;
  private final Viewer viewer;

  LiveReports(RMContext context, UsageState state, Parameters parameters, Viewer viewer) {
    this.context = context;
    this.state = state;
    this.parameters = parameters;
    this.viewer = viewer;
  }

  ObjectNode waiting() {
    Predicate<String> queue = parameters.subtree("queue", state.queues());
    Predicate<AttemptInfo> wanted = wantedAttempts();
    return list("applications", state.ledger().waiters().stream()
        .filter(waiter -> queue.test(waiter.queue()) && wanted.test(waiter.info())),
        this::describe);
  }

  ObjectNode preemptions() {
    Predicate<String> queue = parameters.subtree("queue", state.queues());
    Predicate<String> beneficiary = parameters.subtree("beneficiary", state.queues());
    Cause cause = parameters.read(reader -> reader.choice("cause", Cause.class, null));
    Predicate<AttemptInfo> wanted = wantedAttempts();
    return list("preemptions", state.preemptions().newestFirst().stream().filter(entry -> {
      Loss loss = entry.loss();
      return queue.test(loss.queue()) && beneficiary.test(loss.reason().beneficiary())
          && (cause == null || cause == loss.reason().cause()) && wanted.test(loss.owner());
    }), LiveReports::describe);
  }

  private Predicate<AttemptInfo> wantedAttempts() {
    Predicate<String> user = parameters.equalTo("user");
    ApplicationId application = application();
    return attempt -> user.test(attempt.user())
        && (application == null || application.equals(attempt.id().getApplicationId()))
        && viewer.maySee(attempt);
  }

  private ApplicationId application() {
    String text = parameters.text("application");
    try {
      return text == null ? null : ApplicationId.fromString(text.toLowerCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest(
          "application is \"" + text + "\", but must be like application_1700000000000_0001");
    }
  }

  private <T> ObjectNode list(String name, Stream<T> items, BiConsumer<T, ObjectNode> describe) {
    int limit = parameters.limit();
    List<T> found = items.limit(limit + 1L).collect(Collectors.toList());
    ObjectNode answer = JsonNodeFactory.instance.objectNode();
    ArrayNode rows = answer.putArray(name);
    found.stream().limit(limit).forEach(item -> describe.accept(item, rows.addObject()));
    return answer.put("more", found.size() > limit);
  }

  private void describe(Waiter waiter, ObjectNode row) {
    RMApp app = context.getRMApps().get(waiter.info().id().getApplicationId());
    RMAppAttempt attempt = app == null ? null : app.getRMAppAttempt(waiter.info().id());
    row.put("application", waiter.info().id().getApplicationId().toString())
        .put("name", app == null ? null : app.getName())
        .put("queue", waiter.queue())
        .put("user", waiter.info().user())
        .put("waitingSince", System.currentTimeMillis() - waiter.ageMs())
        .put("waitingMs", waiter.ageMs())
        .put("containers", waiter.containers())
        .put("diagnostics", attempt == null ? "" : attempt.getDiagnostics());
    ArrayNode requests = row.putArray("requests");
    for (Ask ask : waiter.oldestAsks(ASKS_SHOWN)) {
      ObjectNode request = requests.addObject()
          .put("priority", ask.key().priority())
          .put("partition", ask.partition())
          .put("containers", ask.containers())
          .put("waitingMs", ask.ageMs())
          .put("memoryMB", ask.amount(Work.MEMORY))
          .put("vcores", ask.amount(Work.VCORES));
      putCustom(request.putObject("resources"), ask::amount);
    }
  }

  private static void describe(PreemptionLog.Entry entry, ObjectNode row) {
    Loss loss = entry.loss();
    Work work = loss.work();
    row.put("time", entry.time())
        .put("container", entry.container().toString())
        .put("application", loss.owner().id().getApplicationId().toString())
        .put("queue", loss.queue())
        .put("user", loss.owner().user())
        .put("node", entry.node().toString())
        .put("partition", loss.partition())
        .put("master", loss.wasMaster())
        .put("cause", loss.reason().cause().label())
        .put("beneficiary", loss.reason().beneficiary())
        .put("attribution", loss.reason().attribution())
        .put("memoryMB", work.amount(Work.MEMORY))
        .put("vcores", work.amount(Work.VCORES))
        .put("memoryMBSeconds", work.seconds(Work.MEMORY).longValue())
        .put("vcoreSeconds", work.seconds(Work.VCORES).longValue());
    putCustom(row.putObject("resourceSeconds"), resource -> work.seconds(resource).longValue());
  }

  private static void putCustom(ObjectNode target, IntToLongFunction value) {
    int resource = Work.FIRST_CUSTOM;
    for (String name : CustomResources.names()) {
      target.put(name, value.applyAsLong(resource++));
    }
  }
}
