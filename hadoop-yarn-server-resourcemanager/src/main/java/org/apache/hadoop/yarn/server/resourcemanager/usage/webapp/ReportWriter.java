/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.StreamingOutput;

import com.fasterxml.jackson.core.JsonGenerator;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Report;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.ReportRow;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Spans;

/** Writes an answer from history, as JSON or CSV. */
final class ReportWriter {
  private static final Pattern FORMULA = Pattern.compile("[\\x00- ]*[-=+@]");

  private final Report report;
  private final Map<String, Function<ReportRow, ?>> columns;
  private final ZoneId zone;

  ReportWriter(Report report, ReportColumns columns, ZoneId zone) {
    this.report = report;
    this.columns = columns.all();
    this.zone = zone;
  }

  Response json(boolean restricted) {
    StreamingOutput body = out -> {
      try (JsonGenerator json = Json.generator(out)) {
        json.writeStartObject();
        json.writeNumberField("from", report.from());
        json.writeNumberField("to", report.to());
        json.writeStringField("timeZone", zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId());
        json.writeNumberField("resolutionMs", report.resolution().toMillis());
        json.writeBooleanField("restricted", restricted);
        json.writeArrayFieldStart("gaps");
        writeGaps(json, report.unknown(), false);
        writeGaps(json, report.estimated(), true);
        json.writeEndArray();
        json.writeObjectField("problems", report.problems());
        json.writeArrayFieldStart("rows");
        for (ReportRow row : report.rows()) {
          writeRow(json, row);
        }
        json.writeEndArray();
        json.writeEndObject();
      }
    };
    return Response.ok(body).header("Content-Type", Json.CONTENT_TYPE).build();
  }

  /** A table has no place for what is missing from it, so that goes into the response's headers. */
  Response csv() {
    StreamingOutput body = out -> {
      Writer text = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
      text.write(line(columns.keySet().stream()));
      for (ReportRow row : report.rows()) {
        text.write(line(columns.values().stream().map(column -> column.apply(row))));
      }
      text.flush();
    };
    boolean isWhole = report.problems().isEmpty() && report.unknown().list().isEmpty()
        && report.estimated().list().isEmpty();
    Response.ResponseBuilder response = Response.ok(body)
        .header("Content-Type", "text/csv; charset=utf-8")
        .header("Content-Disposition", "attachment; filename=queue-usage"
            + (isWhole ? "" : "-with-gaps") + ".csv")
        .header("X-Usage-Range", report.from() + "-" + report.to())
        .header("X-Usage-Gaps", StringUtils.abbreviate(report.unknown().toString(), 1000))
        .header("X-Usage-Survivors-Only",
            StringUtils.abbreviate(report.estimated().toString(), 1000));
    report.problems().stream().limit(5).forEach(problem -> response.header("X-Usage-Problem",
        StringUtils.abbreviate(StringEscapeUtils.escapeJava(problem), 500)));
    return response.build();
  }

  private static void writeGaps(JsonGenerator json, Spans spans, boolean survivorsCharged)
      throws IOException {
    for (Range<Long> span : spans.list()) {
      json.writeStartObject();
      json.writeNumberField("from", span.lowerEndpoint());
      json.writeNumberField("to", span.upperEndpoint());
      json.writeBooleanField("survivorsCharged", survivorsCharged);
      json.writeEndObject();
    }
  }

  private void writeRow(JsonGenerator json, ReportRow row) throws IOException {
    json.writeStartObject();
    for (Map.Entry<String, Function<ReportRow, ?>> column : columns.entrySet()) {
      Object value = column.getValue().apply(row);
      json.writeFieldName(column.getKey());
      if (value instanceof Long) {
        json.writeNumber((Long) value);
      } else {
        json.writeObject(value instanceof Instant ? ((Instant) value).toEpochMilli() : value);
      }
    }
    json.writeEndObject();
  }

  private String line(Stream<?> values) {
    return values.map(this::cell).collect(Collectors.joining(",", "", "\r\n"));
  }

  private String cell(Object value) {
    if (value instanceof Instant) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(((Instant) value).atZone(zone));
    } else if (value instanceof String) {
      String text = (String) value;
      // A spreadsheet would run it as a formula.
      return StringEscapeUtils.escapeCsv(FORMULA.matcher(text).lookingAt() ? "'" + text : text);
    }
    return Objects.toString(value, "");
  }
}
