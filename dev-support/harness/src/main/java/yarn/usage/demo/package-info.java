/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

/** The demo: real daemons, real containers, and a table read from the ResourceManager's JMX. */
@InterfaceAudience.Private
package yarn.usage.demo;

import org.apache.hadoop.classification.InterfaceAudience;
