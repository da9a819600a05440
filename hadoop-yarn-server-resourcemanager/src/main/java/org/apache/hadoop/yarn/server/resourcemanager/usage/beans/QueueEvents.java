/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.Collections;
import java.util.function.Consumer;

import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Scope;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Tally;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;

/**
 * The calls of {@code QueueMetrics} that are about applications and preemption, under stock's
 * names. They are rare beside those about containers. None throws.
 */
public abstract class QueueEvents extends QueueGetters {
  public void submitApp(String user, boolean unmanagedAM) {
    book(user, tally -> addApp(tally, Count.SUBMITTED, 1, unmanagedAM));
  }

  public void submitAppAttempt(String user, boolean unmanagedAM) {
    book(user, tally -> addApp(tally, Count.PENDING, 1, unmanagedAM));
  }

  public void runAppAttempt(ApplicationId appId, String user, boolean unmanagedAM) {
    book(user, tally -> {
      addApp(tally, Count.PENDING, -1, unmanagedAM);
      addApp(tally, Count.RUNNING, 1, unmanagedAM);
      getUsage().tree().running().start(appId, tally);
    });
  }

  public void finishAppAttempt(ApplicationId appId, boolean isPending, String user,
      boolean unmanagedAM) {
    book(user, tally -> {
      addApp(tally, isPending ? Count.PENDING : Count.RUNNING, -1, unmanagedAM);
      getUsage().tree().running().finish(appId);
    });
  }

  public void finishApp(String user, RMAppState finalState, boolean unmanagedAM) {
    Count end = finalState == RMAppState.KILLED ? Count.KILLED
        : finalState == RMAppState.FAILED ? Count.FAILED : Count.COMPLETED;
    book(user, tally -> addApp(tally, end, 1, unmanagedAM));
  }

  public void moveAppFrom(AppSchedulingInfo app, boolean unmanagedAM) {
    moveApp(app, -1, unmanagedAM);
  }

  public void moveAppTo(AppSchedulingInfo app, boolean unmanagedAM) {
    moveApp(app, 1, unmanagedAM);
  }

  public void activateApp(String user) {
    book(user, tally -> tally.add(Count.ACTIVE_APPLICATIONS.slot(), 1));
  }

  public void deactivateApp(String user) {
    book(user, tally -> tally.add(Count.ACTIVE_APPLICATIONS.slot(), -1));
  }

  public void incrActiveUsers() {
    bookHere(tally -> tally.add(Count.ACTIVE_USERS.slot(), 1));
  }

  public void decrActiveUsers() {
    bookHere(tally -> tally.add(Count.ACTIVE_USERS.slot(), -1));
  }

  /** The ResourceManager calls neither this nor those below: the ledger sees them for itself. */
  public void preemptContainer() {
    book(null, tally -> tally.add(Count.PREEMPTED_CONTAINERS.slot(), 1));
  }

  public void updatePreemptedMemoryMBSeconds(long mbSeconds) {
    book(null, tally -> tally.add(Count.PREEMPTED_MB_SECONDS.slot(), mbSeconds));
  }

  public void updatePreemptedVcoreSeconds(long vcoreSeconds) {
    book(null, tally -> tally.add(Count.PREEMPTED_VCORE_SECONDS.slot(), vcoreSeconds));
  }

  public void updatePreemptedResources(Resource res) {
    book(null, tally -> {
      tally.add(Count.PREEMPTED_MB.slot(), res.getMemorySize());
      tally.add(Count.PREEMPTED_VCORES.slot(), res.getVirtualCores());
    });
  }

  /** Stock has no way to read what this adds up. */
  public void updatePreemptedForCustomResources(Resource res) {
  }

  public void updatePreemptedSecondsForCustomResources(Resource res, long seconds) {
    book(null, tally -> {
      ResourceInformation[] parts = res.getResources();
      for (int i = Work.FIRST_CUSTOM; i < parts.length; i++) {
        tally.add(Holding.preemptedSecondsSlot(i), parts[i].getValue() * seconds);
      }
    });
  }

  public void addAppAttemptFirstContainerAllocationDelay(long latency) {
    BeanGuard.run(() -> getUsage().tree().ledger()
        .addFirstContainerDelay(getUsage().scope(), Math.max(0, latency)));
  }

  /** On this bean, that user's, and the same of each ancestor. */
  final void book(String user, Consumer<Tally> change) {
    try {
      BeanTree tree = getUsage().tree();
      synchronized (tree.ledger()) {
        change.accept(upwards(user));
      }
      tree.registrar().flush();
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  /** On this bean alone. */
  final void bookHere(Consumer<Tally> change) {
    try {
      synchronized (getUsage().tree().ledger()) {
        change.accept(getUsage().alone());
      }
    } catch (Throwable fault) {
      BeanGuard.count(fault);
    }
  }

  /** Needs the ledger's lock. A user's bean has nothing above it. */
  final Tally upwards(String user) {
    BeanUsage usage = getUsage();
    Scope scope = usage.scope();
    if (scope.isWholeQueue()) {
      return usage.queue().talliesOf(user).ofQueue();
    }
    return scope.user() != null ? usage.alone()
        : usage.queue().talliesOf(user).resolve(Collections.singletonList(scope.partition()));
  }

  private void moveApp(AppSchedulingInfo app, int change, boolean unmanagedAM) {
    BeanGuard.run(() -> {
      ApplicationId id = app.getApplicationId();
      Count state = app.isPending() ? Count.PENDING : Count.RUNNING;
      book(app.getUser(), tally -> {
        addApp(tally, state, change, unmanagedAM);
        getUsage().tree().running().move(id, change > 0 ? tally : null);
      });
    });
  }

  private static void addApp(Tally tally, Count count, int change, boolean unmanagedAM) {
    tally.add(count.slot(), change);
    if (unmanagedAM) {
      tally.add(count.unmanaged().slot(), change);
    }
  }
}
