/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/**
 * Queue usage: where upstream's code meets ours. Patches call {@code UsageHooks} and the objects
 * that it hands out, which copy values into the ledger and never throw.
 */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.resourcemanager.usage;

import org.apache.hadoop.classification.InterfaceAudience;
