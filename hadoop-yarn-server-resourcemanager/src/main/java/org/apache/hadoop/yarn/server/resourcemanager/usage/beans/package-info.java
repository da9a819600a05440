/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/**
 * All that is behind {@code QueueMetrics}: its counts, its attributes, and the life of its beans.
 * The counts are kept in the ledger's accounts, under the ledger's lock.
 */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import org.apache.hadoop.classification.InterfaceAudience;
