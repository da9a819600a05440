/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import javax.ws.rs.core.Response;

import org.apache.hadoop.yarn.server.resourcemanager.usage.history.ReportSink;

/** Writes an answer from history into a download. */
abstract class ReportWriter implements ReportSink {
  private final Download download;

  ReportWriter(Download download) {
    this.download = download;
  }

  /** The response, but for its body. */
  abstract Response.ResponseBuilder headers();

  final Download download() {
    return download;
  }

  @Override
  public final void close() {
    download.close();
  }
}
