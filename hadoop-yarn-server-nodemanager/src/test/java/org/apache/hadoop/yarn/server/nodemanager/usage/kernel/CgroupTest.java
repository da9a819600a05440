/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import static org.junit.Assert.assertEquals;

import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.junit.Rule;
import org.junit.Test;

/** A container on a volume (253:0) over an NVMe disk (259:0), under each version of cgroups. */
public class CgroupTest {
  private static final String ID = "container_1_0001_01_000001";

  @Rule
  public final SampleKernel sample = new SampleKernel();

  private void write(String mount, String file, String text) {
    sample.write(mount + "/hadoop-yarn/" + ID + "/" + file, text);
  }

  private Cgroup cgroup(String mountPath) {
    sample.hardware("dev/block", "259:0");
    return new Cgroup(sample.kernel(), Cgroup.parents(sample.kernel(), mountPath, "/hadoop-yarn"),
        ID);
  }

  private static void assertIsTheContainer(Cgroup cgroup) {
    assertEquals(3000, cgroup.residentBytes());
    assertEquals(Consumption.NONE.with(Figure.CPU_MS, 2500).with(Figure.DISK_READ_BYTES, 4096)
        .with(Figure.DISK_WRITE_BYTES, 8192), cgroup.counters());
  }

  @Test
  public void versionOne() {
    sample.write("proc/mounts", """
        /dev/vda / ext4 rw 0 0
        cgroup /sys/fs/cgroup/cpu,cpuacct cgroup rw,cpu,cpuacct 0 0
        cgroup /sys/fs/cgroup/memory cgroup rw,memory 0 0
        cgroup /sys/fs/cgroup/blkio cgroup rw,blkio 0 0
        cgroup2 /sys/fs/cgroup/unified cgroup2 rw 0 0
        """);
    write("sys/fs/cgroup/cpu,cpuacct", "cpuacct.usage", "2500000000\n");
    write("sys/fs/cgroup/cpu,cpuacct", "cpu.stat", "nr_periods 4\nthrottled_time 9\n");
    write("sys/fs/cgroup/memory", "memory.stat",
        "rss 1\nmapped_file 1\ntotal_cache 9000\ntotal_rss 2000\ntotal_mapped_file 1000\n");
    write("sys/fs/cgroup/blkio", "blkio.throttle.io_service_bytes", """
        253:0 Read 4096
        253:0 Write 8192
        259:0 Read 4096
        259:0 Write 8192
        259:0 Sync 12288
        259:0 Total 12288
        Total 24576
        """);
    assertIsTheContainer(cgroup(""));
  }

  @Test
  public void versionTwoBelowTheOperatorsOwnPath() {
    write("sys/fs/cgroup/yarn", "cpu.stat", "usage_usec 2500000\nuser_usec 2000000\n");
    write("sys/fs/cgroup/yarn", "memory.stat",
        "anon 2000\nfile 9000\nfile_mapped 1000\nanon_thp 0\n");
    write("sys/fs/cgroup/yarn", "io.stat", """
        253:0 rbytes=4096 wbytes=8192 rios=1 wios=2 dbytes=0 dios=0
        259:0 rbytes=4096 wbytes=8192 rios=1 wios=2 dbytes=77 dios=1
        """);
    assertIsTheContainer(cgroup("/sys/fs/cgroup/yarn"));
  }

  @Test
  public void aMissingControllerOrCgroupIsUnavailableButAnIdleDiskIsZero() {
    sample.write("proc/mounts", "cgroup2 /cg cgroup2 rw 0 0\n");
    assertEquals(Consumption.NONE, cgroup("").counters());
    write("cg", "io.stat", "");
    assertEquals(Consumption.UNAVAILABLE, cgroup("").residentBytes());
    assertEquals(Consumption.NONE.with(Figure.DISK_READ_BYTES, 0).with(Figure.DISK_WRITE_BYTES, 0),
        cgroup("").counters());
  }

  @Test
  public void bytesBelongToTheLastDeviceOfALine() {
    sample.write("proc/mounts", "cgroup2 /cg cgroup2 rw 0 0\n");
    sample.hardware("dev/block", "8:0");
    write("cg", "io.stat", """
        8:0 253:0 rbytes=1000 wbytes=2000 rios=1 wios=2 dbytes=0 dios=0
        7:1 7:0 259:0 rbytes=4096 wbytes=8192 rios=1 wios=2 dbytes=0 dios=0
        7:3 7:2\s""");
    assertEquals(Consumption.NONE.with(Figure.DISK_READ_BYTES, 4096)
        .with(Figure.DISK_WRITE_BYTES, 8192), cgroup("").counters());
  }

  /** As cpu, cpuacct and "cpu,cpuacct" are, whose counters rise between two readings. */
  @Test
  public void aCgroupThatHasTwoPathsCountsOnce() {
    for (int path = 0; path < 2; path++) {
      write("cg/" + path, "cpuacct.usage", "250000000" + path + "\n");
      write("cg/" + path, "io.stat", "259:0 rbytes=4096 wbytes=8192 dios=" + path + "\n");
      write("cg/" + path, "memory.stat", "anon 2000\nfile_mapped 1000\n");
    }
    assertIsTheContainer(cgroup("/cg"));
  }

  @Test
  public void aMountPointIsUnescaped() {
    sample.write("proc/mounts", "none /my\\040c\\134040g cgroup2 rw 0 0\n");
    write("my c\\040g", "memory.stat", "anon 2000\nfile_mapped 1000\n");
    assertEquals(3000, cgroup("").residentBytes());
  }
}
