/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.servlet.http.HttpServletRequest;

import org.apache.hadoop.yarn.server.resourcemanager.usage.QueueDirectory;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.QueuePaths;
import org.apache.hadoop.yarn.server.usage.SettingReader;
import org.apache.http.NameValuePair;
import org.apache.http.client.utils.URLEncodedUtils;

/** A request's query. Names are matched in any letter case; a bad value is a refusal. */
final class Parameters {
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1000;

  private final Map<String, List<String>> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** From the raw query, since Hadoop's servlet filter HTML-escapes the request's parameters. */
  Parameters(HttpServletRequest request) {
    String query = Objects.toString(request.getQueryString(), "");
    for (NameValuePair pair : URLEncodedUtils.parse(query, StandardCharsets.UTF_8, '&')) {
      values.computeIfAbsent(pair.getName(), unused -> new ArrayList<>())
          .add(Objects.toString(pair.getValue(), ""));
    }
  }

  /** Null if it is absent or empty. */
  String text(String name) {
    List<String> given = values.getOrDefault(name, Collections.emptyList());
    if (new HashSet<>(given).size() > 1) {
      throw Refusal.badRequest(name + " is given " + given.size() + " times, but takes one value");
    }
    return given.isEmpty() || given.get(0).trim().isEmpty() ? null : given.get(0).trim();
  }

  <T> T read(Function<SettingReader, T> parse) {
    try {
      return parse.apply(new SettingReader("", this::text));
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest(e.getMessage());
    }
  }

  int limit() {
    return read(reader -> reader.number("limit", DEFAULT_LIMIT, 1, MAX_LIMIT));
  }

  /** Accepts all if the parameter is absent. */
  Predicate<String> equalTo(String name) {
    String wanted = text(name);
    return value -> wanted == null || wanted.equals(value);
  }

  /** A queue's full path, or "" if none is named. As elsewhere in YARN, "root." may be left out. */
  String queue(String name, QueueDirectory queues) {
    String path = text(name);
    if (path == null) {
      return "";
    }
    // Fifo's one queue has no root above it.
    boolean isFull = QueuePaths.isWithin(path, "root")
        || queues.leaves().stream().anyMatch(leaf -> leaf.path().equals(path));
    return isFull ? path : "root." + path;
  }

  /** Accepts the named queue and all below it. */
  Predicate<String> subtree(String name, QueueDirectory queues) {
    String top = queue(name, queues);
    return path -> path == null ? top.isEmpty() : QueuePaths.isWithin(path, top);
  }
}
