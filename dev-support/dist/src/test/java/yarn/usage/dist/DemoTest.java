/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.dist;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

import org.junit.Test;
import yarn.usage.cluster.Await;

/** The README's demo, with a real NodeManager and real processes. */
public class DemoTest {
  private static final int HEARTBEAT_SLACK_MS = 1500;

  private static void assertAgreesWithTheMasters(RunningDemo demo) {
    long total = 0;
    for (String queue : List.of("root.batch.etl", "root.batch.adhoc")) {
      long lost = demo.number(queue + " lost (\\d+)");
      total += lost;
      assertEquals(lost, demo.cell(queue, 0));
      assertEquals(demo.number(queue + " lost .* ([\\d,]+) MB-seconds"), demo.cell(queue, 1),
          lost * HEARTBEAT_SLACK_MS * 1.024);
      assertEquals(demo.cell(queue, 1) / 1024.0, demo.cell(queue, 2), 0.51);
    }
    // Each of its containers holds 60 MB of its 1,024, and a shell.
    assertEquals(6, demo.number("^root.batch.etl .* (\\d+)%"), 1);
    assertTrue(total >= 4);
    assertTrue(demo.cell("root.batch.etl", 5) >= 500);
    assertEquals(0, demo.cell("root.prod", 5));
    assertEquals(total, demo.cell("root", 0));
    assertEquals(3, demo.cell("root", 3));
    // Production waits at least for the second between a warning and the kill.
    long waited = demo.cell("root.prod", 4);
    assertTrue("waited " + waited,
        waited >= 1000 && waited <= demo.number("root.prod lost .* ([\\d,]+) ms") + 1);
  }

  private static void assertAllEnd(List<ProcessHandle> processes) throws Exception {
    assertTrue("two daemons and their containers", processes.size() >= 2 + 8);
    Await.until("the demo's processes to end",
        () -> processes.stream().allMatch(process -> process.info().command().isEmpty()));
  }

  @Test
  public void capacityAgreesWithTheMastersAndStopsCleanly() throws Exception {
    List<ProcessHandle> processes;
    try (RunningDemo demo = new RunningDemo()) {
      assertAgreesWithTheMasters(demo);
      assertEquals("between_queues, for root.prod (inferred)",
          demo.find("^root.batch.etl .*  (.*)"));
      String level = "Queue usage patch level \\S+\\+\\w{8} on Hadoop " + Command.VERSION;
      assertTrue(Pattern.compile(level)
          .matcher(Files.readString(demo.logs().resolve("ResourceManager.log"))).find());
      processes = demo.handle().descendants().toList();
    }
    assertAllEnd(processes);
  }

  @Test
  public void fairAgreesWithTheMastersAndLeavesNothingEvenIfKilled() throws Exception {
    try (RunningDemo demo = new RunningDemo("--scheduler", "Fair")) {
      assertAgreesWithTheMasters(demo);
      assertEquals("fair_share, for root.prod (exact)", demo.find("^root.batch.etl .*  (.*)"));
      List<ProcessHandle> processes = demo.handle().descendants().toList();
      demo.handle().destroyForcibly();
      assertAllEnd(processes);
    }
  }

  @Test
  public void stockShowsNoLostWorkAndEndsByItself() throws Exception {
    String output = Command.run(Command.script("demo"), "--stock", "--scheduler", "fair",
        "--hadoop", Command.VERSION).succeeds("stock Hadoop " + Command.VERSION).output();
    assertTrue(output, Pattern.compile("\nroot +[1-9] +0 +0 +0 +0").matcher(output).find());
  }

  @Test
  public void badOptionsAreNamed() throws Exception {
    Path demo = Command.script("demo");
    Command.run(demo, "--scheduler", "fifo").fails("is fifo, but must be capacity or fair");
    Command.run(demo, "--hadoop", "2.10.2").fails("2.10.2 is not supported");
    Command.run(demo, "--hadoop").fails("--hadoop needs a value");
  }
}
