/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.beans;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.server.resourcemanager.usage.ledger.Work;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** The resources besides memory and vcores. */
public final class CustomResources {
  private CustomResources() {
  }

  /** In the ledger's order: the first is resource number {@code Work.FIRST_CUSTOM}. */
  public static List<String> names() {
    return Arrays.stream(ResourceUtils.getResourceTypesArray()).skip(Work.FIRST_CUSTOM)
        .map(ResourceInformation::getName).collect(Collectors.toList());
  }
}
