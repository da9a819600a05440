/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/**
 * A real ResourceManager in this JVM, with simulated nodes and masters that call its protocol
 * services directly. Each call returns when the ResourceManager has handled all that it caused.
 */
@InterfaceAudience.Private
package yarn.usage.sim;

import org.apache.hadoop.classification.InterfaceAudience;
