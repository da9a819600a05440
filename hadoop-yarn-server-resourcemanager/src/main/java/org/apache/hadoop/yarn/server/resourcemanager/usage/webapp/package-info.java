/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/**
 * The usage page, and REST under {@code /ws/v1/cluster/usage} in JAX-RS 1.1, which every supported
 * Hadoop has.
 */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import org.apache.hadoop.classification.InterfaceAudience;
