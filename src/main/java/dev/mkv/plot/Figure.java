package dev.mkv.plot;

import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.List;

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
    STEPS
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

  record Curves(Axis x, Axis y, List<Series> series, Stroke stroke) implements Figure {}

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
