/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Unavailable;
import org.junit.Test;

/** The share of a fixed capacity that each request gets. */
public class SeatsTest {
  private final List<String> evicted = new ArrayList<>();

  @Test
  public void requestPastTheCapacityIsRefusedUntilASeatIsFree() {
    Seats seats = new Seats("tests", 10, Duration.ofDays(1));
    Seats.Seat first = seats.take(6, () -> evicted.add("first"));
    assertThrows(Unavailable.class, () -> seats.take(5, () -> { }));
    first.close();
    first.close();
    seats.take(10, () -> evicted.add("second"));
    assertThrows(Unavailable.class, () -> seats.take(1, () -> { }));
    assertEquals(List.of(), evicted);
  }

  @Test
  public void oldestThatHasOverstayedIsCutOffOnlyWhenItsRoomIsNeeded() {
    Seats seats = new Seats("tests", 2, Duration.ZERO);
    for (String name : List.of("first", "second", "third")) {
      seats.take(1, () -> evicted.add(name));
    }
    assertEquals(List.of("first"), evicted);
  }
}
