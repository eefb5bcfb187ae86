package dev.mkv.lang.syntax;

import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The text of a script. Places in it are counted in code points. */
public final class Source {
  private final String name;
  private final Path directory;
  private final String text;

  /** The code points, if the text has any that take two chars. */
  private final int @Nullable [] points;

  private final int[] lineStarts;

  /** Takes the name that messages show, and the directory that file names are relative to. */
  public Source(String name, String written, Path directory) {
    this.name = name;
    this.directory = directory;
    this.text = written.startsWith("\uFEFF") ? written.substring(1) : written;
    int length = text.codePointCount(0, text.length());
    this.points = length == text.length() ? null : text.codePoints().toArray();
    int[] starts = new int[16];
    int lines = 1;
    for (int at = 0, offset = 0; at < length; at++) {
      int point = text.codePointAt(offset);
      offset += Character.charCount(point);
      if (point == '\n' || (point == '\r' && !text.startsWith("\n", offset))) {
        starts = lines < starts.length ? starts : Arrays.copyOf(starts, 2 * lines);
        starts[lines++] = at + 1;
      }
    }
    this.lineStarts = Arrays.copyOf(starts, lines);
  }

  public String name() {
    return name;
  }

  public Path directory() {
    return directory;
  }

  public String text() {
    return text;
  }

  /** All of it. */
  public Span span() {
    return new Span(this, 0, points == null ? text.length() : points.length);
  }

  String text(int from, int to) {
    return points == null ? text.substring(from, to) : new String(points, from, to - from);
  }

  /** The line that holds a place, counted from 1. */
  int line(int place) {
    int found = Arrays.binarySearch(lineStarts, place);
    return found >= 0 ? found + 1 : -found - 1;
  }

  int lineStart(int line) {
    return lineStarts[line - 1];
  }

  String lineText(int line) {
    int end = line < lineStarts.length ? lineStarts[line] : span().to();
    return text(lineStart(line), end).stripTrailing();
  }
}
