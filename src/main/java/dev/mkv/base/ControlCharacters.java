package dev.mkv.base;

import java.util.HexFormat;

/** Characters that could command a terminal, reorder a line, or spoil an XML file. */
public final class ControlCharacters {
  private static final String LAYOUT =
      "\u061C\u200E\u200F\u2028\u2029\u202A\u202B\u202C\u202D\u202E\u2066\u2067\u2068\u2069";

  private ControlCharacters() {}

  /**
   * Whether the character at this index is a control character. Half of a surrogate pair counts, if
   * it is alone.
   */
  public static boolean isAt(String text, int at) {
    char c = text.charAt(at);
    if (Character.isSurrogate(c)) {
      int point =
          Character.isHighSurrogate(c) ? text.codePointAt(at) : text.codePointBefore(at + 1);
      return point == c;
    }
    return Character.isISOControl(c) || c >= 0xFFFE || (c > 0xFF && LAYOUT.indexOf(c) >= 0);
  }

  /** The text with each control character written out as an escape. */
  public static String escaped(String text) {
    var shown = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (isAt(text, at)) {
        shown.append(c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\u" + HexFormat.of().toHexDigits(c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }
}
