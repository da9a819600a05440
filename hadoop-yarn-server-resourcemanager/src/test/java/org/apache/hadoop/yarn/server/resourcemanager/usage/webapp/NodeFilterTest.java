/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.util.List;
import java.util.stream.Stream;
import javax.servlet.http.HttpServletRequest;

import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.junit.Test;

/** Nodes with domains, which a cluster on loopback cannot have. */
public class NodeFilterTest {
  private static final List<NodeId> NODES =
      Stream.of("n1.east:1", "n1.east:2", "n10.east:1", "n2.east:1", "n2.west:1")
          .map(NodeId::fromString).toList();

  private static String named(String text) {
    HttpServletRequest request = mock(HttpServletRequest.class);
    when(request.getQueryString()).thenReturn("node=" + text);
    return NODES.stream()
        .filter(new NodeFilter(new Parameters(request), new RMContextImpl(), NODES.stream()))
        .toList().toString();
  }

  @Test
  public void theDomainMayBeLeftOutUnlessTwoHostsHaveTheName() {
    assertEquals("[n1.east:1, n1.east:2]", named("N1"));
    assertEquals("[n1.east:2, n2.west:1]", named("n1:2,n2.west"));
    assertEquals("node is \"n2\", which may mean n2.east or n2.west",
        assertThrows(Refusal.class, () -> named("n2")).getMessage());
  }
}
