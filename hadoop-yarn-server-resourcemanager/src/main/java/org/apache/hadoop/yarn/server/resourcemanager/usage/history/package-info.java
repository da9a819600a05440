/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/**
 * Durable history, as immutable Avro files. One rule makes it safe without locks: every source of
 * rows says which time it covers, and each instant is taken from one source only, the best that
 * covers it. So a file that a crash left behind, or that a deposed ResourceManager wrote, can never
 * count twice, and what no source covers is a gap.
 */
@InterfaceAudience.Private
package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import org.apache.hadoop.classification.InterfaceAudience;
