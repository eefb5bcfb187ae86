package dev.mkv.library.pictures;

import dev.mkv.base.ControlCharacters;
import dev.mkv.base.Words;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Label;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Real;
import dev.mkv.plot.Figure;
import dev.mkv.plot.Plot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** One call of {@code plot}: its options, what its picture leaves out, and its axes. */
final class PlotCall {
  /** The most names that an axis has room for. */
  static final int MAX_NAMES = 40;

  static final int MAX_POINTS = 5000;
  static final int MAX_SERIES = 8;
  private static final int LONGEST_NAME = 24;

  final Invocation call;
  final boolean logarithmic;
  private final Set<String> notes = new LinkedHashSet<>();

  PlotCall(Invocation call) {
    this.call = call;
    this.logarithmic = call.has("log");
  }

  /** Says under the picture what it leaves out. */
  void note(String note) {
    notes.add(note);
  }

  Plot finish(Figure figure) {
    String title = Objects.requireNonNullElse(call.optionalText("title"), "");
    return new Plot(ControlCharacters.escaped(title), String.join("; ", notes), figure);
  }

  static String name(Value value) {
    String text = Notation.bare(value);
    return ControlCharacters.escaped(
        text.codePointCount(0, text.length()) <= LONGEST_NAME
            ? text
            : text.substring(0, text.offsetByCodePoints(0, LONGEST_NAME - 1)) + "…");
  }

  static double number(Value value) {
    return drawn(value.asReal()).value();
  }

  /** A number as it is drawn. A formula has no size, and is refused. */
  static Real drawn(Real number) {
    if (number.simplest() instanceof ExactReal formula) {
      throw formula.dropped();
    }
    return number.simplest().plain();
  }

  Figure.Axis values(String title) {
    return new Figure.Axis(ControlCharacters.escaped(title), List.of(), logarithmic);
  }

  static double[] numbers(List<Value> values) {
    return values.stream().mapToDouble(PlotCall::number).toArray();
  }

  static boolean isNumber(Value value) {
    return value instanceof Int
        || value instanceof Num
        || (value instanceof Label label && label.isNumeric());
  }

  Figure.Stroke stroke(Figure.Stroke usual) {
    if (!call.has("kind")) {
      return usual;
    }
    return "points".equals(call.optionalText("kind")) ? Figure.Stroke.POINTS : Figure.Stroke.LINES;
  }

  Figure curves(
      String across,
      List<Value> places,
      String up,
      Function<double[], List<Figure.Series>> series,
      Figure.Stroke usual) {
    boolean numeric = places.stream().allMatch(PlotCall::isNumber);
    if (!numeric && places.size() > MAX_NAMES) {
      throw call.error(
          "value",
          "an axis of "
              + Words.count(places.size(), "name")
              + " could not be read; the limit is "
              + MAX_NAMES,
          "plot fewer rows, or make a number the first column");
    }
    double[] x =
        numeric ? numbers(places) : IntStream.range(0, places.size()).asDoubleStream().toArray();
    var axis =
        new Figure.Axis(
            ControlCharacters.escaped(across),
            numeric ? List.of() : Lists.mapped(places, PlotCall::name),
            false);
    return drawable(
        axis, values(up), series.apply(x), numeric ? stroke(usual) : Figure.Stroke.POINTS);
  }

  void requireFewLines(int lines) {
    if (lines > MAX_SERIES) {
      throw call.error(
          "value",
          "this would be "
              + Words.count(lines, "line")
              + ", and no more than "
              + MAX_SERIES
              + " can be told apart",
          "plot fewer columns or outcomes");
    }
  }

  /** The curves from left to right, less the points that have no place on their axes. */
  Figure drawable(
      Figure.Axis across, Figure.Axis up, List<Figure.Series> all, Figure.Stroke stroke) {
    requireFewLines(all.size());
    List<Figure.Series> kept = new ArrayList<>();
    for (Figure.Series series : all) {
      int stride = 1 + series.x().length / (MAX_POINTS + 1);
      IntPredicate placed =
          k ->
              Double.isFinite(series.x()[k] + series.y()[k])
                  && (series.low().length == 0
                      || Double.isFinite(series.high()[k] - series.low()[k]))
                  && (!up.logarithmic()
                      || (series.low().length > 0 ? series.low() : series.y())[k] > 0);
      int[] points =
          IntStream.range(0, series.x().length)
              .filter(k -> k % stride == 0)
              .filter(placed)
              .boxed()
              .sorted(Comparator.comparingDouble(k -> series.x()[k]))
              .mapToInt(k -> k)
              .toArray();
      if (points.length < series.x().length) {
        note(stride > 1 ? "one point in " + stride : "points that lie off the axes are left out");
      }
      UnaryOperator<double[]> picked =
          values ->
              values.length == 0
                  ? values
                  : Arrays.stream(points).mapToDouble(k -> values[k]).toArray();
      if (points.length > 0) {
        kept.add(
            new Figure.Series(
                series.name(),
                picked.apply(series.x()),
                picked.apply(series.y()),
                picked.apply(series.low()),
                picked.apply(series.high())));
      }
    }
    if (kept.isEmpty()) {
      throw call.error(
          "value",
          "there is no point here to draw",
          "give finite numbers, which on a logarithmic axis are above 0; a table needs two"
              + " columns");
    }
    return new Figure.Curves(across, up, kept, stroke);
  }
}
