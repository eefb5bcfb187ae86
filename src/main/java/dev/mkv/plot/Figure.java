package dev.mkv.plot;

import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** What a picture shows, apart from how it is drawn. */
public sealed interface Figure {
  /** A number for a label. */
  static String brief(double number) {
    return CorrectDigits.of(Real.within(number, 0), 3);
  }

  /** How the points of a series are joined. */
  enum Stroke {
    LINES,
    POINTS,
    STEPS,
    /** Lines for the first series, and points for the others. */
    FIRST_JOINED
  }

  /** Points, each with an interval if {@code low} and {@code high} are not empty. */
  record Series(String name, double[] x, double[] y, double[] low, double[] high) {
    public Series(String name, double[] x, double[] y) {
      this(name, x, y, new double[0], new double[0]);
    }
  }

  /** An axis. If it has {@code names}, they stand at 0, 1, 2 and so on. */
  record Axis(String title, List<String> names, boolean logarithmic) {
    public Axis(String title) {
      this(title, List.of(), false);
    }

    /** The label of a place, with enough digits to tell it from others in a range this wide. */
    String tick(double place, double range) {
      if (names.isEmpty()) {
        double more = range > 0 ? Math.log10(Math.abs(place) / range) : 0;
        return CorrectDigits.of(Real.within(place, 0), 4 + (int) Math.min(11, Math.max(0, more)));
      }
      return place == Math.rint(place) && place >= 0 && place < names.size()
          ? names.get((int) place)
          : " ";
    }
  }

  record Curves(Axis x, Axis y, List<Series> series, Stroke stroke) implements Figure {
    /** How the points of one series are joined. */
    Stroke strokeOf(int k) {
      return stroke != Stroke.FIRST_JOINED ? stroke : k == 0 ? Stroke.LINES : Stroke.POINTS;
    }
  }

  /** Curves whose points have names: a list for each series, from left to right. */
  record Named(Curves curves, List<List<String>> names) implements Figure {}

  /** Level bars from a base value, if that is known, to the values at two ends of a range. */
  record Tornado(List<Swing> swings, @Nullable Real base) implements Figure {
    /** The value from which the two bars of a swing start. */
    double origin(Swing swing) {
      return base == null ? swing.low().value() : base.value();
    }

    DoubleSummaryStatistics extent() {
      return swings.stream()
          .flatMapToDouble(
              swing -> DoubleStream.of(swing.low().value(), swing.high().value(), origin(swing)))
          .summaryStatistics();
    }

    /** How far across the picture a value lies, from 0 to 1. */
    double share(double value) {
      DoubleSummaryStatistics extent = extent();
      double span = extent.getMax() - extent.getMin();
      return span == 0 ? 0.5 : (value - extent.getMin()) / span;
    }
  }

  /** The values at the low and the high end of a parameter's range. */
  record Swing(String name, Real low, Real high) {}

  /** A bar for each name on the first axis. */
  record Bars(Axis x, Axis y, List<Real> heights) implements Figure {}

  /** A square table. A cell of NaN is left blank. */
  record Heat(List<String> names, double[][] cells) implements Figure {
    double most() {
      return Arrays.stream(cells)
          .flatMapToDouble(Arrays::stream)
          .filter(cell -> cell > 0)
          .max()
          .orElse(1);
    }
  }

  record Graph(List<Node> nodes, List<Arrow> arrows) implements Figure {}

  /** A state or a set of them, in a numbered class that is closed or transient. */
  record Node(String name, int group, boolean closed) {
    /** One whose class is not known. */
    public static Node unclassed(String name) {
      return new Node(name, -1, false);
    }

    boolean hasClass() {
      return group >= 0;
    }
  }

  record Arrow(int from, int to, String label) {}
}
