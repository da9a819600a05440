/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.usage;

/** What is measured of a whole node. It travels, in bytes a second, with the node's utilization. */
public enum Traffic {
  DISK_READ("DiskRead", "read from its disks"),
  DISK_WRITE("DiskWrite", "written to its disks"),
  NETWORK_READ("NetworkRead", "received by its network cards"),
  NETWORK_WRITE("NetworkWrite", "sent by its network cards");

  private final String label;
  private final String help;
  private final String key;

  Traffic(String label, String help) {
    this.label = label + "BytesPerSecond";
    this.help = "Bytes a second " + help;
    key = "usage." + label;
  }

  /** Its name in JMX. */
  public String label() {
    return label;
  }

  public String help() {
    return help;
  }

  /** Its name among the custom resources of a {@code ResourceUtilization}. */
  public String key() {
    return key;
  }
}
