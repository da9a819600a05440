/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/**
 * What nodes report: the latest figures of containers and nodes, and their sums by application.
 * Each report's rise goes on to the ledger.
 */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.resourcemanager.usage.consumption;

import org.apache.hadoop.classification.InterfaceAudience;
