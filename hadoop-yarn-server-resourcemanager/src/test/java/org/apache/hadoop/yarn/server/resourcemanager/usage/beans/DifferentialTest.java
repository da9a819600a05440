/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.thirdparty.com.google.common.collect.MapDifference;
import org.apache.hadoop.thirdparty.com.google.common.collect.Maps;
import org.apache.hadoop.thirdparty.com.google.common.collect.Sets;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.junit.After;
import org.junit.Test;

/** The same calls go to stock's classes, in a class loader of their own, and to ours. */
public class DifferentialTest {
  private static final int SEEDS = Integer.getInteger("seeds", 30);

  /** Takes the ResourceManager's classes from the stock jar, and all others from its parent. */
  private static URLClassLoader stockLoader() throws IOException {
    String version = System.getProperty("hadoop.release");
    Path jar = Path.of(System.getProperty("root.dir"), "target", "work-" + version, "upstream",
        "hadoop-yarn-server-resourcemanager-" + version + ".jar");
    URL tests = RandomCalls.class.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {jar.toUri().toURL(), tests}) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("org.apache.hadoop.yarn.server.resourcemanager.")) {
          return DifferentialTest.class.getClassLoader().loadClass(name);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded == null ? findClass(name) : loaded;
      }
    };
  }

  @After
  public void forgetCustomResources() {
    ResourceUtils.resetResourceTypes(new YarnConfiguration());
  }

  @Test
  @SuppressWarnings("unchecked") // across class loaders, only the JDK's types are shared
  public void everyPublicMethodStaysAndEveryAttributeOfEveryBeanAgrees() throws Exception {
    try (URLClassLoader loader = stockLoader()) {
      assertThrows(NoSuchMethodException.class,
          () -> loader.loadClass(QueueMetrics.class.getName()).getMethod("getUsage"));
      Class<?> calls = loader.loadClass(RandomCalls.class.getName());
      List<String> signatures = (List<String>) calls.getMethod("signatures").invoke(null);
      assertEquals(Set.of(),
          Sets.difference(Set.copyOf(signatures), Set.copyOf(RandomCalls.signatures())));
      BiFunction<Integer, List<String>, List<Map<String, String>>> stock =
          (BiFunction<Integer, List<String>, List<Map<String, String>>>)
              calls.getConstructor().newInstance();
      for (int seed = 0; seed < SEEDS; seed++) {
        List<Map<String, String>> expected = stock.apply(seed, signatures);
        List<Map<String, String>> actual = new RandomCalls().apply(seed, signatures);
        assertEquals(expected.size(), actual.size());
        for (int i = 0; i < expected.size(); i++) {
          assertTrue(expected.get(i).size() > 2000);
          MapDifference<String, String> difference =
              Maps.difference(expected.get(i), actual.get(i));
          assertTrue("seed " + seed + ": " + StringUtils.abbreviate(difference.toString(), 2000),
              difference.areEqual());
        }
      }
    }
  }
}
