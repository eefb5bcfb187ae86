package dev.mkv.lang.syntax;

import java.util.Locale;

/** Explains characters that mkv does not use: other languages' operators, and typography. */
final class ForeignCharacters {
  private ForeignCharacters() {}

  /** The first code point of a word that cannot be in a name, or -1. */
  static int first(String word) {
    for (int at = 0; at < word.length(); at = word.offsetByCodePoints(at, 1)) {
      int point = word.codePointAt(at);
      boolean subscript = point >= '₀' && point <= '₉';
      if (Character.isIdentifierIgnorable(point)
          || !(Character.isUnicodeIdentifierPart(point) || subscript)
          || point == '·'
          || (at == 0 && Character.isDigit(point))) {
        return point;
      }
    }
    return -1;
  }

  static ScriptError explain(Span token) {
    String text = token.text();
    if (text.equals("\"")) {
      return new ScriptError(
          token, "this string never ends", "close it with `\"` on the same line");
    }
    if (text.chars().allMatch(c -> c >= ' ' && c < 0x7F)) {
      return new ScriptError(token, "`" + text + "` is not part of mkv", remedy(text));
    }
    int point = first(text);
    int from = token.from() + text.codePointCount(0, text.indexOf(point));
    String known = Character.getName(point);
    String name = known == null ? "character" : known.toLowerCase(Locale.ROOT);
    return new ScriptError(
        new Span(token.source(), from, from + 1),
        String.format(Locale.ROOT, "the %s (U+%04X) is not part of mkv", name, point),
        Character.isSpaceChar(point)
            ? "write a plain space"
            : Character.isDigit(point)
                ? "write numbers with the digits 0 to 9"
                : remedy(Character.toString(point)));
  }

  private static String remedy(String stray) {
    return switch (stray) {
      case "**", "¹", "²", "³", "⁴", "ⁿ", "⁻" -> "write a power with `^`";
      case "&", "&&", "∧" -> "write `and`";
      case "|", "||", "∨" -> "write `or`";
      case "!", "¬" -> "write `not`, or `factorial(n)`";
      case "%" -> "write a percentage as a fraction, such as 0.05, or `mod` for a remainder";
      case "//" -> "start a comment with `#`, or write `div` to divide whole numbers";
      case "'", "`", "‘", "’", "“", "”", "„", "«", "»" ->
          "put text between plain double quotes: \"like this\"";
      case "=>", "→", "⟶", "⇒", "↦" -> "write `->`";
      case "−", "–", "—", "‐", "‑" -> "write a plain `-`";
      case "×", "·", "⋅", "∗" -> "write `*`";
      case "÷", "⁄" -> "write `/`";
      case "≤", "⩽" -> "write `<=`";
      case "≥", "⩾" -> "write `>=`";
      case "≠" -> "write `!=`";
      case "≈" -> "write `~=`";
      case "∼" -> "write `~`";
      case "√" -> "write `sqrt(...)`";
      case "∞" -> "write `inf`";
      case "∈" -> "write `in`";
      case "…" -> "write a range with two full stops, as in `0..N`";
      default -> "remove it, or put it inside double quotes";
    };
  }
}
