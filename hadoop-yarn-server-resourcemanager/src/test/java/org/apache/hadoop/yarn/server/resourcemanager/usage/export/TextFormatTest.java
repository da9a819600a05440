/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.server.resourcemanager.usage.Page;
import org.junit.Test;

/** Numbers and label values survive the page. */
public class TextFormatTest {
  @Test
  public void anyNumberAndNameReadBack() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      double value = (random.nextLong() >> random.nextInt(64)) / (random.nextBoolean() ? 1 : 1e3);
      String name = "q" + random.ints(random.nextInt(6), 0, 7)
          .mapToObj(pick -> "\\\"\nn{,\u00e9".substring(pick, pick + 1))
          .collect(Collectors.joining());
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      TextFormat out = new TextFormat(bytes);
      out.family("x", "gauge", "help");
      out.sample(TextFormat.labels("user", name), value);
      out.flush();
      assertEquals(name, value,
          new Page(bytes.toString(StandardCharsets.UTF_8)).sum("x", "user=" + name),
          Math.ulp(value) * 2);
    }
  }

  @Test
  public void helpSpecialValuesAndLabelsAreSpeltAsTheFormatHasThem() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    TextFormat out = new TextFormat(bytes);
    out.family("x", "gauge", "a\\b\n\"c\"");
    out.sample(TextFormat.NONE, Double.POSITIVE_INFINITY);
    out.sample(TextFormat.labels("a", "1"), Double.NEGATIVE_INFINITY);
    out.sample(TextFormat.NONE, TextFormat.NONE, TextFormat.labels("a", "2"), Double.NaN);
    out.sample(TextFormat.NONE, TextFormat.labels("a", "3"), TextFormat.labels("b", "4"), 0.9996);
    out.flush();
    assertEquals("""
        # HELP x a\\\\b\\n"c".
        # TYPE x gauge
        x +Inf
        x{a="1"} -Inf
        x{a="2"} NaN
        x{a="3",b="4"} 1
        """, bytes.toString(StandardCharsets.UTF_8));
  }

  @Test
  public void familiesHaveLegalNamesThatCannotMeet() {
    Set<String> names = new HashSet<>();
    for (Family family : PrometheusPage.FAMILIES) {
      assertTrue(family.name(), family.name().matches("[a-z][a-z0-9_]*(?<!_sum|_count|_bucket)"));
      assertTrue(family.name(), names.add(family.name()));
    }
  }
}
