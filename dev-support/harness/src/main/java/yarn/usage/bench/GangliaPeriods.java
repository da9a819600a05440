/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

import org.apache.hadoop.metrics2.sink.ganglia.GangliaSink31;
import yarn.usage.cluster.Loopback;

/**
 * Stock's sink with queue tags against ours, over one whole refresh. Time runs at five times its
 * pace: a period takes 2 seconds and not 10, and our sink's refresh and packet rate follow.
 */
final class GangliaPeriods implements Workload {
  private static final int PERIOD_SECONDS = 2;
  private static final int PERIODS = 18;

  /** Never read, so the kernel counts what is sent to it as dropped. */
  private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());

  GangliaPeriods(ManyQueues queues) throws Exception {
    socket.setReceiveBufferSize(1);
    String sink = "resourcemanager.sink.ganglia.";
    MetricsSettings.use(queues.directory(), "*.period=" + PERIOD_SECONDS,
        sink + "servers=" + Loopback.HOST + ":" + socket.getLocalPort(),
        sink + "class=" + (Worker.isPatched()
            ? "org.apache.hadoop.yarn.server.resourcemanager.usage.export.QueueGangliaSink"
            : GangliaSink31.class.getName()),
        sink + "tagsForPrefix.yarn=Queue,User,Partition",
        sink + "refresh=" + PERIODS * PERIOD_SECONDS + "s", sink + "packets-per-second=20000");
    queues.start(queues.settings());
  }

  @Override
  public double[] round() throws Exception {
    long packets = packets();
    double cpu = CpuClock.micros();
    Thread.sleep(1000L * PERIODS * PERIOD_SECONDS);
    return new double[] {(double) (packets() - packets) / PERIODS,
        (CpuClock.micros() - cpu) / PERIODS};
  }

  private long packets() throws IOException {
    String port = ":%04X".formatted(socket.getLocalPort());
    return (Files.readString(Path.of("/proc/net/udp"))
        + Files.readString(Path.of("/proc/net/udp6")))
        .lines().map(line -> line.trim().split(" +")).filter(row -> row[1].endsWith(port))
        .mapToLong(row -> Long.parseLong(row[row.length - 1])).sum();
  }
}
