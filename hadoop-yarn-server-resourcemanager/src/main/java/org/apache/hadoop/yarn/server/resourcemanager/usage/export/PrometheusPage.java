/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableList;
import org.apache.hadoop.yarn.server.resourcemanager.usage.UsageState;

/** One scrape's page. Its figures are taken first, and no lock is held while it is written. */
public final class PrometheusPage {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";
  /** The page is written in pieces of this size; smaller ones cost more system calls. */
  public static final int CHUNK_BYTES = 1 << 18;

  static final List<Family> FAMILIES = ImmutableList.<Family>builder()
      .add(Family.plain("yarn_resourcemanager_active", "",
          "1 on the active ResourceManager, and 0 on a standby, which has no queue series",
          (scrape, out) -> out.sample(TextFormat.NONE, scrape.isActive() ? 1 : 0)))
      .add(Family.plain("yarn_usage_hook_errors_total", "", HealthBean.HOOK_ERRORS.description(),
          (scrape, out) -> out.sample(TextFormat.NONE, (double) scrape.state().guard().errors())))
      .add(Family.plain("yarn_usage_reports_dropped_total", "",
          HealthBean.REPORTS_DROPPED.description(), (scrape, out) ->
              out.sample(TextFormat.NONE, (double) scrape.state().consumption().dropped())))
      .add(Family.plain("yarn_usage_history_store_down", "", HealthBean.HISTORY_DOWN.description(),
          (scrape, out) -> out.sample(TextFormat.NONE, HealthBean.historyDown(scrape.state()))))
      .addAll(StockFamilies.declare())
      .addAll(LedgerFamilies.declare())
      .build();

  private final Scrape scrape;

  private PrometheusPage(Scrape scrape) {
    this.scrape = scrape;
  }

  public static PrometheusPage ofStandby(UsageState state) {
    return new PrometheusPage(Scrape.ofStandby(state));
  }

  public static PrometheusPage ofQueues(UsageState state) {
    return new PrometheusPage(Scrape.ofQueues(state));
  }

  public void addUsers() {
    scrape.addUsers();
  }

  public void writeTo(OutputStream stream) throws IOException {
    TextFormat out = new TextFormat(stream);
    for (Family family : FAMILIES) {
      family.write(scrape, out);
    }
    out.flush();
  }
}
