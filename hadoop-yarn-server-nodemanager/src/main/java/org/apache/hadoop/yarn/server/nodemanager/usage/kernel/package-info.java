/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/** Reads Linux's procfs, sysfs and cgroups. It knows nothing of the NodeManager. */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import org.apache.hadoop.classification.InterfaceAudience;
