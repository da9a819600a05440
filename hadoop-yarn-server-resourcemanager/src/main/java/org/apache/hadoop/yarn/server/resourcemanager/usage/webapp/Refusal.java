/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.IOException;
import java.util.Map;
import javax.servlet.http.HttpServletResponse;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.StreamingOutput;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageHooks;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;

/** An answer with an error status and a message that says why. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final String RETRY_AFTER_SECONDS = "5";

  private final Response.Status status;

  Refusal(Response.Status status, String message) {
    super(message);
    this.status = status;
  }

  static Refusal badRequest(String message) {
    return new Refusal(Response.Status.BAD_REQUEST, message);
  }

  static Refusal unavailable(String message) {
    return new Refusal(Response.Status.SERVICE_UNAVAILABLE, message);
  }

  static UsageState requireState(RMContext context) {
    UsageState state = UsageHooks.of(context).state();
    if (state == null) {
      throw unavailable("a failover is under way");
    }
    return state;
  }

  Response toResponse() {
    StreamingOutput body = out -> Json.write(toJson(), out);
    Response.ResponseBuilder response = Response.status(status).entity(body);
    headers().forEach(response::header);
    return response.build();
  }

  void sendTo(HttpServletResponse response) throws IOException {
    response.setStatus(status.getStatusCode());
    headers().forEach(response::setHeader);
    Json.write(toJson(), response.getOutputStream());
  }

  private Map<String, String> headers() {
    return status == Response.Status.SERVICE_UNAVAILABLE
        ? ImmutableMap.of("Content-Type", Json.CONTENT_TYPE, "Retry-After", RETRY_AFTER_SECONDS)
        : ImmutableMap.of("Content-Type", Json.CONTENT_TYPE);
  }

  private JsonNode toJson() {
    return JsonNodeFactory.instance.objectNode().put("error", getMessage());
  }
}
