/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.util.concurrent.atomic.AtomicReference;

/**
 * Passes unstored rows from one spell as the active ResourceManager to its next. Thread-safe.
 */
public final class Handover {
  private final AtomicReference<StoreWriter> writer = new AtomicReference<>();

  /** Returns the writer before it; null if there was none, or if that one has stored everything. */
  StoreWriter passTo(StoreWriter next) {
    return writer.getAndSet(next);
  }

  /** So that a standby does not keep the ledger of its last spell. */
  void finished(StoreWriter done) {
    writer.compareAndSet(done, null);
  }
}
