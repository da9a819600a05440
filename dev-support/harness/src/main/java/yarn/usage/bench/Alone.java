/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import org.slf4j.LoggerFactory;

/**
 * Runs a scenario that stock has nothing to compare with. Its arguments are a name and a folder.
 */
public final class Alone {
  static final List<String> NAMES = Stream.concat(
      RestCalls.QUEUES.keySet().stream(), HistoryQueries.QUEUES.keySet().stream()).toList();

  private Alone() {
  }

  public static void main(String[] args) {
    int status = 1;
    try {
      if (RestCalls.QUEUES.containsKey(args[0])) {
        RestCalls.run(args[0], Path.of(args[1]));
      } else {
        HistoryQueries.run(args[0], Path.of(args[1]));
      }
      status = 0;
    } catch (Exception e) {
      LoggerFactory.getLogger(Alone.class).error("{} failed", args[0], e);
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }
}
