package dev.mkv.library.pictures;

import dev.mkv.base.ControlCharacters;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Reportable;
import dev.mkv.lang.value.Value;
import dev.mkv.plot.Figure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table as lines against its first column, and a list of numbers against their positions. */
record TableFigure(PlotCall plot) {
  Figure of(List<Value> rows) {
    if (rows.isEmpty() || !(rows.get(0) instanceof RecordValue first)) {
      return plot.curves(
          "position",
          new IntRange(0, rows.size() - 1L, 1),
          "value",
          x -> List.of(new Figure.Series("value", x, PlotCall.numbers(rows))),
          Figure.Stroke.LINES);
    }
    List<String> names = first.names();
    return plot.curves(
        names.get(0),
        column(rows, names.get(0)),
        names.size() == 2 ? names.get(1) : "",
        x ->
            names.stream()
                .skip(1)
                .flatMap(name -> series(name, x, column(rows, name)).stream())
                .toList(),
        Figure.Stroke.LINES);
  }

  private static List<Value> column(List<Value> rows, String name) {
    return Lists.mapped(rows, row -> row.field(name));
  }

  /** A column of numbers, of estimates with their intervals, or of distributions. */
  private List<Figure.Series> series(String name, double[] x, List<Value> cells) {
    Value first = cells.get(0);
    if (PlotCall.isNumber(first)) {
      return List.of(
          new Figure.Series(ControlCharacters.escaped(name), x, PlotCall.numbers(cells)));
    }
    if (cells.stream().allMatch(ListedDistribution.class::isInstance)) {
      return outcomes(x, cells);
    }
    if (!(first instanceof Distribution)
        && (first instanceof Reportable answer ? answer.data() : first)
            instanceof RecordValue fields
        && fields.names().containsAll(List.of("estimate", "low", "high"))) {
      return List.of(
          new Figure.Series(
              ControlCharacters.escaped(name),
              x,
              PlotCall.numbers(column(cells, "estimate")),
              PlotCall.numbers(column(cells, "low")),
              PlotCall.numbers(column(cells, "high"))));
    }
    throw plot.call.error(
        "value",
        "the column `" + name + "` holds neither numbers, estimates nor finite distributions",
        "leave it out, or make it the first column");
  }

  /** A line for each outcome of any of the laws. */
  private List<Figure.Series> outcomes(double[] x, List<Value> laws) {
    Map<Value, double[]> masses = new LinkedHashMap<>();
    for (int row = 0; row < x.length; row++) {
      Distribution.Support support = ((Distribution) laws.get(row)).support();
      plot.requireFewLines(support.size());
      for (int k = 0; k < support.size(); k++) {
        masses.computeIfAbsent(support.outcomes().get(k), unseen -> new double[x.length])[row] =
            PlotCall.drawn(support.masses().get(k)).value();
      }
      plot.requireFewLines(masses.size());
    }
    return masses.entrySet().stream()
        .map(line -> new Figure.Series(PlotCall.name(line.getKey()), x, line.getValue()))
        .toList();
  }
}
