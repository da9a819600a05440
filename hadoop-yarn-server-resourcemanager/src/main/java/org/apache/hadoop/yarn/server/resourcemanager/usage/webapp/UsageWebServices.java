/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import javax.servlet.http.HttpServletRequest;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.Response;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.History;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Query;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Report;

/** The resource at {@code /ws/v1/cluster/usage}, made anew for each request. */
public final class UsageWebServices {
  private final ResourceManager rm;
  private final BiPredicate<RMApp, HttpServletRequest> mayView;

  public UsageWebServices(ResourceManager rm, BiPredicate<RMApp, HttpServletRequest> mayView) {
    this.rm = rm;
    this.mayView = mayView;
  }

  @GET
  public Response history(@Context HttpServletRequest request) {
    return answer(() -> {
      UsageState state = Refusal.requireState(rm.getRMContext());
      if (!state.settings().history().isEnabled()) {
        throw new Refusal(Response.Status.NOT_FOUND, HistorySettings.ENABLED + " is false");
      } else if (state.history() == null) {
        throw new Refusal(Response.Status.SERVICE_UNAVAILABLE, "history has not started");
      }
      Viewer viewer = viewer(request);
      HistoryRequest asked =
          new HistoryRequest(rm.getRMContext(), state, new Parameters(request), viewer);
      HistoryRequest.Format format = asked.format();
      Query query = asked.query();
      Report report = run(state.history(), query);
      ReportWriter writer = new ReportWriter(report,
          new ReportColumns(query, report, state.settings().prices(), asked),
          state.settings().history().zone());
      return format == HistoryRequest.Format.CSV
          ? writer.csv() : writer.json(!viewer.isAdministrator());
    });
  }

  @GET
  @Path("waiting")
  public Response waiting(@Context HttpServletRequest request) {
    return list(request, (context, listing) -> new LiveReports(context, listing).waiting());
  }

  @GET
  @Path("preemptions")
  public Response preemptions(@Context HttpServletRequest request) {
    return list(request, (context, listing) -> new LiveReports(context, listing).preemptions());
  }

  @GET
  @Path("applications")
  public Response applications(@Context HttpServletRequest request) {
    return list(request, (context, listing) ->
        new ConsumptionReports(context, listing).applications());
  }

  @GET
  @Path("containers")
  public Response containers(@Context HttpServletRequest request) {
    return list(request, (context, listing) ->
        new ConsumptionReports(context, listing).containers());
  }

  @GET
  @Path("nodes")
  public Response nodes(@Context HttpServletRequest request) {
    return list(request, (context, listing) -> new ConsumptionReports(context, listing).nodes());
  }

  private static Report run(History history, Query query) {
    try {
      return history.answer(query);
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest(e.getMessage());
    } catch (RejectedExecutionException e) {
      throw new Refusal(Response.Status.SERVICE_UNAVAILABLE, "too many queries are waiting");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Refusal(Response.Status.SERVICE_UNAVAILABLE, "the web server is stopping");
    }
  }

  private Response list(HttpServletRequest request,
      BiFunction<RMContext, Listing, JsonNode> report) {
    RMContext context = rm.getRMContext();
    return answer(() -> Json.response(Response.Status.OK, report.apply(context,
        new Listing(context, new Parameters(request), viewer(request)))));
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
