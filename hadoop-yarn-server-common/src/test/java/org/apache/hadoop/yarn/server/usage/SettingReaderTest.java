/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.time.Duration;
import java.util.List;

import org.junit.Test;

/** Values as people type them. */
public class SettingReaderTest {
  private static SettingReader reading(String value) {
    return new SettingReader("", key -> value);
  }

  private static Duration duration(String value) {
    return reading(value).duration("span", Duration.ofHours(1), "1s", "1d");
  }

  @Test
  public void durationsMayBeSpelledInManyWays() {
    for (String value : List.of("5m", "5M", " 5 min\n", "5 Minutes", "300s", "300000ms")) {
      assertEquals(value, Duration.ofMinutes(5), duration(value));
    }
    assertEquals(Duration.ofHours(1), duration(" "));
  }

  @Test
  public void ambiguousOrOutOfRangeDurationsAreRefusedByName() {
    for (String value : List.of("5", "-5m", "1.5m", "5 months", "2d", "999ms", "9999999999999d")) {
      String message = assertThrows(IllegalArgumentException.class, () -> duration(value))
          .getMessage();
      assertTrue(message, message.startsWith("span is \"" + value + "\", but must be"));
    }
  }

  @Test
  public void capitalMIsRefusedWhereMonthsCouldBeMeant() {
    String message = assertThrows(IllegalArgumentException.class,
        () -> reading("6M").duration("keep", null, "1s", "365d")).getMessage();
    assertTrue(message, message.startsWith("keep is \"6M\", but M may mean minutes or months"));
  }

  @Test
  public void flagsAndNumbers() {
    assertTrue(reading(" TRUE ").flag("on"));
    assertFalse(reading(null).flag("on"));
    assertEquals("on is \"1\", but must be true or false",
        assertThrows(IllegalArgumentException.class, () -> reading("1").flag("on")).getMessage());
    assertEquals(7, reading("7 ").number("size", 1, 1, 9));
    assertEquals("size is \"10\", but must be a whole number from 1 to 9", assertThrows(
        IllegalArgumentException.class, () -> reading("10").number("size", 1, 1, 9)).getMessage());
  }
}
