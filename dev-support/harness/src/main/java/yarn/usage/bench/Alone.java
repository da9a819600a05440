/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package yarn.usage.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a scenario that stock has nothing to compare with. Its arguments are a name and a folder.
 */
public final class Alone {
  static final List<String> NAMES =
      Stream.of(RestCalls.QUEUES, HistoryQueries.QUEUES, RestCalls.PAGE_QUEUES)
          .flatMap(queues -> queues.keySet().stream()).toList();

  private Alone() {
  }

  public static void main(String[] args) {
    Worker.runAndHalt(args[0], () -> {
      if (RestCalls.QUEUES.containsKey(args[0])) {
        RestCalls.timeCalls(args[0], Path.of(args[1]));
      } else if (RestCalls.PAGE_QUEUES.containsKey(args[0])) {
        RestCalls.timePage(args[0], Path.of(args[1]));
      } else {
        HistoryQueries.run(args[0], Path.of(args[1]));
      }
      return null;
    });
  }
}
