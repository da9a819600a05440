/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.util.function.BiPredicate;
import java.util.function.Supplier;
import javax.servlet.http.HttpServletRequest;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.Response;

import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;

/** The resource at {@code /ws/v1/cluster/usage}, made anew for each request. */
public final class UsageWebServices {
  private final ResourceManager rm;
  private final BiPredicate<RMApp, HttpServletRequest> mayView;

  public UsageWebServices(ResourceManager rm, BiPredicate<RMApp, HttpServletRequest> mayView) {
    this.rm = rm;
    this.mayView = mayView;
  }

  @GET
  @Path("waiting")
  public Response waiting(@Context HttpServletRequest request) {
    return answer(() -> Json.response(Response.Status.OK, reports(request).waiting()));
  }

  @GET
  @Path("preemptions")
  public Response preemptions(@Context HttpServletRequest request) {
    return answer(() -> Json.response(Response.Status.OK, reports(request).preemptions()));
  }

  private LiveReports reports(HttpServletRequest request) {
    RMContext context = rm.getRMContext();
    return new LiveReports(
        context, Refusal.requireState(context), new Parameters(request), viewer(request));
  }

  private Viewer viewer(HttpServletRequest request) {
    return new Viewer(rm, request, app -> mayView.test(app, request));
  }

  private static Response answer(Supplier<Response> handler) {
    try {
      return handler.get();
    } catch (Refusal refusal) {
      return Json.response(refusal.status(), refusal.toJson());
    }
  }
}
