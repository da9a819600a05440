/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/** What the demo, the benchmark and the tests share: settings for a cluster on loopback. */
@InterfaceAudience.Private
package yarn.usage.cluster;

import org.apache.hadoop.classification.InterfaceAudience;
