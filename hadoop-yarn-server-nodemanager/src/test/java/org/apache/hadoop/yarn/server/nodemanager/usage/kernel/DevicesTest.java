/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import static org.junit.Assert.assertEquals;

import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.hadoop.yarn.server.usage.Traffic;
import org.junit.Rule;
import org.junit.Test;

/** Each byte counts once, whatever is stacked on the hardware. */
public class DevicesTest {
  @Rule
  public final SampleKernel sample = new SampleKernel();

  /** Each disk has read so many sectors, and written twice as many. */
  private void disks(long sectors, String... names) {
    sample.write("proc/diskstats", Stream.of(names).map(name ->
        " 259 0 %s 9 9 %d 9 9 9 %d 9 0 9 9 9 9 9 9 9 9\n".formatted(name, sectors, 2 * sectors))
        .collect(Collectors.joining()));
  }

  private void cards(long bytes, String... names) {
    sample.write("proc/self/net/dev", SampleKernel.netDev(Stream.of(names)
        .map(name -> name + " " + bytes + " " + 3 * bytes).toArray(String[]::new)));
  }

  private Map<Traffic, Float> overTwoSeconds(LongConsumer counters) {
    Devices devices = new Devices(sample.kernel());
    counters.accept(12_345_678_000L);
    assertEquals(Map.of(), devices.rates(0));
    counters.accept(12_345_680_000L);
    return devices.rates(2000);
  }

  @Test
  public void onlyWholeDisksCountAndAMultipathOneOnce() {
    sample.hardware("block", "nvme0n1", "nvme1n1", "nvme1c1n1", "vda", "sda", "cciss!c0d0");
    assertEquals(Map.of(Traffic.DISK_READ, 5 * 512_000f, Traffic.DISK_WRITE, 10 * 512_000f),
        overTwoSeconds(sectors -> disks(sectors, "nvme0n1", "nvme0n1p1", "nvme1n1", "nvme1c1n1",
            "vda", "vda1", "sda", "cciss/c0d0", "dm-0", "dm-1", "md0", "loop0", "zram0")));
  }

  @Test
  public void bondsBridgesVlansAndVirtualFunctionsAreNotCountedAgain() {
    sample.hardware("class/net", "eth0", "eth1", "synthetic", "vf", "vf/master");
    assertEquals(Map.of(Traffic.NETWORK_READ, 3000f, Traffic.NETWORK_WRITE, 9000f),
        overTwoSeconds(bytes -> cards(bytes, "lo", "eth0", "eth1", "bond0", "bond0.7", "br0",
            "docker0", "veth1a2b", "synthetic", "vf")));
  }

  @Test
  public void withoutHardwareOnlyASingleLinkIsTrusted() {
    assertEquals(Map.of(Traffic.NETWORK_READ, 1000f, Traffic.NETWORK_WRITE, 3000f),
        overTwoSeconds(bytes -> cards(bytes, "lo", "eth0")));
    assertEquals(Map.of(), overTwoSeconds(bytes -> cards(bytes, "lo", "eth0", "br0")));
  }

  @Test
  public void aDiskThatComesOrIsResetMakesNoSpike() {
    sample.hardware("block", "sda", "sdb");
    Devices devices = new Devices(sample.kernel());
    disks(1_000_000, "sda");
    devices.rates(0);
    disks(500_000, "sda", "sdb");
    assertEquals(Map.of(Traffic.DISK_READ, 0f, Traffic.DISK_WRITE, 0f), devices.rates(1000));
  }

  @Test
  public void aCounterThatWrapsOrCannotBeReadMakesNoSpike() {
    sample.hardware("class/net", "eth0");
    Devices devices = new Devices(sample.kernel());
    long second = 0;
    for (String bytes : new String[] {"4294967000", "704", "18446744073709551615", "9000"}) {
      sample.write("proc/self/net/dev", SampleKernel.netDev("eth0 " + bytes + " 0"));
      assertEquals(bytes, 0, devices.rates(1000 * second++).getOrDefault(Traffic.NETWORK_READ, 0f),
          0);
    }
  }
}
