/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.yarn.server.resourcemanager.RMContext;

/** The partitions that a request names. The default one is "", as in every answer. */
final class PartitionFilter implements Predicate<String> {
  private static final String NAME = "partition";
  private static final String DEFAULT = "";

  /** Today's node labels. Listed only if the parameter is given. */
  private final Set<String> labels = new TreeSet<>();
  private final Set<String> wanted = new LinkedHashSet<>();

  PartitionFilter(Parameters parameters, RMContext context) {
    if (parameters.has(NAME)) {
      labels.addAll(context.getNodeLabelManager().getClusterNodeLabelNames());
    }
    for (String text : parameters.texts(NAME)) {
      if (text.isEmpty()) {
        wanted.add(DEFAULT);
      } else {
        Parameters.split(NAME, text).forEach(typed -> wanted.add(resolve(typed)));
      }
    }
  }

  boolean isGiven() {
    return !wanted.isEmpty();
  }

  @Override
  public boolean test(String partition) {
    return wanted.isEmpty() || wanted.contains(partition);
  }

  /** The asked partitions that are no label today: removed ones, or mistakes. */
  List<String> notInScheduler() {
    return wanted.stream().filter(one -> !one.equals(DEFAULT) && !labels.contains(one))
        .collect(Collectors.toList());
  }

  /** Refuses a partition that is neither a label today nor on record with these items. */
  void requireKnown(Stream<String> onRecord) {
    List<String> missing = notInScheduler();
    if (!missing.isEmpty()) {
      onRecord.forEach(missing::remove);
    }
    if (!missing.isEmpty()) {
      throw noSuchPartition(missing.get(0));
    }
  }

  Refusal noSuchPartition(String partition) {
    return Refusal.badRequest(NAME + " is \"" + partition + "\", but there is no such partition;"
        + " there is " + Stream.concat(Stream.of("DEFAULT_PARTITION"), labels.stream())
            .collect(Collectors.joining(", ")));
  }

  private String resolve(String typed) {
    if (labels.contains(typed)) {
      return typed;
    }
    List<String> meanings =
        labels.stream().filter(typed::equalsIgnoreCase).collect(Collectors.toList());
    if (meanings.size() > 1) {
      throw Refusal.badRequest(
          NAME + " is \"" + typed + "\", which may mean " + String.join(" or ", meanings));
    } else if (meanings.size() == 1) {
      return meanings.get(0);
    }
    // Stock's pages call it <DEFAULT_PARTITION>.
    return typed.matches("(?i)<?default([-_ ]partition)?>?") ? DEFAULT : typed;
  }
}
