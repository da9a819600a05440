/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.net.ConnectException;
import java.net.NetworkInterface;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.parsers.DocumentBuilderFactory;

import org.junit.rules.TemporaryFolder;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.Loopback;

/** A real gmond with its default socket buffer, and on request a real gmetad that polls it. */
final class Ganglia extends TemporaryFolder {
  private Process gmond;
  private Process gmetad;
  private int port;

  @Override
  protected void before() throws Throwable {
    super.before();
    port = Loopback.freePort();
    Files.writeString(file("gmond.conf"), """
        globals { daemonize = no  setuid = no  mute = yes  cleanup_threshold = 1 }
        cluster { name = "yarn" }
        udp_recv_channel { bind = 127.0.0.1  port = %1$d }
        tcp_accept_channel { bind = 127.0.0.1  port = %1$d }
        """.formatted(port));
    startGmond();
  }

  @Override
  protected void after() {
    stop(gmetad);
    stop(gmond);
    super.after();
  }

  String address() {
    return Loopback.HOST + ":" + port;
  }

  void restartGmond() throws Exception {
    stop(gmond);
    startGmond();
  }

  void startGmetad() throws IOException {
    assertEquals("gmetad listens everywhere, so it runs only under -Pintegration", List.of("lo"),
        NetworkInterface.networkInterfaces().map(NetworkInterface::getName).toList());
    Files.writeString(file("gmetad.conf"), """
        data_source "yarn" 1 %s
        setuid off
        xml_port %d
        interactive_port %d
        rrd_rootdir "%s"
        RRAs "RRA:AVERAGE:0.5:1:300"
        """.formatted(address(), Loopback.freePort(), Loopback.freePort(), newFolder("rrds")));
    gmetad = start("gmetad", "--debug=1");
  }

  /** The METRIC elements by name. Fails if gmond's XML is malformed. */
  Map<String, Element> metrics() throws Exception {
    try (Socket socket = new Socket(Loopback.HOST, port)) {
      NodeList nodes = DocumentBuilderFactory.newInstance().newDocumentBuilder()
          .parse(socket.getInputStream()).getElementsByTagName("METRIC");
      Map<String, Element> metrics = new TreeMap<>();
      for (int i = 0; i < nodes.getLength(); i++) {
        metrics.put(((Element) nodes.item(i)).getAttribute("NAME"), (Element) nodes.item(i));
      }
      return metrics;
    }
  }

  void awaitValue(String name, double value) throws Exception {
    Await.until(name + " to be " + value, () -> {
      Element metric = metrics().get(name);
      return metric != null && !metric.getAttribute("VAL").isEmpty()
          && Double.parseDouble(metric.getAttribute("VAL")) == value;
    });
  }

  /** What the series' RRD holds for the last minutes, oldest first, without the unknown rows. */
  List<Double> stored(String name) throws Exception {
    Path rrd = file("rrds/yarn/localhost/" + name + ".rrd");
    if (!Files.exists(rrd)) {
      return List.of();
    }
    return Command.run("rrdtool", "fetch", rrd, "AVERAGE", "--start", "-280").output().lines()
        .filter(line -> line.matches("\\d+: [-0-9.e+]+"))
        .map(line -> Double.parseDouble(line.split(" ")[1])).toList();
  }

  /** How many packets the kernel has dropped because gmond's buffer was full. */
  long drops() throws IOException {
    String socket = "0100007F:%04X ".formatted(port);
    String[] fields = Files.readAllLines(Path.of("/proc/net/udp")).stream()
        .filter(line -> line.contains(socket)).findFirst().orElseThrow().trim().split(" +");
    return Long.parseLong(fields[fields.length - 1]);
  }

  private void startGmond() throws Exception {
    gmond = start("gmond", "--foreground");
    Await.until("gmond", () -> {
      try {
        return metrics() != null;
      } catch (ConnectException notYet) {
        return false;
      }
    });
  }

  private Process start(String program, String stayAttached) throws IOException {
    Path debian = Path.of("/usr/sbin", program);
    return Command.prepare(Files.exists(debian) ? debian : program, stayAttached,
            "--conf=" + file(program + ".conf"))
        .redirectOutput(file(program + ".log").toFile()).start();
  }

  private static void stop(Process process) {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  private Path file(String name) {
    return getRoot().toPath().resolve(name);
  }
}
