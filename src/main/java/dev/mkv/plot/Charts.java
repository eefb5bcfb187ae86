package dev.mkv.plot;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.real.Real;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.ChartEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.internal.chartpart.IChart;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Bars and curves as SVG, through XChart. */
final class Charts {
  private static final int WIDTH = 720;
  private static final int HEIGHT = 440;
  private static final double MAX_LOGARITHMIC_RATIO = 1e12;
  private static final int MAX_TICKED_POINTS = 12;
  private static final int MAX_MARKED_POINTS = 40;

  /** The letters of all its labels that an axis has room for side by side. */
  private static final int LETTERS_ACROSS = 70;

  /** Okabe and Ito's colours, which the colour-blind can tell apart. */
  private static final int[] PALETTE = {
    0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x000000, 0x999999
  };

  private Charts() {}

  /** A JDK that finds no font fails at the first text that it measures, each in its own way. */
  private static void requireFonts() {
    try {
      new Font(Font.SANS_SERIF, Font.PLAIN, 1)
          .getStringBounds("0", new FontRenderContext(null, false, false));
    } catch (InternalError | LinkageError | RuntimeException noFonts) {
      throw new Failure(
          "a chart in SVG needs a font, and Java finds none on this machine",
          "install fontconfig and a font, such as DejaVu, and a JDK that is not headless");
    }
  }

  static Svg of(Figure figure) {
    requireFonts();
    if (figure instanceof Figure.Named named) {
      return named(named);
    }
    if (!(figure instanceof Figure.Bars bars)) {
      return of((Figure.Curves) figure);
    }
    if (bars.y().logarithmic()) {
      // A bar has no foot on such an axis.
      double[] x =
          IntStream.range(0, bars.heights().size())
              .filter(k -> bars.heights().get(k).value() > 0)
              .asDoubleStream()
              .toArray();
      double[] y = Arrays.stream(x).map(k -> bars.heights().get((int) k).value()).toArray();
      return of(
          new Figure.Curves(
              bars.x(),
              bars.y(),
              List.of(new Figure.Series(bars.y().title(), x, y)),
              Figure.Stroke.POINTS));
    }
    return painted(bars(bars), 0);
  }

  /**
   * XChart leaves out the names that it thinks would touch, so they are written under its chart.
   */
  private static Svg of(Figure.Curves curves) {
    XYChart chart = curves(curves);
    List<String> names = curves.x().names();
    if (names.isEmpty()) {
      return painted(chart, 0);
    }
    chart
        .getStyler()
        .setXAxisTicksVisible(false)
        .setXAxisTitleVisible(false)
        .setPlotGridVerticalLinesVisible(false)
        .setXAxisMin(-0.5)
        .setXAxisMax(names.size() - 0.5);
    boolean turned = isCrowded(names);
    double room = turned ? names.stream().mapToDouble(Svg::width).max().orElse(0) : 12;
    Svg svg = painted(chart, room + 22);
    double top = HEIGHT - 8;
    for (int k = 0; k < names.size(); k++) {
      double x = chart.getScreenXFromChart(k);
      svg.add("<path stroke='#888' d='M%.1f %.1f v5'/>", x, top - 10);
      if (turned) {
        svg.text(-top, x, names.get(k), "text-anchor='end' transform='rotate(-90)'");
      } else {
        svg.text(x, top + 6, names.get(k), "");
      }
    }
    svg.text(
        chart.getScreenXFromChart((names.size() - 1) / 2.0),
        top + room + 16,
        curves.x().title(),
        "");
    return svg;
  }

  /** Writes each point's name above it, but the first under it, where the line leaves room. */
  private static Svg named(Figure.Named figure) {
    XYChart chart = curves(figure.curves());
    List<Figure.Series> all = figure.curves().series();
    DoubleSummaryStatistics across =
        all.stream().flatMapToDouble(series -> Arrays.stream(series.x())).summaryStatistics();
    chart.getStyler().setPlotContentSize(0.86).setMarkerSize(9);
    chart
        .getStyler()
        .setXAxisTickLabelsFormattingFunction(
            place -> figure.curves().x().tick(place, across.getMax() - across.getMin()));
    Svg svg = painted(chart, 0);
    for (int k = 0; k < all.size(); k++) {
      Figure.Series series = all.get(k);
      for (int point = 0; point < series.x().length; point++) {
        boolean lowest = k == 0 && point == 0;
        boolean onLeft =
            series.x()[point] - across.getMin() < (across.getMax() - across.getMin()) / 5;
        svg.text(
            chart.getScreenXFromChart(series.x()[point]),
            chart.getScreenYFromChart(series.y()[point]) + (lowest ? 15 : -15),
            figure.names().get(k).get(point),
            "text-anchor='" + (lowest ? "start" : onLeft ? "middle" : "end") + "'");
      }
    }
    return svg;
  }

  private static boolean isCrowded(List<String> names) {
    return (names.stream().mapToInt(String::length).max().orElse(0) + 1) * names.size()
        > LETTERS_ACROSS;
  }

  private static Svg painted(IChart chart, double roomBelow) {
    var out = new ByteArrayOutputStream();
    try {
      ChartEncoder.saveChart(chart, out, "svg");
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    String document = out.toString(StandardCharsets.UTF_8);
    var svg = new Svg(WIDTH, HEIGHT + roomBelow);
    int body = document.indexOf('>', document.indexOf("<svg")) + 1;
    svg.add(
        "<g text-anchor='start'>%s</g>", document.substring(body, document.lastIndexOf("</svg>")));
    return svg;
  }

  private static Color colour(int k) {
    return new Color(PALETTE[k % PALETTE.length]);
  }

  private static void style(AxesChartStyler style) {
    var font = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
    style
        .setChartBackgroundColor(Color.WHITE)
        .setPlotBorderVisible(false)
        .setLegendBorderColor(Color.WHITE);
    style.setLegendFont(font).setChartPadding(14).setLocale(Locale.ROOT);
    style
        .setAxisTitleFont(font)
        .setAxisTickLabelsFont(font)
        .setPlotGridLinesColor(new Color(0xE6E6E6))
        .setPlotGridLinesStroke(new BasicStroke(1));
  }

  private static IChart bars(Figure.Bars bars) {
    var chart = new CategoryChart(WIDTH, HEIGHT);
    chart.setXAxisTitle(bars.x().title());
    chart.setYAxisTitle(bars.y().title());
    style(chart.getStyler());
    chart
        .getStyler()
        .setXAxisLabelRotation(isCrowded(bars.x().names()) ? 90 : 0)
        .setXAxisTickMarkSpacingHint(1);
    chart
        .getStyler()
        .setAvailableSpaceFill(0.8)
        .setPlotGridVerticalLinesVisible(false)
        .setYAxisTickLabelsFormattingFunction(place -> bars.y().tick(place, 0))
        .setYAxisMin(0.0)
        .setLegendVisible(false);
    chart
        .addSeries("bars", bars.x().names(), Lists.mapped(bars.heights(), Real::value))
        .setFillColor(colour(0));
    return chart;
  }

  private static XYChart curves(Figure.Curves curves) {
    var chart = new XYChart(WIDTH, HEIGHT);
    chart.setXAxisTitle(curves.x().title());
    chart.setYAxisTitle(curves.y().title());
    style(chart.getStyler());
    // XChart's logarithmic axis labels every decade, so over many of them the exponents are drawn.
    DoubleSummaryStatistics range =
        curves.series().stream()
            .flatMapToDouble(series -> Arrays.stream(series.y()))
            .summaryStatistics();
    boolean exponents =
        curves.y().logarithmic() && range.getMax() > range.getMin() * MAX_LOGARITHMIC_RATIO;
    UnaryOperator<double[]> scaled =
        heights -> exponents ? Arrays.stream(heights).map(Math::log10).toArray() : heights;
    chart
        .getStyler()
        .setYAxisLogarithmic(curves.y().logarithmic() && !exponents)
        .setXAxisTickMarkSpacingHint(90);
    chart
        .getStyler()
        .setYAxisTickLabelsFormattingFunction(
            exponents
                ? power -> "1e" + Figure.brief(power)
                : place -> curves.y().tick(place, range.getMax() - range.getMin()));
    double[] places = curves.series().get(0).x();
    chart
        .getStyler()
        .setXAxisTickLabelsFormattingFunction(
            place -> curves.x().tick(place, places[places.length - 1] - places[0]));
    if (curves.x().names().isEmpty() && places.length > MAX_TICKED_POINTS) {
      // XChart puts its ticks on evenly spaced points. One unseen point between gives round ones.
      Figure.Series first = curves.series().get(0);
      double[] between = {(2 * first.x()[0] + first.x()[1]) / 3};
      chart
          .addSeries("\n", between, scaled.apply(new double[] {first.y()[0]}))
          .setMarker(SeriesMarkers.NONE)
          .setShowInLegend(false);
    }
    chart
        .getStyler()
        .setLegendPosition(Styler.LegendPosition.OutsideE)
        .setLegendVisible(curves.series().size() > 1)
        .setMarkerSize(places.length > MAX_MARKED_POINTS ? 4 : 7);
    for (int k = 0; k < curves.series().size(); k++) {
      Figure.Series series = curves.series().get(k);
      for (int point = 0; point < series.low().length; point++) {
        double[] x = {series.x()[point], series.x()[point]};
        XYSeries interval =
            chart.addSeries(
                "\n" + k + " " + point,
                x,
                scaled.apply(new double[] {series.low()[point], series.high()[point]}));
        interval
            .setMarker(SeriesMarkers.NONE)
            .setLineStyle(new BasicStroke(1.2f))
            .setLineColor(colour(k))
            .setShowInLegend(false);
      }
      add(
          chart,
          new Figure.Series(series.name(), series.x(), scaled.apply(series.y())),
          curves.strokeOf(k),
          k);
    }
    return chart;
  }

  private static void add(XYChart chart, Figure.Series series, Figure.Stroke stroke, int k) {
    XYSeries drawn = chart.addSeries(Integer.toString(k), series.x(), series.y());
    // XChart refuses an empty or a repeated name, and cannot measure an empty label.
    drawn.setLabel(series.name().isEmpty() ? " " : series.name());
    drawn.setXYSeriesRenderStyle(
        switch (stroke) {
          case LINES, FIRST_JOINED -> XYSeries.XYSeriesRenderStyle.Line;
          case POINTS -> XYSeries.XYSeriesRenderStyle.Scatter;
          case STEPS -> XYSeries.XYSeriesRenderStyle.Step;
        });
    boolean marked =
        stroke == Figure.Stroke.POINTS
            || (stroke == Figure.Stroke.LINES && series.x().length <= MAX_MARKED_POINTS);
    Marker[] markers = chart.getStyler().getSeriesMarkers();
    drawn
        .setMarker(marked ? markers[k % markers.length] : SeriesMarkers.NONE)
        .setMarkerColor(colour(k));
    drawn.setLineStyle(new BasicStroke(1.8f)).setLineColor(colour(k));
  }
}
