/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.security.Principal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.servlet.http.HttpServletRequest;

import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.QueueACL;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.QueuePaths;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.RowKey;

/** Who is asking, and what the ResourceManager's ACLs let them see. For one request. */
final class Viewer {
  private final ResourceManager rm;
  private final UserGroupInformation user;
  private final Predicate<RMApp> stockCheck;
  private final Map<ApplicationId, Boolean> verdicts = new HashMap<>();

  Viewer(ResourceManager rm, HttpServletRequest request, Predicate<RMApp> stockCheck) {
    this.rm = rm;
    this.stockCheck = stockCheck;
    Principal principal = request.getUserPrincipal();
    user = principal == null ? null : UserGroupInformation.createRemoteUser(principal.getName());
  }

  /** True for everyone while ACLs are off. */
  boolean isAdministrator() {
    return !rm.getApplicationACLsManager().areACLsEnabled() || isNamedAdministrator();
  }

  /** Whether yarn.admin.acl has them, with ACLs on or off. */
  boolean isNamedAdministrator() {
    return user != null && rm.getApplicationACLsManager().isAdmin(user);
  }

  /**
   * Rows of history: one's own where users are told apart. Otherwise the totals of the queues that
   * one administers, or may submit to and has used: personal queues often let anyone submit.
   */
  Predicate<RowKey> rowFilter(boolean byUser, Function<String, Set<String>> queuesUsedBy) {
    if (isAdministrator() || user == null) {
      boolean all = isAdministrator();
      return key -> all;
    } else if (byUser) {
      return key -> key.user().equals(user.getShortUserName());
    }
    Set<String> used = queuesUsedBy.apply(user.getShortUserName());
    Map<String, Boolean> queues = new ConcurrentHashMap<>();
    return key -> queues.computeIfAbsent(key.queue(), queue -> may(QueueACL.ADMINISTER_QUEUE, queue)
        || (used.contains(queue) && may(QueueACL.SUBMIT_APPLICATIONS, queue)));
  }

  /** ACLs are inherited, so an ancestor answers for a queue that has been deleted. */
  private boolean may(QueueACL acl, String queue) {
    String parent = QueuePaths.parent(queue);
    return rm.getResourceScheduler().checkAccess(user, acl, queue)
        || (parent != null && may(acl, parent));
  }

  /**
   * Stock lists an application that one may not view unless filter-entity-list-by-user is set. All
   * that we say of one is detail, so we leave it out either way.
   */
  boolean maySee(AttemptInfo attempt) {
    return verdicts.computeIfAbsent(attempt.id().getApplicationId(), id -> {
      if (isAdministrator()) {
        return true;
      } else if (user == null) {
        return false;
      }
      RMApp app = rm.getRMContext().getRMApps().get(id);
      if (app == null) {
        // An application's ACLs go with it when the ResourceManager forgets it.
        return user.getShortUserName().equals(attempt.user());
      }
      return hasLostItsQueue(app) ? rm.getApplicationACLsManager()
          .checkAccess(user, ApplicationAccessType.VIEW_APP, app.getUser(), id)
          : stockCheck.test(app);
    });
  }

  /** Stock lets anyone view such an application. */
  private boolean hasLostItsQueue(RMApp app) {
    return rm.getResourceScheduler() instanceof CapacityScheduler
        && ((CapacityScheduler) rm.getResourceScheduler()).getQueue(app.getQueue()) == null;
  }
}
