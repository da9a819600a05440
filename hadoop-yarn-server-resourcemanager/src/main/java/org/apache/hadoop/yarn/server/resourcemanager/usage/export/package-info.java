/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/** Shows the ledger to monitoring systems. Nothing here changes a figure by reading it. */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import org.apache.hadoop.classification.InterfaceAudience;
