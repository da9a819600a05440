/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.nodemanager.usage.kernel;

import static org.junit.Assert.assertTrue;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import org.apache.hadoop.yarn.server.usage.Consumption;
import org.apache.hadoop.yarn.server.usage.Figure;
import org.junit.Rule;
import org.junit.Test;

/** Damaged files give a figure that they could hold, or none. -Dseeds=N tries more of them. */
public class KernelFuzzTest {
  private static final int SEEDS = Integer.getInteger("seeds", 400);
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final long MOST_MEMORY = 1L << 53;
  private static final List<String> NUMBERS = List.of("", "0", "-1", "-9223372036854775808",
      "4294967296", "36028797018963969", "4611686018427387905", "9223372036854775807",
      "18446744073709551615", "99999999999999999999", "1e9", "+7", "max");
  private static final List<String> MARKS =
      List.of(" ", "\n", "\0", ")", "(", ":", "=", "/", "..", "\\", "\\000", "\\777", "\u00e9");
  private static final String STAT = "100 (a) b) S 50 100 100 0 -1 4194560 2926 6560 6 0 71 13 30"
      + " 10 20 0 2 0 1782476 8650752 900 18446744073709551615 1 1 0 0 0 0 0 16781312 2 0 0 0 17\n";
  private static final String IO = "rchar: 9\nwchar: 9\nread_bytes: 4096\nwrite_bytes: 8192\n";
  private static final String DISKS = """
         8       0 sda 11 0 2000 5 12 0 4000 6 0 7 8 0 0 0 0 0 0
       259       0 nvme0c0n1 11 0 2000 5 12 0 4000 6 0 7 8
      """;
  private static final String CARDS = SampleKernel.netDev("lo 5 5", "eth0 70000 90000");

  @Rule
  public final SampleKernel sample = new SampleKernel();

  private static void forEachSeed(Consumer<Random> check) {
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        check.accept(new Random(seed));
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed + ": " + e, e);
      }
    }
  }

  private static String damage(String whole, Random random) {
    StringBuilder text = new StringBuilder(whole);
    for (int left = random.nextInt(4); left >= 0; left--) {
      int at = random.nextInt(text.length() + 1);
      List<MatchResult> numbers = NUMBER.matcher(text).results().toList();
      int kind = numbers.isEmpty() ? 0 : random.nextInt(8);
      switch (kind) {
        case 0 -> text.insert(at, MARKS.get(random.nextInt(MARKS.size())));
        case 1 -> text.setLength(at);
        case 2 -> text.delete(at, at + random.nextInt(9));
        default -> {
          MatchResult number = numbers.get(random.nextInt(numbers.size()));
          text.replace(number.start(), number.end(), NUMBERS.get(random.nextInt(NUMBERS.size())));
        }
      }
    }
    return text.toString();
  }

  /** No figure is more than all the numbers of its text together. */
  private static void assertCouldHold(String text, long unit, Consumption figures) {
    BigInteger most = NUMBER.matcher(text).results().map(number -> new BigInteger(number.group()))
        .reduce(BigInteger.ZERO, BigInteger::add).multiply(BigInteger.valueOf(unit));
    Stream.of(Figure.values()).forEach(figure -> assertTrue(figure + " of " + text,
        BigInteger.valueOf(figures.get(figure)).compareTo(most) <= 0));
  }

  private static void assertIsMemory(long bytes) {
    assertTrue(bytes + " bytes", bytes >= Consumption.UNAVAILABLE && bytes <= MOST_MEMORY);
  }

  @Test
  public void processes() {
    forEachSeed(random -> {
      String stat = damage(STAT, random);
      String io = damage(IO, random);
      sample.write("proc/100/stat", stat);
      sample.write("proc/100/io", io);
      sample.write("pid.usage", stat + io);
      ProcessStat process = ProcessStat.parse(stat);
      if (process != null) {
        assertTrue(stat, process.ownTicks() >= 0 && process.reapedTicks() >= 0
            && process.virtualBytes() >= 0 && process.residentBytes() >= 0);
      }
      ProcessFamily family = new ProcessFamily(sample.kernel(), 100);
      family.update(sample.table());
      assertIsMemory(family.residentBytes());
      SharedProcessTree tree = new SharedProcessTree(sample.kernel(), "100", sample::table);
      tree.updateProcessTree();
      assertIsMemory(tree.getRssMemorySize());
      family.end(ExitRecord.read(sample.path("pid").toString()));
      assertCouldHold(stat + io, Kernel.TICK_MS, family.live());
    });
  }

  @Test
  public void cgroups() {
    sample.hardware("dev/block", "8:0", "8:16");
    String mounts = "cgroup2 /cg cgroup2 rw 0 0\ncgroup /old\\040one cgroup rw,blkio 0 0\n";
    List<String> files = List.of(
        "memory.stat", "anon 2000\nfile_mapped 1000\ntotal_rss 2000\ntotal_mapped_file 1000\n",
        "cpu.stat", "usage_usec 2500000\n", "cpuacct.usage", "2500000000\n",
        "io.stat", "8:0 rbytes=4096 wbytes=8192\n7:0 8:16 rbytes=1 wbytes=2\n8:0 Read 4096\n");
    forEachSeed(random -> {
      sample.write("proc/mounts", random.nextBoolean() ? mounts : damage(mounts, random));
      StringBuilder all = new StringBuilder();
      for (int i = 0; i < files.size(); i += 2) {
        String text = damage(files.get(i + 1), random);
        sample.write("cg/yarn/c/" + files.get(i), text);
        all.append(text).append('\n');
      }
      Cgroup cgroup = new Cgroup(sample.kernel(), Cgroup.parents(sample.kernel(), "", "yarn"), "c");
      assertIsMemory(cgroup.residentBytes());
      assertCouldHold(all.toString(), 1, cgroup.counters());
    });
  }

  @Test
  public void devices() {
    sample.hardware("block", "sda", "nvme0c0n1");
    sample.hardware("class/net", "eth0");
    Devices devices = new Devices(sample.kernel());
    forEachSeed(random -> {
      for (int second = 1; second <= 2; second++) {
        sample.write("proc/diskstats", damage(DISKS, random));
        sample.write("proc/self/net/dev", damage(CARDS, random));
        devices.rates(second * 1000L).forEach((traffic, rate) ->
            assertTrue(traffic + " " + rate, rate >= 0 && rate <= 1e13));
      }
    });
  }
}
