/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.thirdparty.com.google.common.collect.RangeSet;
import org.apache.hadoop.thirdparty.com.google.common.collect.TreeRangeSet;

/** A set of instants, as half-open ranges of milliseconds since the epoch. Immutable. */
public final class Spans {
  static final Spans NONE = new Spans(ImmutableRangeSet.of());
  static final Spans ALL = of(0, Long.MAX_VALUE);

  private final ImmutableRangeSet<Long> ranges;

  private Spans(ImmutableRangeSet<Long> ranges) {
    this.ranges = ranges;
  }

  static Spans of(long from, long to) {
    return from < to ? new Spans(ImmutableRangeSet.of(Range.closedOpen(from, to))) : NONE;
  }

  /** Reads what {@link #toString} wrote, such as "10-20,30-40". */
  static Spans parse(String text) {
    Spans spans = NONE;
    for (String span : Splitter.on(',').omitEmptyStrings().split(text)) {
      List<String> ends = Splitter.on('-').splitToList(span);
      spans = spans.plus(of(Long.parseLong(ends.get(0)), Long.parseLong(ends.get(1))));
    }
    return spans;
  }

  static Spans union(Stream<Spans> parts) {
    RangeSet<Long> all = TreeRangeSet.create();
    parts.forEach(part -> all.addAll(part.ranges));
    return new Spans(ImmutableRangeSet.copyOf(all));
  }

  Spans plus(Spans other) {
    return new Spans(ranges.union(other.ranges));
  }

  Spans minus(Spans other) {
    return new Spans(ranges.difference(other.ranges));
  }

  Spans within(Spans other) {
    return new Spans(ranges.intersection(other.ranges));
  }

  Spans before(long instant) {
    return within(of(0, instant));
  }

  boolean overlaps(Spans other) {
    for (Range<Long> span : ranges.asRanges()) {
      if (other.ranges.intersects(span)) {
        return true;
      }
    }
    return false;
  }

  boolean encloses(Spans other) {
    return ranges.enclosesAll(other.ranges);
  }

  /** Null if it does not have that instant. */
  Range<Long> rangeAt(long instant) {
    return ranges.rangeContaining(instant);
  }

  /** From its first instant to its last. */
  Spans hull() {
    return of(from(), to());
  }

  boolean isEmpty() {
    return ranges.isEmpty();
  }

  long from() {
    return ranges.span().lowerEndpoint();
  }

  long to() {
    return ranges.span().upperEndpoint();
  }

  long length() {
    return list().stream().mapToLong(range -> range.upperEndpoint() - range.lowerEndpoint()).sum();
  }

  public List<Range<Long>> list() {
    return ranges.asRanges().asList();
  }

  @Override
  public String toString() {
    return list().stream().map(range -> range.lowerEndpoint() + "-" + range.upperEndpoint())
        .collect(Collectors.joining(","));
  }
}
