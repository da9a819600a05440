/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.webapp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

import org.apache.hadoop.thirdparty.com.google.common.io.Resources;
import org.apache.hadoop.yarn.server.resourcemanager.webapp.RmView;
import org.apache.hadoop.yarn.webapp.Controller;
import org.apache.hadoop.yarn.webapp.SubView;
import org.apache.hadoop.yarn.webapp.hamlet2.Hamlet;
import org.apache.hadoop.yarn.webapp.view.HtmlBlock;

/**
 * "Queue usage" in the ResourceManager's navigation. The server sends fixed text alone; the script
 * fetches all data over REST, which checks the ACLs, and puts names into the page only as text.
 */
public final class UsagePage extends RmView {
  @Override
  protected void preHead(Hamlet.HTML<__> html) {
    commonPreHead(html);
    setTitle("Queue usage");
  }

  @Override
  protected Class<? extends SubView> content() {
    return Content.class;
  }

  /** What the route calls. */
  public static final class Route extends Controller {
    @Override
    public void index() {
      render(UsagePage.class);
    }
  }

  /** Inline, since static files come from another jar's folder. */
  public static final class Content extends HtmlBlock {
    @Override
    protected void render(Block html) {
      String style = "<style>" + resource("usage.css") + "</style>";
      String script = "<script>" + resource("chart.js") + resource("usage.js") + "</script>";
      html.div("#usage")._r(style + resource("usage.html") + script).__();
    }

    private static String resource(String name) {
      try {
        return Resources.toString(
            Resources.getResource(UsagePage.class, name), StandardCharsets.UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
