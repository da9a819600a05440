/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/** The benchmark: the same work on stock and on patched Hadoop, side by side. */
@InterfaceAudience.Private
package yarn.usage.bench;

import org.apache.hadoop.classification.InterfaceAudience;
