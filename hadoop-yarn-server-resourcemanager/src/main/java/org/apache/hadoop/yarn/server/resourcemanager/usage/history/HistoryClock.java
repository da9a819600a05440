/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;

/**
 * The time that history is labelled with. It is the wall clock's, unless that steps: a step is
 * believed only when it has lasted, and no instant is ever given out twice, since history keeps one
 * source for each. While it is ahead of the wall clock, it runs at half speed. Not thread-safe.
 */
final class HistoryClock {
  static final long STEP_BELIEVED_AFTER_MS = TimeUnit.MINUTES.toMillis(10);
  /** A smaller step is followed at once. */
  private static final long TOLERANCE_MS = 5000;
  private static final long DAY_MS = TimeUnit.DAYS.toMillis(1);

  private final LongSupplier monotonic;
  private final LongSupplier wall;
  private long lastReading;
  /** The wall clock less the monotonic one: as we believe it, and as it has lately been. */
  private long offset;
  private long latestOffset;
  private long latestOffsetSince;
  private long stepped;
  private long now;
  /** The time since the last cut is {@code earlier}, and all from {@code from} to now. */
  private Spans earlier = Spans.NONE;
  private long from;
  /** What has rows already, ours or other terms'. */
  private Spans recorded = Spans.NONE;
  private boolean knowsStore;

  HistoryClock(LongSupplier monotonic, LongSupplier wall) {
    this.monotonic = monotonic;
    this.wall = wall;
    do {
      lastReading = monotonic.getAsLong();
      now = wall.getAsLong();
    } while (monotonic.getAsLong() - lastReading > 1);
    from = now;
    offset = now - lastReading;
    latestOffset = offset;
  }

  long now() {
    long reading = monotonic.getAsLong();
    long elapsed = reading - lastReading;
    lastReading = reading;
    long target = reading + believedOffset(reading);
    if (target > now + elapsed + TOLERANCE_MS || (target < now - TOLERANCE_MS && isFree(target))) {
      now += elapsed;
      jumpTo(target);
    } else {
      now = target >= now ? target : now + elapsed / 2;
    }
    skipRecorded();
    return now;
  }

  /** How far the steps that we believed have set the wall clock back; 0 if they have not. */
  long setBackMs() {
    return Math.max(0, -stepped);
  }

  /** How far the wall clock was ahead at the last reading; negative if it was behind. */
  long wallClockLead() {
    return lastReading + latestOffset - now;
  }

  /** The time since the last cut. It is a millisecond at least, since rows need a time. */
  Spans sinceCut() {
    now();
    Spans time = earlier.plus(Spans.of(from, now)).minus(recorded);
    return time.isEmpty() ? Spans.of(now, now + 1) : time;
  }

  /** As {@link #sinceCut}, and starts anew. */
  Spans cut() {
    Spans time = sinceCut();
    recorded = recorded.plus(time);
    earlier = Spans.NONE;
    from = now;
    skipRecorded();
    return time;
  }

  /**
   * Takes note of what earlier terms recorded. Time that they share with us, and that ends before
   * now, is a deposed ResourceManager's, whose rows ours replace.
   */
  void avoid(Spans time) {
    long present = now();
    Spans open = earlier.plus(Spans.of(from, present));
    for (Range<Long> span : time.list()) {
      Spans theirs = Spans.of(span.lowerEndpoint(), span.upperEndpoint());
      recorded = recorded.plus(theirs.to() > present ? theirs : theirs.minus(open));
    }
    skipRecorded();
  }

  /** As {@link #avoid}, for all that the store has. Only then is it safe to go back. */
  void avoidStored(Spans time) {
    avoid(time);
    knowsStore = true;
  }

  Spans recorded() {
    return recorded;
  }

  /**
   * The instant at which files' ages are taken. A gap adds to them only when a day has been
   * recorded after it, since it may be the work of a wrong clock.
   */
  long ageAt() {
    long needed = DAY_MS;
    long instant = 0;
    for (Range<Long> span : ImmutableList.copyOf(recorded.before(now).list()).reverse()) {
      long taken = Math.min(needed, span.upperEndpoint() - span.lowerEndpoint());
      needed -= taken;
      instant = span.upperEndpoint() - taken + DAY_MS - needed;
      if (needed == 0) {
        break;
      }
    }
    return instant;
  }

  private long believedOffset(long reading) {
    long seen = wall.getAsLong() - reading;
    if (Math.abs(seen - latestOffset) > TOLERANCE_MS) {
      latestOffsetSince = reading;
    }
    latestOffset = seen;
    if (Math.abs(seen - offset) <= TOLERANCE_MS
        || reading - latestOffsetSince >= STEP_BELIEVED_AFTER_MS) {
      stepped += Math.abs(seen - offset) > TOLERANCE_MS ? seen - offset : 0;
      offset = seen;
    }
    return offset;
  }

  private boolean isFree(long instant) {
    return knowsStore && recorded.plus(earlier).plus(Spans.of(from, now)).rangeAt(instant) == null;
  }

  private void skipRecorded() {
    Range<Long> taken = recorded.rangeAt(now);
    if (taken != null) {
      jumpTo(taken.upperEndpoint());
    }
  }

  private void jumpTo(long instant) {
    earlier = earlier.plus(Spans.of(from, now));
    from = instant;
    now = instant;
  }
}
