/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.IOException;
import java.io.OutputStream;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import org.apache.hadoop.yarn.server.resourcemanager.usage.history.Unavailable;

/** Answers as bytes, so that they do not depend on which JSON provider a Hadoop version has. */
final class Json {
  static final String CONTENT_TYPE = "application/json; charset=utf-8";

  private static final ObjectMapper MAPPER =
      new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);

  private Json() {
  }

  static void write(JsonNode tree, OutputStream out) throws IOException {
    MAPPER.writeValue(out, tree);
  }

  static JsonGenerator generator(OutputStream out) throws IOException {
    return MAPPER.getFactory().createGenerator(out);
  }

  static Download download(JsonNode tree, Client client) {
    Download download = new Download(client);
    try {
      write(tree, download.output());
      return download;
    } catch (IOException | RuntimeException e) {
      download.close();
      throw new Unavailable(e.getMessage());
    }
  }
}
