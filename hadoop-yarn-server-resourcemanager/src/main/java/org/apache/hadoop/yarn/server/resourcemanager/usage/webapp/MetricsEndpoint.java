/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.IOException;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import javax.ws.rs.core.Response;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.ha.HAServiceProtocol.HAServiceState;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;
import org.apache.hadoop.yarn.server.resourcemanager.usage.export.PrometheusPage;

/**
 * Serves the Prometheus page from the web application's filter: after authentication, but before a
 * standby would redirect, which would make Prometheus count the active twice, and before JAX-RS,
 * which would take as long as a small page does.
 */
public final class MetricsEndpoint {
  private static final String PATH = "/ws/v1/cluster/usage/metrics";

  private MetricsEndpoint() {
  }

  /** Returns false, and does nothing, if the request is for something else. */
  public static boolean serve(RMContext context, HttpServletRequest request,
      HttpServletResponse response) throws IOException {
    String uri = request.getRequestURI();
    if (!(PATH.equals(uri) || (PATH + "/").equals(uri)) || !"GET".equals(request.getMethod())) {
      return false;
    }
    try {
      PrometheusPage page = page(context, request);
      response.setContentType(PrometheusPage.CONTENT_TYPE);
      response.setBufferSize(PrometheusPage.CHUNK_BYTES);
      page.writeTo(response.getOutputStream());
    } catch (Refusal refusal) {
      response.setStatus(refusal.status().getStatusCode());
      response.setContentType(Json.CONTENT_TYPE);
      Json.write(refusal.toJson(), response.getOutputStream());
    }
    return true;
  }

  private static PrometheusPage page(RMContext context, HttpServletRequest request) {
    UsageState state = Refusal.requireState(context);
    Parameters parameters = new Parameters(request);
    parameters.allowOnly("users");
    boolean users = parameters.flag("users");
    Viewer viewer = new Viewer(context.getResourceManager(), request, app -> false);
    if ((users && !viewer.isAdministrator())
        || (isJmxGuarded(context.getYarnConfiguration()) && !viewer.isNamedAdministrator())) {
      throw new Refusal(Response.Status.FORBIDDEN, "only an administrator may see "
          + (users ? "the series of users" : "metrics on this cluster"));
    }
    PrometheusPage page = context.getHAServiceState() == HAServiceState.ACTIVE
        ? PrometheusPage.ofQueues(state) : PrometheusPage.ofStandby(state);
    if (users) {
      page.addUsers();
    }
    return page;
  }

  private static boolean isJmxGuarded(Configuration conf) {
    return conf.getBoolean(CommonConfigurationKeys.HADOOP_SECURITY_AUTHORIZATION, false)
        && conf.getBoolean(CommonConfigurationKeys.HADOOP_SECURITY_INSTRUMENTATION_REQUIRES_ADMIN,
            false);
  }
}
