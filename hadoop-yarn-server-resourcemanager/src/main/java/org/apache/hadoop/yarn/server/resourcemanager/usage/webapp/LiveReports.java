/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.usage.PreemptionLog;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.CustomResources;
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
  private final Listing listing;

  LiveReports(RMContext context, Listing listing) {
    this.context = context;
    this.listing = listing;
  }

  ObjectNode waiting() {
    listing.takes("queue", "user", "application", "partition");
    List<Waiter> waiters = listing.state().ledger().waiters();
    BiPredicate<String, AttemptInfo> wanted = listing.wanted(waiters.stream().map(Waiter::queue));
    PartitionFilter partition =
        listing.partitions(waiters.stream().flatMap(LiveReports::partitionsOf));
    return listing.list("applications", waiters.stream()
        .filter(waiter -> wanted.test(waiter.queue(), waiter.info())
            && (!partition.isGiven() || partitionsOf(waiter).anyMatch(partition))), this::describe);
  }

  ObjectNode preemptions() {
    listing.takes("queue", "user", "application", "partition", "cause", "beneficiary");
    List<PreemptionLog.Entry> entries = listing.state().preemptions().newestFirst();
    Supplier<Stream<Loss>> losses = () -> entries.stream().map(PreemptionLog.Entry::loss);
    BiPredicate<String, AttemptInfo> wanted = listing.wanted(losses.get().map(Loss::queue));
    Predicate<String> partition = listing.partitions(losses.get().map(Loss::partition));
    Predicate<String> beneficiary = listing.queues("beneficiary",
        losses.get().map(loss -> loss.reason().beneficiary()).filter(Objects::nonNull));
    Predicate<Cause> cause =
        listing.parameters().anyOf("cause", reader -> reader.choice("cause", Cause.class, null));
    return listing.list("preemptions", entries.stream().filter(entry -> {
      Loss loss = entry.loss();
      return beneficiary.test(loss.reason().beneficiary()) && cause.test(loss.reason().cause())
          && partition.test(loss.partition()) && wanted.test(loss.queue(), loss.owner());
    }), LiveReports::describe);
  }

  private static Stream<String> partitionsOf(Waiter waiter) {
    return waiter.oldestAsks(Integer.MAX_VALUE).stream().map(Ask::partition);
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
