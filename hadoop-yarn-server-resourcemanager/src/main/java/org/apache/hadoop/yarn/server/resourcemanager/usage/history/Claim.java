/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** The time that is taken from one source. Immutable. */
final class Claim {
  private final Source source;
  private final Spans time;

  Claim(Source source, Spans time) {
    this.source = source;
    this.time = time;
  }

  /**
   * Gives each instant of {@code wanted} to the best source that offers it.
   *
   * @param offer the part of a source's time that it should serve
   */
  static List<Claim> divide(Collection<? extends Source> sources, Spans wanted,
      Function<Header, Spans> offer) {
    List<? extends Source> ranked =
        Source.select(sources, header -> header.covered().overlaps(wanted));
    ranked.sort(Comparator.comparing(Source::header, Header.PRECEDENCE)
        .thenComparingLong(source -> source.header().covered().from()));
    List<Claim> claims = new ArrayList<>();
    Spans free = wanted;
    for (Source source : ranked) {
      if (source.header().covered().overlaps(free)) {
        Spans time = offer.apply(source.header()).within(free);
        if (!time.isEmpty()) {
          claims.add(new Claim(source, time));
          free = free.minus(time);
        }
      }
    }
    return claims;
  }

  /** Gives each instant of {@code wanted} to the best source that covers it. */
  static List<Claim> divide(Collection<? extends Source> sources, Spans wanted) {
    return divide(sources, wanted, Header::covered);
  }

  static Spans covered(List<Claim> claims) {
    return Spans.union(claims.stream().map(Claim::time));
  }

  static Spans estimated(List<Claim> claims) {
    return Spans.union(
        claims.stream().map(claim -> claim.source.header().estimated().within(claim.time)));
  }

  Source source() {
    return source;
  }

  Spans time() {
    return time;
  }
}
