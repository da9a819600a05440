/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;

import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import yarn.usage.sim.SimCluster;

/** What it costs to read all queues' metrics. */
final class Readers {
  private static final byte[] BUFFER = new byte[1 << 20];

  private Readers() {
  }

  /** One whole scrape over HTTP: stock's {@code /prom}, or our page. */
  static Workload prometheus(ManyQueues queues) throws Exception {
    URI page = queues.start(queues.settings().set(SimCluster.WEB, true)
        .set(CommonConfigurationKeysPublic.HADOOP_PROMETHEUS_ENABLED, !Worker.isPatched()))
        .web(Worker.isPatched() ? "/ws/v1/cluster/usage/metrics" : "/prom");
    return () -> new double[] {microsToFetch(page)};
  }

  /** All of {@code /jmx} with its cache expired, and the sampling of one metrics2 period. */
  static Workload jmx(ManyQueues queues) throws Exception {
    MetricsSettings.use(queues.directory(), "*.periodMillis=1");
    URI page = queues.start(queues.settings().set(SimCluster.WEB, true)).web("/jmx");
    MetricsSystem metrics = DefaultMetricsSystem.instance();
    Method sample = metrics.getClass().getDeclaredMethod("sampleMetrics");
    sample.setAccessible(true);
    return () -> {
      double pageMicros = microsToFetch(page);
      double before = CpuClock.micros();
      for (int i = 0; i < 10; i++) {
        sample.invoke(metrics);
      }
      return new double[] {pageMicros, (CpuClock.micros() - before) / 10};
    };
  }

  /** On a bare socket: Java's HTTP clients take as long to read a page as we do to write it. */
  static double microsToFetch(URI page) throws IOException {
    long start = System.nanoTime();
    try (Socket socket = new Socket(page.getHost(), page.getPort())) {
      String target =
          page.getRawPath() + (page.getRawQuery() == null ? "" : "?" + page.getRawQuery());
      socket.getOutputStream()
          .write(("GET " + target + " HTTP/1.0\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
      InputStream in = socket.getInputStream();
      String status = new String(in.readNBytes(12), StandardCharsets.US_ASCII);
      if (!status.endsWith(" 200")) {
        throw new IOException(page + " answered " + status);
      }
      IOUtils.copyLarge(in, OutputStream.nullOutputStream(), BUFFER);
    }
    return (System.nanoTime() - start) / 1000.0;
  }
}
