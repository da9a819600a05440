/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.io.IOException;

/** One metric of the Prometheus page, with all its series. Immutable. */
final class Family {
  /** Writes a family's samples. */
  interface Samples {
    void write(Scrape scrape, TextFormat out) throws IOException;
  }

  private final String name;
  private final String type;
  private final String labels;
  private final String help;
  private final Samples samples;

  Family(String name, String type, String labels, String help, Samples samples) {
    this.name = name;
    this.type = type;
    this.labels = labels;
    this.help = help;
    this.samples = samples;
  }

  /** A counter if its name ends in "_total", and otherwise a gauge. */
  static Family plain(String name, String labels, String help, Samples samples) {
    return new Family(name, name.endsWith("_total") ? "counter" : "gauge", labels, help, samples);
  }

  String name() {
    return name;
  }

  String type() {
    return type;
  }

  /** Their names, for the reference. */
  String labels() {
    return labels;
  }

  String help() {
    return help;
  }

  void write(Scrape scrape, TextFormat out) throws IOException {
    out.family(name, type, help);
    samples.write(scrape, out);
  }
}
