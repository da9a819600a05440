/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import static org.junit.Assert.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Random;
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
}
