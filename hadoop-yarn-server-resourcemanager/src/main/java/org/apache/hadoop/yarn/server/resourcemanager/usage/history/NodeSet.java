/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;
import org.apache.hadoop.thirdparty.com.google.common.hash.Hashing;

/** A set of nodes, as 8 bytes for each. Immutable. */
final class NodeSet {
  static final NodeSet NONE = new NodeSet(LongStream.empty());

  private final long[] hashes;

  private NodeSet(LongStream hashes) {
    this.hashes = hashes.sorted().distinct().toArray();
  }

  static NodeSet of(Collection<String> nodes) {
    return new NodeSet(nodes.stream().mapToLong(NodeSet::hash));
  }

  /** Reads what {@link #toString} wrote. */
  static NodeSet parse(String text) {
    return new NodeSet(Splitter.on(',').omitEmptyStrings().splitToList(text).stream()
        .mapToLong(hex -> Long.parseUnsignedLong(hex, 16)));
  }

  boolean contains(String node) {
    return Arrays.binarySearch(hashes, hash(node)) >= 0;
  }

  NodeSet plus(NodeSet other) {
    return new NodeSet(LongStream.concat(LongStream.of(hashes), LongStream.of(other.hashes)));
  }

  int size() {
    return hashes.length;
  }

  @Override
  public String toString() {
    return LongStream.of(hashes).mapToObj(Long::toHexString).collect(Collectors.joining(","));
  }

  private static long hash(String node) {
    return Hashing.farmHashFingerprint64().hashString(node, StandardCharsets.UTF_8).asLong();
  }
}
