package dev.mkv.plot;

import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Real;
import dev.mkv.show.Glyphs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/**
 * Draws a tornado, with characters or as SVG. Each parameter has a bar for each end of its range.
 */
final class TornadoDrawing {
  private static final int CELLS = 40;
  private static final char LOW_CELL = '░';
  private static final char HIGH_CELL = '█';

  private static final double WIDTH = 440;
  private static final double ROW = 36;
  private static final double BAR = 13;
  private static final String LOW_COLOUR = "#0072B2";
  private static final String HIGH_COLOUR = "#D55E00";

  private TornadoDrawing() {}

  static List<String> lines(Figure.Tornado tornado, int columns) {
    List<Figure.Swing> swings = tornado.swings();
    int margin = TextDrawing.widest(Lists.mapped(swings, Figure.Swing::name));
    List<String> numbers =
        Lists.mapped(
            swings,
            swing -> CorrectDigits.of(swing.low()) + " to " + CorrectDigits.of(swing.high()));
    int cells = TextDrawing.fitted(CELLS, columns - margin - 5 - TextDrawing.widest(numbers));
    DoubleToIntFunction cell = value -> (int) Math.round(cells * tornado.share(value));
    List<String> lines = new ArrayList<>();
    for (int k = 0; k < swings.size(); k++) {
      Figure.Swing swing = swings.get(k);
      char[] row = new char[cells + 1];
      Arrays.fill(row, ' ');
      int origin = cell.applyAsInt(tornado.origin(swing));
      int low = cell.applyAsInt(swing.low().value());
      int high = cell.applyAsInt(swing.high().value());
      // Where both bars lie on one side, the shorter is drawn over the longer.
      boolean lowIsLonger = Math.abs(low - origin) > Math.abs(high - origin);
      fill(row, origin, lowIsLonger ? low : high, lowIsLonger ? LOW_CELL : HIGH_CELL);
      fill(row, origin, lowIsLonger ? high : low, lowIsLonger ? HIGH_CELL : LOW_CELL);
      row[origin] = tornado.base() == null ? LOW_CELL : '│';
      lines.add(Glyphs.padded(swing.name(), margin + 2) + new String(row) + "  " + numbers.get(k));
    }
    Real base = tornado.base();
    String key = LOW_CELL + " at the low end, " + HIGH_CELL + " at the high end";
    lines.addAll(
        Glyphs.wrapped(
            base == null ? key : key + ", │ with no change: " + CorrectDigits.of(base), columns));
    return lines;
  }

  private static void fill(char[] row, int from, int to, char shade) {
    Arrays.fill(row, Math.min(from, to), Math.max(from, to) + 1, shade);
  }

  static Svg svg(Figure.Tornado tornado) {
    List<Figure.Swing> swings = tornado.swings();
    double names =
        swings.stream().mapToDouble(swing -> Svg.width(swing.name())).max().orElse(0) + 16;
    double numbers =
        12
            + swings.stream()
                .flatMap(swing -> Stream.of(swing.low(), swing.high()))
                .mapToDouble(value -> Svg.width(CorrectDigits.of(value)))
                .max()
                .orElse(0);
    double left = names + numbers;
    double bottom = 28 + ROW * swings.size();
    var svg = new Svg(left + WIDTH + numbers, bottom + 36);
    DoubleUnaryOperator across = value -> left + WIDTH * tornado.share(value);
    for (int k = 0; k < swings.size(); k++) {
      Figure.Swing swing = swings.get(k);
      double middle = 28 + ROW * (k + 0.5);
      double origin = across.applyAsDouble(tornado.origin(swing));
      svg.text(names - 8, middle, swing.name(), "text-anchor='end'");
      bar(
          svg,
          origin,
          across.applyAsDouble(swing.low().value()),
          middle - BAR,
          swing.low(),
          LOW_COLOUR);
      bar(
          svg,
          origin,
          across.applyAsDouble(swing.high().value()),
          middle,
          swing.high(),
          HIGH_COLOUR);
    }
    Real base = tornado.base();
    if (base != null) {
      double x = across.applyAsDouble(base.value());
      svg.add("<path stroke='black' d='M%.1f 24 V%.1f'/>", x, bottom);
      svg.text(x, 14, "base " + CorrectDigits.of(base), "");
    }
    key(svg, left + WIDTH / 2 - 190, bottom + 20, LOW_COLOUR, "parameter at its low end");
    key(svg, left + WIDTH / 2 + 10, bottom + 20, HIGH_COLOUR, "parameter at its high end");
    return svg;
  }

  private static void bar(Svg svg, double from, double to, double top, Real value, String colour) {
    svg.add(
        "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>",
        Math.min(from, to), top, Math.max(1, Math.abs(to - from)), BAR, colour);
    boolean leftward = to <= from;
    svg.text(
        to + (leftward ? -5 : 5),
        top + BAR / 2,
        CorrectDigits.of(value),
        "font-size='11' text-anchor='" + (leftward ? "end'" : "start'"));
  }

  private static void key(Svg svg, double x, double y, String colour, String words) {
    svg.add("<rect x='%.1f' y='%.1f' width='12' height='12' fill='%s'/>", x, y - 6, colour);
    svg.text(x + 18, y, words, "text-anchor='start'");
  }
}
