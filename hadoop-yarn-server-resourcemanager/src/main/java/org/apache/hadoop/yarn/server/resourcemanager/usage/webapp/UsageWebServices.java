/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.IOException;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import javax.servlet.http.HttpServletRequest;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.StreamingOutput;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.HistorySettings;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Unavailable;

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
    return answer(request, client -> {
      UsageState state = Refusal.requireState(rm.getRMContext());
      if (!state.settings().history().isEnabled()) {
        throw new Refusal(Response.Status.NOT_FOUND, HistorySettings.ENABLED + " is false");
      } else if (state.history() == null) {
        throw new Unavailable("history has not started");
      }
      ReportWriter report = new HistoryRequest(
          rm.getRMContext(), state, new Parameters(request), viewer(request)).answer(client);
      return new Answer(report.headers(), report.download());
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

  private Response list(HttpServletRequest request,
      BiFunction<RMContext, Listing, JsonNode> report) {
    RMContext context = rm.getRMContext();
    return answer(request, client -> {
      Listing listing = new Listing(context, new Parameters(request), viewer(request));
      return new Answer(Response.ok().header("Content-Type", Json.CONTENT_TYPE),
          ReaderBudget.makeList(() -> Json.download(report.apply(context, listing), client)));
    });
  }

  private Viewer viewer(HttpServletRequest request) {
    return new Viewer(rm, request, app -> mayView.test(app, request));
  }

  /** The request keeps its seat until the last byte is sent. */
  private static Response answer(HttpServletRequest request, Function<Client, Answer> handler) {
    Client client = new Client();
    Closer held = Closer.create();
    boolean isSending = false;
    try {
      held.register(ReaderBudget.REQUESTS.take(1, client::hangUp));
      Answer answer = handler.apply(client);
      held.register(answer.body);
      StreamingOutput body = out -> {
        try {
          answer.body.sendTo(out);
        } catch (IOException e) {
          // Clients do leave, and Jersey would log a stack trace for each.
          client.hangUp();
        } finally {
          held.close();
        }
      };
      // With a length, a download that was cut off fails in the client.
      Response response =
          answer.headers.header("Content-Length", answer.body.length()).entity(body).build();
      isSending = !"HEAD".equals(request.getMethod());
      return response;
    } catch (Unavailable | IOException e) {
      return Refusal.unavailable(e.getMessage()).toResponse();
    } catch (Refusal refusal) {
      return refusal.toResponse();
    } finally {
      if (!isSending) {
        IOUtils.closeStream(held);
      }
    }
  }

  private static final class Answer {
    private final Response.ResponseBuilder headers;
    private final Download body;

    Answer(Response.ResponseBuilder headers, Download body) {
      this.headers = headers;
      this.body = body;
    }
  }
}
