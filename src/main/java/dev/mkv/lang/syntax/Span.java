package dev.mkv.lang.syntax;

/** A range of a script, from {@code from} up to but not including {@code to}. */
public record Span(Source source, int from, int to) {
  public int line() {
    return source.line(from);
  }

  /** The column where it starts, counted from 1. */
  public int column() {
    return from - source.lineStart(line()) + 1;
  }

  public String text() {
    return source.text(from, to);
  }

  /** The whole line on which it starts. */
  public String lineText() {
    return source.lineText(line());
  }

  /** Its first line, shortened to fit in a sentence. */
  public String excerpt(int width) {
    String first = source.text(from, Math.min(to, from + width)).split("[\r\n]", 2)[0];
    return first.codePointCount(0, first.length()) < to - from ? first.strip() + " ..." : first;
  }

  /** Its excerpt between backticks. */
  public String quoted() {
    return "`" + excerpt(60) + "`";
  }

  public boolean isWithin(Span other) {
    return source.equals(other.source) && from >= other.from && to <= other.to;
  }

  public Span through(Span last) {
    return new Span(source, from, last.to);
  }
}
