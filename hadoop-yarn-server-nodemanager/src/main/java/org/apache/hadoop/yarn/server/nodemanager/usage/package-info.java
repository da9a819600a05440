/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/** Measures what containers and the node really use, and reports it on the heartbeat. */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.nodemanager.usage;

import org.apache.hadoop.classification.InterfaceAudience;
