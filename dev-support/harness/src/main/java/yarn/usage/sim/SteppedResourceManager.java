/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.sim;

import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventDispatcher;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEvent;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.ApplicationMasterLauncher;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.util.Clock;

/** A ResourceManager whose caller can wait until it is idle, and sets its usage clock. */
final class SteppedResourceManager extends ResourceManager {
  private final Clock usageClock;
  private final boolean servesWeb;
  private volatile CountingDispatcher dispatcher;

  SteppedResourceManager(Clock usageClock, boolean servesWeb) {
    this.usageClock = usageClock;
    this.servesWeb = servesWeb;
  }

  /** Overrides a method that the patches add; stock never calls it. */
  public Clock createUsageClock() {
    return usageClock;
  }

  void awaitIdle() throws InterruptedException {
    dispatcher.awaitIdle();
  }

  @Override
  protected Dispatcher createDispatcher() {
    dispatcher = new CountingDispatcher();
    return dispatcher;
  }

  /** The scheduler shares the main dispatcher's thread, so that one count covers both. */
  @Override
  protected EventHandler<SchedulerEvent> createSchedulerEventDispatcher() {
    ResourceScheduler target = scheduler;
    return new EventDispatcher<SchedulerEvent>(target, "unused") {
      @Override
      public void handle(SchedulerEvent event) {
        target.handle(event);
      }
    };
  }

  @Override
  protected ApplicationMasterLauncher createAMLauncher() {
    return new ApplicationMasterLauncher(getRMContext()) {
      @Override
      public synchronized void handle(AMLauncherEvent event) {
        // SimApp launches its own master.
      }
    };
  }

  @Override
  protected void startWepApp() {
    if (servesWeb) {
      super.startWepApp();
    }
  }

  @SuppressWarnings({"rawtypes", "unchecked"}) // as upstream declares these methods
  private static final class CountingDispatcher extends AsyncDispatcher {
    private final Object lock = new Object();
    private int unhandled;

    @Override
    public EventHandler<Event> getEventHandler() {
      EventHandler<Event> queue = super.getEventHandler();
      return event -> {
        synchronized (lock) {
          unhandled++;
        }
        queue.handle(event);
      };
    }

    @Override
    protected void dispatch(Event event) {
      super.dispatch(event);
      synchronized (lock) {
        if (--unhandled == 0) {
          lock.notifyAll();
        }
      }
    }

    void awaitIdle() throws InterruptedException {
      synchronized (lock) {
        while (unhandled > 0) {
          lock.wait();
        }
      }
    }
  }
}
