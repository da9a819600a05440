/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/**
 * The books: open containers, waiting requests, and totals by queue, user and partition. Plain
 * Java that knows no scheduler. One lock, the {@code Ledger}'s monitor, guards everything mutable
 * here. Public methods take it themselves, but for those of {@code QueueNode}, {@code Account} and
 * {@code Tally}, which the beans call with it held.
 */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.resourcemanager.usage.ledger;

import org.apache.hadoop.classification.InterfaceAudience;
