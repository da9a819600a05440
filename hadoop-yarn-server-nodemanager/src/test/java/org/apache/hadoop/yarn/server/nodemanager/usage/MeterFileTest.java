/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

import org.apache.hadoop.yarn.server.usage.HookGuard;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The saver, which runs on a thread of its own. */
public class MeterFileTest {
  @Rule
  public final TemporaryFolder folder = new TemporaryFolder();

  @Test(timeout = 60_000)
  public void aSaveThatWasWaitingWritesNothingAfterTheClose() throws Exception {
    Path saved = folder.getRoot().toPath().resolve("yarn-usage");
    HookGuard guard = new HookGuard();
    MeterFile file = new MeterFile(saved.getParent(), List.of(), guard);
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Set<Thread> savers;
    // Its lock holds the saver back, as a busy machine would.
    synchronized (file) {
      file.saveSoon();
      savers = new HashSet<>(Thread.getAllStackTraces().keySet());
      file.close();
      Files.delete(saved);
    }
    savers.removeIf(thread -> before.contains(thread) || !thread.getName().equals("Usage saver"));
    assertEquals(1, savers.size());
    savers.iterator().next().join();
    assertFalse(Files.exists(saved));
    assertEquals(0, guard.errors());
  }
}
