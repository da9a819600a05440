/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import java.nio.file.Path;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.thirdparty.com.google.common.base.Suppliers;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.Cgroup;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.Kernel;
import org.apache.hadoop.yarn.server.nodemanager.usage.kernel.Namespaces;

/** The machine that containers run on, and the clock that times them. Thread-safe. */
final class Host {
  private final Kernel kernel;
  private final LongSupplier clock;
  private final Namespaces namespaces;
  private final Supplier<Set<Path>> cgroupParents;

  Host(Kernel kernel, LongSupplier clock, Configuration conf) {
    this.kernel = kernel;
    this.clock = clock;
    namespaces = new Namespaces(kernel);
    String mountPath = conf.getTrimmed(YarnConfiguration.NM_LINUX_CONTAINER_CGROUPS_MOUNT_PATH, "");
    String hierarchy =
        conf.getTrimmed(YarnConfiguration.NM_LINUX_CONTAINER_CGROUPS_HIERARCHY, "/hadoop-yarn");
    // The executor may mount them, but has done so by the first launch.
    cgroupParents = Suppliers.memoize(() -> Cgroup.parents(kernel, mountPath, hierarchy));
  }

  Kernel kernel() {
    return kernel;
  }

  /** Monotonic milliseconds. */
  long now() {
    return clock.getAsLong();
  }

  Namespaces namespaces() {
    return namespaces;
  }

  /** The runC runtime makes one of its own, and YARN's stays empty. */
  Cgroup cgroupOf(ContainerId id) {
    Cgroup ofRunc = new Cgroup(kernel, cgroupParents.get(), "runc-" + id);
    return ofRunc.exists() ? ofRunc : new Cgroup(kernel, cgroupParents.get(), id.toString());
  }
}
