/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.Function;
import javax.ws.rs.core.Response;

import com.fasterxml.jackson.core.JsonGenerator;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Report;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.ReportRow;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Spans;

/** An answer from history as JSON. */
final class JsonReport extends ReportWriter {
  private final Map<String, Function<ReportRow, ?>> columns;
  private final JsonGenerator json;

  JsonReport(Download download, Report report, ReportColumns columns, ZoneId zone,
      boolean restricted) throws IOException {
    super(download);
    this.columns = columns.all();
    json = Json.generator(download.output());
    try {
      json.writeStartObject();
      json.writeNumberField("from", report.from());
      json.writeNumberField("to", report.to());
      json.writeStringField("timeZone", zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId());
      json.writeNumberField("resolutionMs", report.resolution().toMillis());
      json.writeBooleanField("restricted", restricted);
      json.writeArrayFieldStart("gaps");
      writeGaps(report.unknown(), false);
      writeGaps(report.estimated(), true);
      json.writeEndArray();
      json.writeObjectField("problems", report.problems());
      json.writeArrayFieldStart("rows");
    } catch (IOException | RuntimeException e) {
      download.close();
      throw e;
    }
  }

  @Override
  public void add(ReportRow row) throws IOException {
    json.writeStartObject();
    for (Map.Entry<String, Function<ReportRow, ?>> column : columns.entrySet()) {
      Object value = column.getValue().apply(row);
      json.writeFieldName(column.getKey());
      if (value instanceof Long) {
        json.writeNumber((Long) value);
      } else if (value == null) {
        json.writeNull();
      } else {
        json.writeObject(value instanceof Instant ? ((Instant) value).toEpochMilli() : value);
      }
    }
    json.writeEndObject();
  }

  @Override
  public void finish() throws IOException {
    json.writeEndArray();
    json.writeEndObject();
    json.close();
  }

  @Override
  Response.ResponseBuilder headers() {
    return Response.ok().header("Content-Type", Json.CONTENT_TYPE);
  }

  private void writeGaps(Spans spans, boolean survivorsCharged) throws IOException {
    for (Range<Long> span : spans.list()) {
      json.writeStartObject();
      json.writeNumberField("from", span.lowerEndpoint());
      json.writeNumberField("to", span.upperEndpoint());
      json.writeBooleanField("survivorsCharged", survivorsCharged);
      json.writeEndObject();
    }
  }
}
