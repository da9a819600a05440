/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.BeanTree;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.QueuePaths;

/** The subtrees of queues that a parameter names, by full path or as a job would name them. */
final class QueueFilter implements Predicate<String> {
  private static final String ROOT = "root";
  private static final String ALL = "";
  /** The beneficiary that stands for all those past the limit. */
  private static final String OTHER = "other";
  private static final int MEANINGS_SHOWN = 5;

  private final String name;
  /** Today's queues, and those deleted lately. Listed only if the parameter is given. */
  private final Set<String> known = new TreeSet<>();
  /** What was typed, by the path that it means. */
  private final Map<String, String> tops = new LinkedHashMap<>();

  QueueFilter(Parameters parameters, String name, RMContext context) {
    this.name = name;
    if (parameters.has(name)) {
      // A queue has its bean from the first moment, which the directory of leaves does not.
      known.addAll(BeanTree.of(context.getScheduler().getRootQueueMetrics()).paths());
      if (name.equals("beneficiary")) {
        known.add(OTHER);
      }
      List<String> whole = parameters.texts(name);
      // Fair allows a comma in a name.
      for (String typed : known.containsAll(whole) ? whole : parameters.items(name)) {
        tops.put(resolve(typed), typed);
      }
    }
  }

  /** Null stands for no queue, which only an absent parameter accepts. */
  @Override
  public boolean test(String path) {
    return tops.isEmpty()
        || (path != null && tops.keySet().stream().anyMatch(top -> QueuePaths.isWithin(path, top)));
  }

  /** The smallest subtree that has all that is asked for; "" for all queues. */
  String commonAncestor() {
    String ancestor = tops.isEmpty() ? ALL : tops.keySet().iterator().next();
    for (String top : tops.keySet()) {
      while (!QueuePaths.isWithin(top, ancestor)) {
        ancestor = StringUtils.defaultString(QueuePaths.parent(ancestor));
      }
    }
    return ancestor;
  }

  /** The asked paths that are not in today's tree: deleted queues, or mistakes. */
  List<String> notInScheduler() {
    return tops.keySet().stream().filter(top -> !top.equals(ALL) && !known.contains(top))
        .collect(Collectors.toList());
  }

  /** Refuses a queue that is neither in today's tree nor on record with these items. */
  void requireKnown(Stream<String> onRecord) {
    List<String> missing = notInScheduler();
    if (!missing.isEmpty()) {
      onRecord.distinct().forEach(path -> missing.removeIf(top -> QueuePaths.isWithin(path, top)));
    }
    if (!missing.isEmpty()) {
      throw noSuchQueue(missing.get(0));
    }
  }

  /** Takes one of {@link #notInScheduler()}. */
  Refusal noSuchQueue(String path) {
    String leaf = path.substring(path.lastIndexOf('.') + 1);
    List<String> alike = matching(other -> endsInAnyCase(other, leaf));
    return Refusal.badRequest(name + " is \"" + tops.get(path) + "\", but there is no such queue"
        + (alike.isEmpty() ? "" : "; there is " + some(alike, " and ")));
  }

  private String resolve(String typed) {
    String text = typed.replaceFirst("\\.\\*?$", "");
    if (text.equalsIgnoreCase(ROOT) || text.equals("*")) {
      // Not "root", since Fifo's one queue has no root above it.
      return ALL;
    } else if (text.startsWith(ROOT + ".")) {
      // To the letter, for it may be a deleted queue that differs from a live one only in case.
      return text;
    }
    boolean isFull = text.regionMatches(true, 0, ROOT + ".", 0, ROOT.length() + 1);
    String path = ROOT + (isFull ? text.substring(ROOT.length()) : "." + text);
    if (text.contains(".") && known.contains(path)) {
      return path;
    }
    List<String> meanings = matching(other -> ("." + other).endsWith("." + text));
    if (meanings.isEmpty()) {
      meanings = matching(other -> endsInAnyCase(other, text));
    }
    if (meanings.size() > 1) {
      throw Refusal.badRequest(name + " is \"" + typed + "\", which may mean "
          + some(meanings, " or ") + "; give the full path");
    }
    return meanings.isEmpty() ? path : meanings.get(0);
  }

  private List<String> matching(Predicate<String> wanted) {
    return known.stream().filter(wanted).collect(Collectors.toList());
  }

  private static boolean endsInAnyCase(String path, String names) {
    return ("." + path).toLowerCase(Locale.ROOT).endsWith("." + names.toLowerCase(Locale.ROOT));
  }

  private static String some(Collection<String> paths, String joint) {
    return paths.stream().limit(MEANINGS_SHOWN).collect(Collectors.joining(joint))
        + (paths.size() > MEANINGS_SHOWN ? joint + "others" : "");
  }
}
