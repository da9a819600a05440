/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.cluster;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

import org.apache.commons.lang3.StringUtils;

/** The heap's own figure includes garbage that a full collection may leave in place. */
public final class LiveHeap {
  private LiveHeap() {
  }

  public static long bytes() throws JMException {
    String histogram = (String) ManagementFactory.getPlatformMBeanServer().invoke(
        new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
        new Object[] {new String[0]}, new String[] {String[].class.getName()});
    return Long.parseLong(StringUtils.substringAfterLast(histogram.trim(), " "));
  }
}
