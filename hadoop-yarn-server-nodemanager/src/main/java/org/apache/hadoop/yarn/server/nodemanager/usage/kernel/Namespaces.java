/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

import org.apache.hadoop.thirdparty.com.google.common.collect.HashMultiset;
import org.apache.hadoop.thirdparty.com.google.common.collect.Multiset;
import org.apache.hadoop.yarn.server.usage.Consumption;

/**
 * The network namespaces that containers have for themselves. One that several share is counted for
 * the first to use it. Thread-safe.
 */
public final class Namespaces {
  private final Kernel kernel;
  private final Object ofTheNode;
  private final Map<Object, Counter> owners = new HashMap<>();
  private final Multiset<Object> users = HashMultiset.create();

  public Namespaces(Kernel kernel) {
    this.kernel = kernel;
    ofTheNode = identity(kernel.path("proc/self/net/dev"));
  }

  public Counter newCounter() {
    return new Counter();
  }

  /**
   * Unlike ns/net, this file is open to other users, and it too has an inode for each namespace.
   */
  private static Object identity(Path netDev) {
    try {
      return Files.readAttributes(netDev, BasicFileAttributes.class).fileKey();
    } catch (IOException e) {
      return null;
    }
  }

  private synchronized Set<Object> move(Counter counter, Set<Object> from, Set<Object> to) {
    users.addAll(to);
    from.forEach(users::remove);
    from.stream().filter(left -> !users.contains(left)).forEach(owners::remove);
    return to.stream().filter(used -> owners.computeIfAbsent(used, unused -> counter) == counter)
        .collect(Collectors.toSet());
  }

  /** One container's traffic. Not thread-safe. */
  public final class Counter {
    private Set<Object> used = Collections.emptySet();
    private Map<Object, Consumption> owned = Collections.emptyMap();
    private Consumption departed = Consumption.NONE;

    public void update(ProcessFamily family) {
      Map<Object, Path> files = new HashMap<>();
      for (int pid : family.pids()) {
        Path file = kernel.ofProcess(pid, "net/dev");
        Object namespace = identity(file);
        if (namespace != null && ofTheNode != null && !namespace.equals(ofTheNode)) {
          files.put(namespace, file);
        }
      }
      update(files);
    }

    public void close() {
      update(Collections.emptyMap());
    }

    public Consumption live() {
      return owned.values().stream().reduce(Consumption.NONE, Consumption::plus);
    }

    public Consumption departed() {
      return departed;
    }

    private void update(Map<Object, Path> files) {
      Map<Object, Consumption> now = new HashMap<>();
      for (Object namespace : move(this, used, files.keySet())) {
        Map<String, Consumption> interfaces = Devices.interfaces(files.get(namespace));
        interfaces.remove("lo");
        now.put(namespace, interfaces.values().stream().reduce(Consumption.NONE, Consumption::plus)
            .atLeast(owned.getOrDefault(namespace, Consumption.NONE)));
      }
      owned.forEach((namespace, last) ->
          departed = now.containsKey(namespace) ? departed : departed.plus(last));
      owned = now;
      used = files.keySet();
    }
  }
}
