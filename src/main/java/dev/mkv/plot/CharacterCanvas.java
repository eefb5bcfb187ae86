package dev.mkv.plot;

import dev.mkv.lang.value.Lists;
import dev.mkv.show.Glyphs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;

/** Curves on a grid of characters, with a marker for each series. */
final class CharacterCanvas {
  private static final int WIDTH = 60;
  private static final int HEIGHT = 13;
  private static final String MARKERS = "●○▲△■□◆◇";

  private final Figure.Curves curves;
  private final DoubleSummaryStatistics across = new DoubleSummaryStatistics();
  private final DoubleSummaryStatistics up = new DoubleSummaryStatistics();
  private final int rows;
  private final int width;
  private final char[][] grid;

  CharacterCanvas(Figure.Curves curves, int columns) {
    this.curves = curves;
    for (Figure.Series series : curves.series()) {
      Arrays.stream(series.x()).forEach(across);
      Stream.of(series.y(), series.low(), series.high())
          .flatMapToDouble(Arrays::stream)
          .map(this::scaled)
          .filter(Double::isFinite)
          .forEach(up);
    }
    boolean named = !curves.y().names().isEmpty() && up.getMax() - up.getMin() < HEIGHT;
    rows = named || up.getMax() == up.getMin() ? (int) (up.getMax() - up.getMin()) + 1 : HEIGHT;
    width =
        TextDrawing.fitted(WIDTH, columns - 2 - TextDrawing.widest(Lists.lazy(rows, this::tick)));
    grid = new char[rows][width];
    Arrays.stream(grid).forEach(row -> Arrays.fill(row, ' '));
    for (int k = 0; k < curves.series().size(); k++) {
      draw(curves.series().get(k), curves.strokeOf(k), MARKERS.charAt(k % MARKERS.length()));
    }
  }

  private double scaled(double y) {
    return curves.y().logarithmic() ? Math.log10(y) : y;
  }

  private static int cell(double value, DoubleSummaryStatistics range, int cells) {
    double span = range.getMax() - range.getMin();
    return span == 0
        ? cells / 2
        : (int) Math.round((cells - 1) * Math.max(0, value - range.getMin()) / span);
  }

  private void put(int column, double scaledY, char mark) {
    int row = cell(scaledY, up, rows);
    grid[row][column] = mark == '·' && grid[row][column] != ' ' ? grid[row][column] : mark;
  }

  private void draw(Figure.Series series, Figure.Stroke stroke, char marker) {
    for (int k = 0; k < series.x().length; k++) {
      int column = cell(series.x()[k], across, width);
      double y = scaled(series.y()[k]);
      if (k + 1 < series.x().length && stroke != Figure.Stroke.POINTS) {
        int next = cell(series.x()[k + 1], across, width);
        boolean level = stroke == Figure.Stroke.STEPS;
        for (int between = column + 1; between < next; between++) {
          put(
              between,
              level
                  ? y
                  : y + (scaled(series.y()[k + 1]) - y) * (between - column) / (next - column),
              level ? marker : '·');
        }
      }
      if (series.low().length > 0) {
        for (int row = cell(scaled(series.low()[k]), up, rows);
            row <= cell(scaled(series.high()[k]), up, rows);
            row++) {
          grid[row][column] = '│';
        }
      }
      put(column, y, marker);
    }
  }

  private String tick(int row) {
    double height =
        rows == 1 ? up.getMin() : up.getMin() + (up.getMax() - up.getMin()) * row / (rows - 1);
    boolean named = !curves.y().names().isEmpty();
    if (!named && row % (HEIGHT / 2) != 0) {
      return "";
    }
    return curves
        .y()
        .tick(
            unscaled(named ? Math.rint(height) : height),
            unscaled(up.getMax()) - unscaled(up.getMin()));
  }

  private double unscaled(double height) {
    return curves.y().logarithmic() ? Math.pow(10, height) : height;
  }

  List<String> lines() {
    List<String> ticks = List.copyOf(Lists.lazy(rows, this::tick));
    int margin = TextDrawing.widest(ticks);
    List<String> lines = new ArrayList<>();
    for (int row = rows - 1; row >= 0; row--) {
      lines.add(
          (" ".repeat(margin - Glyphs.width(ticks.get(row)))
                  + ticks.get(row)
                  + (ticks.get(row).isBlank() ? " │" : " ┤")
                  + new String(grid[row]))
              .stripTrailing());
    }
    String first = curves.x().tick(across.getMin(), across.getMax() - across.getMin());
    String last = curves.x().tick(across.getMax(), across.getMax() - across.getMin());
    String title = curves.x().title();
    lines.add(" ".repeat(margin) + " └" + "─".repeat(width));
    lines.add(
        " ".repeat(margin + 2)
            + Glyphs.padded(
                Glyphs.padded(first + " ", (width - Glyphs.width(title)) / 2) + title + " ",
                width - Glyphs.width(last))
            + last);
    List<Figure.Series> series = curves.series();
    // A hard space keeps each marker with its name.
    String legend =
        String.join(
            "   ",
            Lists.lazy(
                series.size(),
                k -> MARKERS.charAt(k % MARKERS.length()) + "\u00a0" + series.get(k).name()));
    List<String> key = new ArrayList<>(Glyphs.wrapped(legend, width));
    if (curves.x().names().size() > 2) {
      key.addAll(Glyphs.wrapped("from the left: " + String.join(", ", curves.x().names()), width));
    }
    key.forEach(
        line -> lines.add(" ".repeat(margin + 2) + line.replace('\u00a0', ' ').stripTrailing()));
    return lines;
  }
}
