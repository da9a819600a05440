/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.servlet.http.HttpServletRequest;

import org.apache.hadoop.thirdparty.com.google.common.base.Splitter;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableSet;
import org.apache.hadoop.yarn.server.usage.SettingReader;
import org.apache.hadoop.yarn.webapp.YarnWebParams;
import org.apache.http.NameValuePair;
import org.apache.http.client.utils.URLEncodedUtils;

/**
 * A request's query. A name is matched whatever its letter case, dashes and underscores. What is
 * unknown or bad is a refusal, since an ignored filter would give the whole cluster's figures.
 */
final class Parameters {
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1000;
  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();
  /** Those of Hadoop's filters, and jQuery's "_" against caches, whose key is empty. */
  private static final Set<String> NOT_FOR_US = ImmutableSet.of("user.name", "doas", "delegation",
      "op", "token", "renewer", "service", YarnWebParams.NEXT_REFRESH_INTERVAL, "");
  private static final Map<String, String> SYNONYMS = ImmutableMap.<String, String>builder()
      .put("start", "from").put("starttime", "from").put("since", "from")
      .put("end", "to").put("endtime", "to").put("until", "to")
      .put("queues", "queue").put("users", "user").put("partitions", "partition")
      .put("label", "partition").put("nodelabel", "partition")
      .put("app", "application").put("appid", "application").put("applicationid", "application")
      .put("containerid", "container").put("nodeid", "node").put("host", "node")
      .build();

  /** By key. A name with no "=" has the value null. */
  private final Map<String, List<String>> values = new HashMap<>();
  private final List<String> typedNames = new ArrayList<>();

  /** From the raw query, since Hadoop's servlet filter HTML-escapes the request's parameters. */
  Parameters(HttpServletRequest request) {
    String query = Objects.toString(request.getQueryString(), "");
    for (NameValuePair pair : URLEncodedUtils.parse(query, StandardCharsets.UTF_8, '&')) {
      if (!NOT_FOR_US.contains(keyOf(pair.getName()))) {
        typedNames.add(pair.getName());
        values.computeIfAbsent(keyOf(pair.getName()), unused -> new ArrayList<>())
            .add(pair.getValue() == null ? null : pair.getValue().trim());
      }
    }
  }

  /** Refuses the request if it has any other parameter. */
  void allowOnly(String... names) {
    Set<String> keys = Arrays.stream(names).map(Parameters::keyOf).collect(Collectors.toSet());
    for (String typed : typedNames) {
      if (!keys.contains(keyOf(typed))) {
        throw Refusal.badRequest(
            typed + " is not a parameter of this call, which takes " + String.join(", ", names));
      }
    }
  }

  boolean has(String name) {
    return values.containsKey(keyOf(name));
  }

  /** The value each time that the parameter is given. */
  List<String> texts(String name) {
    List<String> given = values.getOrDefault(keyOf(name), Collections.emptyList());
    if (given.contains(null)) {
      throw Refusal.badRequest(name + " has no value");
    }
    return given;
  }

  /** Null if it is absent or empty. */
  String text(String name) {
    List<String> given = texts(name);
    if (new HashSet<>(given).size() > 1) {
      throw Refusal.badRequest(name + " is given " + given.size() + " times, but takes one value");
    }
    return given.isEmpty() || given.get(0).isEmpty() ? null : given.get(0);
  }

  /** A filter's values, parted by commas. An empty filter is most often a script's mistake. */
  List<String> items(String name) {
    return texts(name).stream().flatMap(text -> split(name, text).stream())
        .collect(Collectors.toList());
  }

  static List<String> split(String name, String text) {
    List<String> parts = COMMAS.splitToList(text);
    if (parts.isEmpty()) {
      throw Refusal.badRequest(name + " is empty, but must name one or more, or be left out");
    }
    return parts;
  }

  /** Off unless given. Its name alone turns it on. */
  boolean flag(String name) {
    return Collections.singletonList(null).equals(values.get(keyOf(name)))
        || read(reader -> reader.flag(name));
  }

  <T> T read(Function<SettingReader, T> parse) {
    return read(new SettingReader("", this::text), parse);
  }

  /** Parses one of a parameter's several values. */
  static <T> T readItem(String item, Function<SettingReader, T> parse) {
    return read(new SettingReader("", name -> item), parse);
  }

  int limit() {
    return read(reader -> reader.number("limit", DEFAULT_LIMIT, 1, MAX_LIMIT));
  }

  /** Accepts each of the filter's values, or all if it is absent. */
  <T> Predicate<T> anyOf(String name, Function<SettingReader, T> parse) {
    Set<T> wanted =
        items(name).stream().map(item -> readItem(item, parse)).collect(Collectors.toSet());
    return value -> wanted.isEmpty() || wanted.contains(value);
  }

  /** Accepts the named users, or all. A name may itself have a comma. */
  Predicate<String> users() {
    Predicate<String> listed = anyOf("user", reader -> reader.read("user", null,
        "a whole name, with no wildcard", text -> text.contains("*") ? null : text));
    return listed.or(texts("user")::contains);
  }

  private static <T> T read(SettingReader reader, Function<SettingReader, T> parse) {
    try {
      return parse.apply(reader);
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest(e.getMessage());
    }
  }

  private static String keyOf(String name) {
    String plain = name.trim().toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    return SYNONYMS.getOrDefault(plain, plain);
  }
}
