/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.usage;

/** What is measured of a container. A report has them in this order. */
public enum Figure {
  /** For how long it has been measured. */
  MEASURED_MS("MeasuredMs", "Time for which it was measured"),
  /** The only figure that can fall. It is unavailable once the container has ended. */
  MEMORY_MB("MemoryMB", "Resident memory at the last sample"),
  PEAK_MEMORY_MB("PeakMemoryMB", "The most resident memory at any sample"),
  MEMORY_MB_MS("MemoryMBMs", "Resident memory integrated over time"),
  CPU_MS("CpuMs", "User and system CPU time"),
  DISK_READ_BYTES("DiskReadBytes", "Bytes read from storage"),
  DISK_WRITE_BYTES("DiskWriteBytes", "Bytes written to storage"),
  NETWORK_READ_BYTES("NetworkReadBytes", "Bytes received in its own network namespace"),
  NETWORK_WRITE_BYTES("NetworkWriteBytes", "Bytes sent from its own network namespace");

  private final String label;
  private final String help;

  Figure(String label, String help) {
    this.label = label;
    this.help = help;
  }

  /** Its name in JMX. */
  public String label() {
    return label;
  }

  public String help() {
    return help;
  }

  /** Whether it adds up over time and over containers. */
  public boolean isSum() {
    return this != MEMORY_MB && this != PEAK_MEMORY_MB;
  }
}
