/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.stock;

import org.apache.hadoop.yarn.server.resourcemanager.usage.BookkeepingTest;

/** Reproduces stock's leaks and drift. The build runs it without our classes. */
public class StockBookkeepingTest extends BookkeepingTest {
  @Override
  protected boolean isStock() {
    return true;
  }
}
