/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/** What the NodeManager and the ResourceManager share: the reports between them, and our guards. */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.usage;

import org.apache.hadoop.classification.InterfaceAudience;
