/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static yarn.usage.dist.RealClusterRule.PATCHED;

import java.nio.file.Files;
import java.nio.file.Path;

import org.apache.hadoop.yarn.api.records.ContainerId;
import org.junit.Rule;
import org.junit.Test;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.Master;

/** A container sends known traffic over a link that has both ends in its own namespace. */
public class NetworkIT {
  private static final int PACKETS = 5000;
  /** A kilobyte, with its UDP, IP and Ethernet headers. */
  private static final int PACKET_BYTES = 1024 + 8 + 20 + 14;

  @Rule
  public final RealClusterRule real = new RealClusterRule();

  @Test
  public void trafficOfAContainersOwnNamespaceIsCharged() throws Exception {
    real.create(RealClusterRule.settings()).start(PATCHED);
    Path script = Files.writeString(real.newFile().toPath(), """
        set -e
        PATH=$PATH:/usr/sbin:/sbin
        ip link add near type veth peer name far
        ip address add 192.0.2.1/24 dev near
        ip link set near up
        ip link set far up
        ip neighbour add 192.0.2.2 lladdr 02:00:00:00:00:02 dev near
        dd if=/dev/zero bs=1024 count=%d >/dev/udp/192.0.2.2/9
        %s
        """.formatted(PACKETS, real.gate("end")));
    Master master = real.submit("root.a");
    ContainerId container = master.run("unshare --net --map-root-user bash " + script);
    long sent = (long) PACKETS * PACKET_BYTES;
    Await.until("the traffic", () -> real.history("a").path("networkWriteBytes").asLong() >= sent);
    real.open("end");
    assertEquals(0, master.awaitEnd(container).getExitStatus());

    assertEquals(sent, real.history("a").get("networkWriteBytes").asDouble(), sent * 0.01);
    assertEquals(sent, real.history("a").get("networkReadBytes").asDouble(), sent * 0.01);
    real.assertNoFaults();
  }
}
