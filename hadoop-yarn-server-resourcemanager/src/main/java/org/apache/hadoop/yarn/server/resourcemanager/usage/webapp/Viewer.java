/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.security.Principal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import javax.servlet.http.HttpServletRequest;

import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.AttemptInfo;
import org.apache.hadoop.yarn.server.security.ApplicationACLsManager;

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
    ApplicationACLsManager acls = rm.getApplicationACLsManager();
    return !acls.areACLsEnabled() || (user != null && acls.isAdmin(user));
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
      // An application's ACLs go with it when the ResourceManager forgets it.
      RMApp app = rm.getRMContext().getRMApps().get(id);
      return app == null ? user.getShortUserName().equals(attempt.user()) : stockCheck.test(app);
    });
  }
}
