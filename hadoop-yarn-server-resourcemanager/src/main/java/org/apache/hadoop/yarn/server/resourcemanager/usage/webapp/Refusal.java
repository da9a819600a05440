/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import javax.ws.rs.core.Response;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageHooks;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;

/** An answer with an error status and a message that says why. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Response.Status status;

  Refusal(Response.Status status, String message) {
    super(message);
    this.status = status;
  }

  static Refusal badRequest(String message) {
    return new Refusal(Response.Status.BAD_REQUEST, message);
  }

  static UsageState requireState(RMContext context) {
    UsageState state = UsageHooks.of(context).state();
    if (state == null) {
      throw new Refusal(Response.Status.SERVICE_UNAVAILABLE, "a failover is under way");
    }
    return state;
  }

  JsonNode toJson() {
    return JsonNodeFactory.instance.objectNode().put("error", getMessage());
  }

  Response.Status status() {
    return status;
  }
}
