/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.demo;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;

import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import yarn.usage.cluster.Await;
import yarn.usage.cluster.RealCluster;

/** Two batch queues fill a node; then production claims its half, and they are preempted. */
public final class Demo {
  private static final String ETL = "root.batch.etl";
  private static final String ADHOC = "root.batch.adhoc";
  private static final String PROD = "root.prod";
  private static final String USAGE = "/ws/v1/cluster/usage/";
  private static final int WORK_SECONDS = 4;

  private final long startedAt = Time.monotonicNow();
  private final DemoOptions options;
  private final RealCluster cluster;
  private final List<Tenant> tenants = new ArrayList<>();

  private Demo(DemoOptions options) throws IOException {
    this.options = options;
    cluster = options.cluster(List.of(ETL, ADHOC, PROD));
  }

  public static void main(String[] args) throws IOException {
    Demo demo = new Demo(DemoOptions.fromSystemProperties());
    Runtime.getRuntime().addShutdownHook(new Thread(demo.cluster::close));
    int status = 0;
    try {
      demo.run();
    } catch (Exception e) {
      System.err.println("demo: " + e + "\nThe logs are in " + demo.options.directory());
      status = 1;
    }
    System.exit(status);
  }

  private void run() throws Exception {
    say("Starting a ResourceManager and a NodeManager of " + RealCluster.NODE_GB + " GB: "
        + (options.isStock() ? "stock" : "patched") + " Hadoop " + YarnVersionInfo.getVersion()
        + ", " + options.scheduler().name().toLowerCase(Locale.ROOT) + " scheduler");
    cluster.start(options.patchedJars());
    Tenant etl = join("etl", ETL, 60);
    Tenant adhoc = join("analyst", ADHOC, 20);
    Tenant prod = join("web", PROD, 200);

    say("The batch queues fill the node: 5 containers in " + ETL + ", 3 in " + ADHOC);
    etl.ask(5);
    adhoc.ask(3);
    runUntil("the batch containers", () -> etl.running() == 5 && adhoc.running() == 3);
    runFor(WORK_SECONDS);

    say(PROD + " asks for its half of the node");
    prod.ask(4);
    runUntil("preemption", () -> prod.running() == 4 && etl.running() + adhoc.running() <= 4);
    say("The scheduler has preempted " + (etl.lostContainers() + adhoc.lostContainers())
        + " containers. " + ETL + " asks for its own again");
    etl.ask(etl.lostContainers());
    runFor(2);
    say("Reading /jmx\n");
    report();
    if (options.keep()) {
      keepRunning();
    }
  }

  private void report() throws IOException {
    QueueTable table = new QueueTable(cluster);
    if (!options.isStock()) {
      table.addReasons(cluster);
    }
    table.print(System.out);
    System.out.println("\nWhat the masters saw for themselves, to within a heartbeat:");
    tenants.forEach(tenant -> System.out.println("  " + tenant.tally()));
  }

  private void keepRunning() throws Exception {
    System.out.println("\nResourceManager  " + cluster.web("/cluster")
        + "\nJMX              " + cluster.web("/jmx?qry=Hadoop:name=QueueMetrics,*")
        + (options.isStock() ? "" : "\nQueue usage      " + cluster.web("/cluster/usage?from=-1h")
            + "\nPrometheus       " + cluster.web(USAGE + "metrics")
            + "\nWho waits        " + cluster.web(USAGE + "waiting")
            + "\nWho wastes       " + cluster.web(USAGE + "applications")
            + "\nPreemptions      " + cluster.web(USAGE + "preemptions"))
        + "\nLogs             " + options.directory() + "\nPress Ctrl-C to stop.");
    Random random = new Random();
    while (true) {
      runFor(2 + random.nextInt(6));
      Tenant tenant = tenants.get(random.nextInt(tenants.size()));
      tenant.aimFor(random.nextInt(tenant.queue().equals(ADHOC) ? 4 : RealCluster.NODE_GB + 2));
    }
  }

  private Tenant join(String user, String queue, int usedMb) throws Exception {
    Tenant tenant = new Tenant(cluster.clientConfiguration(), user, queue, usedMb);
    tenants.add(tenant);
    return tenant;
  }

  private void runFor(int seconds) throws Exception {
    long end = Time.monotonicNow() + seconds * 1000L;
    runUntil("time to pass", () -> Time.monotonicNow() >= end);
  }

  private void runUntil(String what, Callable<Boolean> condition) throws Exception {
    Await.until(what, () -> {
      heartbeat();
      return condition.call();
    });
  }

  private void heartbeat() throws Exception {
    cluster.requireAlive();
    for (Tenant tenant : tenants) {
      tenant.heartbeat();
    }
  }

  private void say(String progress) {
    System.out.printf("[%2d s] %s%n", (Time.monotonicNow() - startedAt) / 1000, progress);
  }
}
