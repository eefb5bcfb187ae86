package dev.mkv.show;

import dev.mkv.base.ControlCharacters;
import dev.mkv.lang.value.Lists;
import java.util.List;

/** Keeps users' text as text in HTML and SVG. */
public final class Markup {
  private Markup() {}

  /** For an element's content. Line ends stay, and other control characters are written out. */
  public static String escaped(String text) {
    return String.join(
            "\n", Lists.mapped(List.of(text.split("\n", -1)), ControlCharacters::escaped))
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;");
  }
}
