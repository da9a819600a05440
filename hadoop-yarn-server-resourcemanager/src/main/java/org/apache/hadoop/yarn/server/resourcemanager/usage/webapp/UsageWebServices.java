/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.util.function.BiPredicate;
import java.util.function.Supplier;
import javax.servlet.http.HttpServletRequest;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.StreamingOutput;
import javax.ws.rs.core.UriInfo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.ha.HAServiceProtocol.HAServiceState;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageHooks;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.PrometheusPage;

/**
 * The resource at {@code /ws/v1/cluster/usage}, made anew for each request. It answers with bytes,
 * so that it does not depend on which JSON provider a Hadoop version has.
 */
public final class UsageWebServices {
  /** A standby answers this itself: if it redirected, Prometheus would count the active twice. */
  public static final String METRICS_URI = "/ws/v1/cluster/usage/metrics";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final ResourceManager rm;
  private final BiPredicate<RMApp, HttpServletRequest> mayView;
  private final RMContext context;
  private final UsageState state;

  public UsageWebServices(ResourceManager rm, BiPredicate<RMApp, HttpServletRequest> mayView) {
    this.rm = rm;
    this.mayView = mayView;
    context = rm.getRMContext();
    state = UsageHooks.of(context).state();
  }

  @GET
  @Path("waiting")
  public Response waiting(@Context HttpServletRequest request, @Context UriInfo uri) {
    return answer(() -> json(Response.Status.OK, reports(request, uri).waiting()));
  }

  @GET
  @Path("preemptions")
  public Response preemptions(@Context HttpServletRequest request, @Context UriInfo uri) {
    return answer(() -> json(Response.Status.OK, reports(request, uri).preemptions()));
  }

  @GET
  @Path("metrics")
  public Response metrics(@Context HttpServletRequest request, @Context UriInfo uri) {
    return answer(() -> {
      boolean users = new Parameters(uri).read(reader -> reader.flag("users"));
      if ((users || requiresAdministrator()) && !viewer(request).isAdministrator()) {
        throw new Refusal(Response.Status.FORBIDDEN, "only an administrator may see "
            + (users ? "the series of users" : "metrics on this cluster"));
      }
      PrometheusPage page = context.getHAServiceState() == HAServiceState.ACTIVE
          ? PrometheusPage.ofQueues(state) : PrometheusPage.ofStandby(state);
      if (users) {
        page.addUsers();
      }
      StreamingOutput body = page::writeTo;
      return Response.ok(body).header("Content-Type", PrometheusPage.CONTENT_TYPE).build();
    });
  }

  /** The setting that guards {@code /jmx}. */
  private boolean requiresAdministrator() {
    return rm.getConfig().getBoolean(
        CommonConfigurationKeys.HADOOP_SECURITY_INSTRUMENTATION_REQUIRES_ADMIN, false);
  }

  private LiveReports reports(HttpServletRequest request, UriInfo uri) {
    return new LiveReports(context, state, new Parameters(uri), viewer(request));
  }

  private Viewer viewer(HttpServletRequest request) {
    return new Viewer(rm, request, app -> mayView.test(app, request));
  }

  private Response answer(Supplier<Response> handler) {
    try {
      if (state == null) {
        throw new Refusal(Response.Status.SERVICE_UNAVAILABLE, "a failover is under way");
      }
      return handler.get();
    } catch (Refusal refusal) {
      return json(refusal.status(), JSON.createObjectNode().put("error", refusal.getMessage()));
    }
  }

  private static Response json(Response.Status status, JsonNode tree) {
    StreamingOutput body = out -> JSON.writeValue(out, tree);
    return Response.status(status).entity(body)
        .header("Content-Type", "application/json; charset=utf-8").build();
  }
}
