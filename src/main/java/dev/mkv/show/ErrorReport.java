package dev.mkv.show;

import dev.mkv.base.ControlCharacters;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;

/** Lays out an error for a person: its place, the marked line, the cause and the remedy. */
public final class ErrorReport {
  /** Of a longer line, only this much is shown around the place. */
  private static final int WINDOW = 110;

  private static final int LEAD = 40;

  private ErrorReport() {}

  /** There is no final line end. */
  public static String of(ScriptError error) {
    int gutter = Integer.toString(error.span().line()).length();
    for (ScriptError.Note note : error.notes()) {
      gutter = Math.max(gutter, Integer.toString(note.span().line()).length());
    }
    var text =
        new StringBuilder(place(error.span()))
            .append(": error: ")
            .append(ControlCharacters.escaped(error.reason()));
    mark(text, error.span(), gutter, '^', "");
    for (ScriptError.Note note : error.notes()) {
      if (!note.span().source().equals(error.span().source())) {
        text.append('\n').append(place(note.span())).append(':');
      }
      mark(text, note.span(), gutter, '-', " " + ControlCharacters.escaped(note.text()));
    }
    return text.append('\n')
        .append(" ".repeat(gutter + 1))
        .append(" = ")
        .append(ControlCharacters.escaped(error.remedy()))
        .toString();
  }

  private static String place(Span span) {
    return ControlCharacters.escaped(span.source().name())
        + ":"
        + span.line()
        + ":"
        + span.column();
  }

  private static void mark(StringBuilder text, Span span, int gutter, char marker, String label) {
    int[] line = span.lineText().codePoints().toArray();
    int from = Math.min(span.column() - 1, line.length);
    int first = line.length <= WINDOW ? 0 : Math.max(0, from - LEAD);
    int last = Math.min(line.length, first + WINDOW);
    int to = Math.min(last, from + span.to() - span.from());
    String before = (first > 0 ? "..." : "") + shown(line, first, from);
    String marked = shown(line, from, to);
    String after = shown(line, to, last) + (last < line.length ? "..." : "");
    String number = Integer.toString(span.line());
    text.append('\n')
        .append(" ".repeat(gutter + 1 - number.length()))
        .append(number)
        .append(" | ")
        .append(before)
        .append(marked)
        .append(after);
    text.append('\n')
        .append(" ".repeat(gutter + 1))
        .append(" | ")
        .append(" ".repeat(Glyphs.width(before)));
    text.append(String.valueOf(marker).repeat(Math.max(1, Glyphs.width(marked)))).append(label);
  }

  private static String shown(int[] line, int from, int to) {
    return ControlCharacters.escaped(new String(line, from, to - from).replace("\t", "  "));
  }
}
