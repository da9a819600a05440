/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.Collections;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * What a cluster without a cluster-id is known by. No one mark lasts: ResourceManagers move, disks
 * are replaced, and not every cluster has a state store. Immutable.
 */
public final class ClusterMarks {
  private static final String ADDRESS = "address";
  private static final String SPOOL = "spool";
  /** When a ResourceManager became active, as the ids of its applications have it. */
  private static final String START = "start";
  private static final String NODE = "node";
  private static final int STARTS_KEPT = 1000;

  /** Each is a kind, a space and a value. */
  private final NavigableSet<String> marks;

  private ClusterMarks(Stream<String> marks) {
    this.marks = marks.collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * The marks of a running ResourceManager.
   *
   * @param starts the cluster timestamps of its last term and of its applications
   * @param nodeHosts the hosts of its nodes
   */
  public static ClusterMarks of(Configuration conf, LongStream starts, Stream<String> nodeHosts) {
    String thisHost = NetUtils.getLocalHostname();
    Stream<String> keys = HAUtil.isHAEnabled(conf) ? HAUtil.getRMHAIds(conf).stream()
        .map(id -> HAUtil.addSuffix(YarnConfiguration.RM_ADDRESS, id))
        : Stream.of(YarnConfiguration.RM_ADDRESS);
    return new ClusterMarks(Stream.of(
        keys.map(key -> ADDRESS + " " + address(conf, key)),
        starts.filter(start -> start > 0).distinct().mapToObj(start -> START + " " + start),
        // Two clusters on this one host would share such a node, and a move would not keep it.
        nodeHosts.filter(host -> !isAnyHost(host) && !host.equalsIgnoreCase(thisHost))
            .map(host -> NODE + " " + host))
        .flatMap(Function.identity()));
  }

  static ClusterMarks parse(String text) {
    return new ClusterMarks(Splitter.on('\n').omitEmptyStrings().splitToList(text).stream());
  }

  /** That setting's host and port. A host that any machine could have stands for this one. */
  static String address(Configuration conf, String key) {
    String address = conf.getTrimmed(key, YarnConfiguration.DEFAULT_RM_ADDRESS);
    String host = StringUtils.substringBeforeLast(address, ":");
    return (isAnyHost(host) ? NetUtils.getLocalHostname() + address.substring(host.length())
        : address).toLowerCase(Locale.ROOT);
  }

  ClusterMarks withSpool(String id) {
    return new ClusterMarks(Stream.concat(marks.stream(), Stream.of(SPOOL + " " + id)));
  }

  /** Earlier starts stay. Addresses and spools do not, since another cluster may inherit them. */
  ClusterMarks after(ClusterMarks before) {
    // Before a move, nodes may be stopped one by one.
    Set<String> nodes =
        before.of(NODE).containsAll(of(NODE)) ? before.of(NODE) : Collections.emptySet();
    return new ClusterMarks(Stream.of(marks.stream(), nodes.stream(),
        before.of(START).descendingSet().stream().limit(STARTS_KEPT)).flatMap(Function.identity()));
  }

  /**
   * Whether they share a spool, a state store or an HA pair's addresses. One address alone counts
   * only where no nodes can say more: clusters in separate networks may both have it.
   */
  boolean isSameCluster(ClusterMarks other) {
    return shares(SPOOL, other) || shares(START, other)
        || (hasAddressOf(other) && (of(ADDRESS).size() > 1 || !other.hasNodes()));
  }

  boolean hasAddressOf(ClusterMarks other) {
    return shares(ADDRESS, other);
  }

  boolean hasNodes() {
    return !of(NODE).isEmpty();
  }

  /** The share of its nodes that the other has too. */
  double shareOfNodesIn(ClusterMarks other) {
    return (double) of(NODE).stream().filter(other.marks::contains).count()
        / Math.max(1, of(NODE).size());
  }

  @Override
  public String toString() {
    return marks.stream().map(mark -> mark + "\n").collect(Collectors.joining());
  }

  private boolean shares(String kind, ClusterMarks other) {
    return !Collections.disjoint(of(kind), other.of(kind));
  }

  private NavigableSet<String> of(String kind) {
    return marks.subSet(kind + " ", true, kind + "!", false);
  }

  private static boolean isAnyHost(String host) {
    return host.matches("(?i)0\\.0\\.0\\.0|127\\.[.\\d]+|localhost.*|\\[?::1?]?");
  }
}
