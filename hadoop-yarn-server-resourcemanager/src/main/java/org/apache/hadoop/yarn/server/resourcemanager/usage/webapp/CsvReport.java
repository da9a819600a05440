/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.ws.rs.core.Response;

import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Report;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.ReportRow;

/**
 * An answer from history as CSV. A saved file has lost its response's headers, so each row says
 * which period the answer covers, and how much of that was recorded.
 */
final class CsvReport extends ReportWriter {
  private static final Pattern FORMULA = Pattern.compile("[\\x00- ]*[-=+@]");
  private static final int SHARE_DECIMALS = 6;

  private final Report report;
  private final ZoneId zone;
  private final Map<String, Function<ReportRow, ?>> columns;
  private final Map<String, String> period = new LinkedHashMap<>();
  private final Writer text;
  private boolean hasRows;

  CsvReport(Download download, Report report, ReportColumns columns, ZoneId zone)
      throws IOException {
    super(download);
    this.report = report;
    this.zone = zone;
    this.columns = new LinkedHashMap<>(columns.all());
    if (this.columns.containsKey("from")) {
      this.columns.put("stepRecordedShare", row -> recordedShare(row.from(), row.to()));
    }
    period.put("periodFrom", cell(Instant.ofEpochMilli(report.from())));
    period.put("periodTo", cell(Instant.ofEpochMilli(report.to())));
    period.put("periodRecordedShare", cell(recordedShare(report.from(), report.to())));
    text = new BufferedWriter(new OutputStreamWriter(download.output(), StandardCharsets.UTF_8));
    writeLine(this.columns.keySet().stream(), period.keySet());
  }

  @Override
  public void add(ReportRow row) throws IOException {
    hasRows = true;
    writeLine(columns.values().stream().map(column -> column.apply(row)), period.values());
  }

  @Override
  public void finish() throws IOException {
    if (!hasRows && hasGaps()) {
      // A header alone would say that nothing ran.
      writeLine(columns.keySet().stream().map(name -> null), period.values());
    }
    text.flush();
  }

  @Override
  Response.ResponseBuilder headers() {
    Response.ResponseBuilder response = Response.ok()
        .header("Content-Type", "text/csv; charset=utf-8")
        .header("Content-Disposition", "attachment; filename=queue-usage"
            + (hasGaps() || !report.problems().isEmpty() ? "-with-gaps" : "") + ".csv")
        .header("X-Usage-Range", report.from() + "-" + report.to())
        .header("X-Usage-Gaps", StringUtils.abbreviate(report.unknown().toString(), 1000))
        .header("X-Usage-Survivors-Only",
            StringUtils.abbreviate(report.estimated().toString(), 1000));
    report.problems().stream().limit(5).forEach(problem -> response.header("X-Usage-Problem",
        StringUtils.abbreviate(StringEscapeUtils.escapeJava(problem), 500)));
    return response;
  }

  private boolean hasGaps() {
    return report.recordedMs(report.from(), report.to()) < report.to() - report.from();
  }

  /** Rounded down, so that it is 1 only if nothing is missing. */
  private BigDecimal recordedShare(long from, long to) {
    return BigDecimal.valueOf(report.recordedMs(from, to))
        .divide(BigDecimal.valueOf(Math.max(1, to - from)), SHARE_DECIMALS, RoundingMode.DOWN);
  }

  private void writeLine(Stream<?> values, Collection<String> lastCells) throws IOException {
    text.write(Stream.concat(values.map(this::cell), lastCells.stream())
        .collect(Collectors.joining(",", "", "\r\n")));
  }

  private String cell(Object value) {
    if (value instanceof Instant) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(((Instant) value).atZone(zone));
    } else if (value instanceof String) {
      String name = (String) value;
      // A spreadsheet would run it as a formula.
      return StringEscapeUtils.escapeCsv(FORMULA.matcher(name).lookingAt() ? "'" + name : name);
    }
    return Objects.toString(value, "");
  }
}
