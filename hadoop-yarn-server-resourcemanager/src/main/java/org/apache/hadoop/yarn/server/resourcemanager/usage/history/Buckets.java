/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import org.apache.hadoop.thirdparty.com.google.common.collect.Range;

/** The stretches of time in which rows are added up. */
interface Buckets {
  /** Each row keeps the time that it has. */
  Buckets AS_THEY_ARE = (instant, row) -> row;

  /** The bucket for that instant of a row with that time. */
  Range<Long> around(long instant, Range<Long> row);

  static Buckets of(Grid grid) {
    return (instant, row) -> Range.closedOpen(grid.floor(instant), grid.next(instant));
  }
}
