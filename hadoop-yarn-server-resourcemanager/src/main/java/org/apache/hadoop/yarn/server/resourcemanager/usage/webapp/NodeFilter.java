/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.thirdparty.com.google.common.net.InetAddresses;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;

/** The nodes that a request names: by host, with or without its domain, or by host and port. */
final class NodeFilter implements Predicate<NodeId> {
  private static final String NAME = "node";

  private final Set<NodeId> wanted = new HashSet<>();

  /** The nodes on record count besides those that the ResourceManager has. */
  NodeFilter(Parameters parameters, RMContext context, Stream<NodeId> onRecord) {
    if (parameters.has(NAME)) {
      Set<NodeId> known = onRecord.collect(Collectors.toCollection(HashSet::new));
      known.addAll(context.getRMNodes().keySet());
      known.addAll(context.getInactiveRMNodes().keySet());
      parameters.items(NAME).forEach(typed -> wanted.addAll(resolve(typed, known)));
    }
  }

  @Override
  public boolean test(NodeId node) {
    return wanted.isEmpty() || wanted.contains(node);
  }

  private static List<NodeId> resolve(String typed, Set<NodeId> known) {
    List<NodeId> nodes = known.stream().filter(node -> isNamed(typed, node.getHost(), node))
        .collect(Collectors.toList());
    if (nodes.isEmpty()) {
      nodes = known.stream().filter(node -> !InetAddresses.isInetAddress(node.getHost())
          && isNamed(typed, StringUtils.substringBefore(node.getHost(), "."), node))
          .collect(Collectors.toList());
    }
    Set<String> hosts =
        nodes.stream().map(NodeId::getHost).collect(Collectors.toCollection(TreeSet::new));
    if (hosts.size() != 1) {
      throw Refusal.badRequest(NAME + " is \"" + typed + "\", " + (hosts.isEmpty()
          ? "but there is no such node" : "which may mean " + String.join(" or ", hosts)));
    }
    return nodes;
  }

  private static boolean isNamed(String typed, String host, NodeId node) {
    return typed.equalsIgnoreCase(host) || typed.equalsIgnoreCase(host + ":" + node.getPort());
  }
}
