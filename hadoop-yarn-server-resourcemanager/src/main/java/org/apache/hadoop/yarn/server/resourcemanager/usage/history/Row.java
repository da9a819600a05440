/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Figures;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/** Figures for a key and a stretch of time. A reader fills the same row again and again. */
final class Row {
  private final Figures figures;
  private RowKey key;
  private long from;
  private long to;

  Row(Figures figures) {
    this.figures = figures;
  }

  Row set(RowKey newKey, long newFrom, long newTo) {
    key = newKey;
    from = newFrom;
    to = newTo;
    return this;
  }

  RowKey key() {
    return key;
  }

  long from() {
    return from;
  }

  long to() {
    return to;
  }

  Figures figures() {
    return figures;
  }
}
