/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.IOException;
import java.util.Objects;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import javax.ws.rs.core.Response;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.ha.HAServiceProtocol.HAServiceState;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.beans.BeanGuard;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.PrometheusPage;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Unavailable;
import org.apache.hadoop.yarn.webapp.WebApps;

/**
 * Serves the Prometheus page from the web application's filter: after authentication, but before a
 * standby would redirect, which would make Prometheus count the active twice, and before JAX-RS,
 * which would take as long as a small page does.
 */
public final class MetricsEndpoint {
  /** Only there to be mapped: the filter answers before it. */
  public static final class ShortPath extends HttpServlet {
    private static final long serialVersionUID = 1L;
  }

  private static final String PATH = "/ws/v1/cluster/usage/metrics";
  /** Hadoop's whitelist of paths that need no Kerberos ticket takes only those of one segment. */
  private static final String SHORT_PATH = "/queue_metrics";
  private static final String AUTHENTICATION = "hadoop.http.authentication.";

  private MetricsEndpoint() {
  }

  /** The whitelist goes by the servlet path, which is empty where Jersey's servlet has "/*". */
  public static void mapShortPath(WebApps.Builder<?> builder) {
    BeanGuard.run(() -> builder.withServlet("queue-metrics", SHORT_PATH, ShortPath.class));
  }

  /** Returns false, and does nothing, if the request is for something else. */
  public static boolean serve(RMContext context, HttpServletRequest request,
      HttpServletResponse response) throws IOException {
    String uri = Objects.toString(request.getRequestURI(), "").replaceFirst("/$", "");
    // All that the whitelist lets in must end here, however its URI is spelled.
    if (!PATH.equals(uri) && !SHORT_PATH.equals(uri)
        && !SHORT_PATH.equals(request.getServletPath())) {
      return false;
    } else if (!"GET".equals(request.getMethod()) && !"HEAD".equals(request.getMethod())) {
      response.setHeader("Allow", "GET, HEAD");
      response.setStatus(HttpServletResponse.SC_METHOD_NOT_ALLOWED);
      return true;
    }
    Seats.Seat seat = null;
    try {
      seat = ReaderBudget.takeForScrape(Refusal.requireState(context), new Client());
      PrometheusPage page = page(context, request);
      response.setContentType(PrometheusPage.CONTENT_TYPE);
      response.setBufferSize(PrometheusPage.CHUNK_BYTES);
      page.writeTo(response.getOutputStream());
    } catch (Unavailable e) {
      Refusal.unavailable(e.getMessage()).sendTo(response);
    } catch (Refusal refusal) {
      refusal.sendTo(response);
    } finally {
      IOUtils.closeStream(seat);
    }
    return true;
  }

  private static PrometheusPage page(RMContext context, HttpServletRequest request) {
    UsageState state = Refusal.requireState(context);
    Parameters parameters = new Parameters(request);
    parameters.allowOnly("users");
    boolean users = parameters.flag("users");
    checkAccess(context, request, users);
    PrometheusPage page = context.getHAServiceState() == HAServiceState.ACTIVE
        ? PrometheusPage.ofQueues(state) : PrometheusPage.ofStandby(state);
    if (users) {
      page.addUsers();
    }
    return page;
  }

  private static void checkAccess(RMContext context, HttpServletRequest request, boolean users) {
    Configuration conf = context.getYarnConfiguration();
    Viewer viewer = new Viewer(context.getResourceManager(), request, app -> false);
    if (isWhitelisted(conf, request)) {
      // Whatever the ACLs say: by default, they make an administrator even of someone unknown.
      if (users) {
        throw new Refusal(Response.Status.FORBIDDEN, SHORT_PATH + " asks nobody's name, so only "
            + PATH + " shows the series of users, to an administrator");
      }
    } else if ((users && !viewer.isAdministrator())
        || (isJmxGuarded(conf) && !viewer.isNamedAdministrator())) {
      throw new Refusal(Response.Status.FORBIDDEN, "only an administrator may see "
          + (users ? "the series of users" : "metrics on this cluster"));
    }
  }

  /** Whether the operator has opened this path to all. Simple authentication ignores the list. */
  private static boolean isWhitelisted(Configuration conf, HttpServletRequest request) {
    return SHORT_PATH.equals(request.getServletPath())
        && !"simple".equalsIgnoreCase(conf.getTrimmed(AUTHENTICATION + "type", "simple"))
        && conf.getTrimmedStringCollection(AUTHENTICATION + "kerberos.endpoint.whitelist")
            .contains(SHORT_PATH);
  }

  private static boolean isJmxGuarded(Configuration conf) {
    return conf.getBoolean(CommonConfigurationKeys.HADOOP_SECURITY_AUTHORIZATION, false)
        && conf.getBoolean(CommonConfigurationKeys.HADOOP_SECURITY_INSTRUMENTATION_REQUIRES_ADMIN,
            false);
  }
}
