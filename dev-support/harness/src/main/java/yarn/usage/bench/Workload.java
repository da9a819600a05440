/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

/** Work that is repeated in rounds, in a JVM that has either stock's classes or ours. */
interface Workload {
  /** Does one round, and returns each of its scenario's costs. */
  double[] round() throws Exception;
}
