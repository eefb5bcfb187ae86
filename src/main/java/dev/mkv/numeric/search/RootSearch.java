package dev.mkv.numeric.search;

import dev.mkv.numeric.real.Precision;
import dev.mkv.numeric.real.Ranking;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.numbers.rootfinder.BrentSolver;

/**
 * Finds the one point of a range at which a function is 0.
 *
 * <p>A grid gives a bracket, at whose ends the function's own bounds prove opposite signs. Brent's
 * method proposes points, and only a proved sign moves an end. The answer's bound is the bracket.
 */
public final class RootSearch {
  private static final int CELLS = 1024;
  private static final int COSTLY_CELLS = 64;

  /** The bracket is narrowed to this share of the tolerance, if the function's bounds allow. */
  private static final double AIM = 1e-3;

  /** A jump shows as a change across the bracket that is as large across one this much wider. */
  private static final double WIDER = 4096;

  /** A root below this size is told from 0 no further. */
  private static final double SMALLEST = 1e-280;

  /** What a search found. */
  public sealed interface Outcome {}

  public record Root(Real at) implements Outcome {}

  /** The function has one sign at all the points tried, and is nearest to 0 at one of them. */
  public record NoCrossing(int tried, Rational nearest) implements Outcome {}

  /** Separate places at which the function is 0, may be 0, or changes its sign. */
  public record Several(List<Stretch> places) implements Outcome {}

  /** The sign changes across a stretch, in which the function does not come near 0. */
  public record Jump(Stretch across) implements Outcome {}

  /** The function is 0 within its bounds along a stretch, which does not settle a root. */
  public record Unsettled(Stretch along) implements Outcome {}

  /** The points from one to another, which may be the same. */
  public record Stretch(Rational from, Rational to) {}

  private final SearchRange range;
  private final double tolerance;
  private final NavigableMap<Rational, Real> values = new TreeMap<>(Rational::compareTo);
  private SearchedFunction function;

  /** The bracket. Its ends are one point once the function is found to be exactly 0 there. */
  private Rational left;

  private Rational right;

  private RootSearch(SearchedFunction function, SearchRange range, double tolerance) {
    this.function = function;
    this.range = range;
    this.tolerance = tolerance;
    left = range.low();
    right = range.high();
  }

  public static Outcome of(SearchedFunction function, SearchRange range, double tolerance) {
    return new RootSearch(function, range, tolerance).search();
  }

  private Outcome search() {
    double[] grid = range.grid(function.isCostly() ? COSTLY_CELLS : CELLS);
    evaluate(Arrays.stream(grid).mapToObj(range::point).toList());
    List<Stretch> places = places();
    while (!isSettled(places)
        && values.values().stream().anyMatch(RootSearch::isDoubtful)
        && tighten()) {
      places = places();
    }
    if (places.isEmpty()) {
      Rational nearest =
          Collections.min(
              values.keySet(), Comparator.comparing(x -> value(x).abs(), Reals::compareGuesses));
      return new NoCrossing(grid.length, nearest);
    }
    if (places.size() > 1) {
      return new Several(places);
    }
    if (!isSettled(places)) {
      return new Unsettled(places.get(0));
    }
    left = places.get(0).from();
    right = places.get(0).to();
    do {
      narrow();
    } while (!isWithin(AIM * tolerance) && tighten());
    return conclusion();
  }

  private static boolean isDoubtful(Real value) {
    return !value.isZero() && !value.hasSign();
  }

  private void evaluate(List<Rational> points) {
    List<Real> found = function.at(points.stream().map(List::of).toList());
    for (int k = 0; k < points.size(); k++) {
      values.put(points.get(k), Precision.settled(found.get(k), 0.5));
    }
  }

  private Real value(Rational x) {
    if (!values.containsKey(x)) {
      evaluate(List.of(x));
    }
    return Objects.requireNonNull(values.get(x));
  }

  /** The proved sign at a point, or 0. */
  private int sign(Rational x) {
    return value(x).hasSign() ? value(x).signum() : 0;
  }

  /** Goes on with smaller bounds, and says whether there are any. */
  private boolean tighten() {
    Optional<SearchedFunction> tighter = function.tighter();
    if (tighter.isPresent()) {
      function = tighter.get();
      evaluate(values.keySet().stream().filter(x -> isDoubtful(value(x))).toList());
    }
    return tighter.isPresent();
  }

  /** Each exact zero, each change of sign, and each run of doubt between like signs. */
  private List<Stretch> places() {
    List<Stretch> places = new ArrayList<>();
    List<Rational> unsigned = new ArrayList<>();
    Rational last = null;
    for (Rational x : values.keySet()) {
      if (sign(x) == 0) {
        unsigned.add(x);
        continue;
      }
      boolean crosses = last != null && sign(last) != sign(x);
      if (last != null && crosses && unsigned.stream().noneMatch(each -> value(each).isZero())) {
        places.add(new Stretch(last, x));
      } else {
        addRun(unsigned, places);
      }
      unsigned.clear();
      last = x;
    }
    addRun(unsigned, places);
    return places;
  }

  private static void addRun(List<Rational> run, List<Stretch> places) {
    if (!run.isEmpty()) {
      places.add(new Stretch(run.get(0), run.get(run.size() - 1)));
    }
  }

  /** Whether there is just one place, which is a bracket or a single exact zero. */
  private boolean isSettled(List<Stretch> places) {
    if (places.size() != 1) {
      return false;
    }
    Stretch only = places.get(0);
    return only.from().equals(only.to()) ? value(only.from()).isZero() : sign(only.from()) != 0;
  }

  private double width() {
    return right.minus(left).value();
  }

  private boolean isWithin(double share) {
    boolean holdsZero = left.signum() <= 0 && right.signum() >= 0;
    return width()
        <= share
            * (holdsZero
                ? range.width()
                : Math.min(Math.abs(left.value()), Math.abs(right.value())));
  }

  /** Tries a point, which moves an end of the bracket if it is inside and its sign is proved. */
  private void probe(Rational x) {
    if (x.compareTo(left) <= 0 || x.compareTo(right) >= 0) {
      return;
    }
    if (value(x).isZero()) {
      left = x;
      right = x;
    } else if (sign(x) == sign(left)) {
      left = x;
    } else if (sign(x) != 0) {
      right = x;
    }
  }

  /** Moves an end of the bracket off 0, so that a tiny root is found to as many digits as any. */
  private void leaveZero() {
    while (left.isZero() != right.isZero() && width() > SMALLEST) {
      Rational near = Rational.of(left.plus(right).value() * 0x1p-24);
      probe(near);
      if (isDoubtful(value(near))) {
        return;
      }
    }
  }

  private void narrow() {
    if (left.signum() < 0 && right.signum() > 0) {
      probe(Rational.ZERO);
    }
    leaveZero();
    double from = left.value();
    double to = right.value();
    if (from >= to) {
      return;
    }
    double least =
        1e-15
            * (left.isZero() || right.isZero()
                ? to - from
                : Math.min(Math.abs(from), Math.abs(to)));
    double atFrom = guide(value(left));
    double atTo = guide(value(right));
    DoubleUnaryOperator guided =
        x -> {
          if (x <= from || x >= to) {
            return x <= from ? atFrom : atTo;
          }
          probe(Rational.of(x));
          return guide(value(Rational.of(x)));
        };
    double near = new BrentSolver(1e-15, least, 0).findRoot(guided, from, to);
    // Around a point of doubt, the nearest proved signs are found by ever longer steps.
    double slope = Math.abs(atTo - atFrom) / (to - from);
    Real there = near <= from || near >= to ? Rational.ZERO : value(Rational.of(near));
    double step = isDoubtful(there) ? Math.min(2 * there.bound() / slope, (to - from) / 1024) : 0;
    for (step = Math.max(step, Math.max(least, 2 * Math.ulp(near)));
        near - step > left.value() || near + step < right.value();
        step *= 4) {
      probe(Rational.of(near - step));
      probe(Rational.of(near + step));
    }
  }

  /**
   * A value as Brent's method sees it: 0 in doubt, and otherwise of a size that it can multiply.
   */
  private static double guide(Real value) {
    if (!value.hasSign()) {
      return 0;
    }
    double size =
        Precision.isWide(value)
            ? (Reals.compareGuesses(value.abs(), Rational.ONE) > 0 ? 1e100 : 0)
            : Math.abs(value.value());
    return value.signum() * Math.max(1e-100, Math.min(1e100, size));
  }

  private Outcome conclusion() {
    Stretch bracket = new Stretch(left, right);
    if (left.equals(right)) {
      return exactRoot(left);
    }
    if (!isWithin(2 * tolerance)) {
      return new Unsettled(bracket);
    }
    Rational simple = SearchRange.shortest(left, right);
    if (value(simple).isZero()) {
      return exactRoot(simple);
    }
    if (jumps()) {
      return new Jump(bracket);
    }
    double middle = left.value() / 2 + right.value() / 2;
    Rational centre = Rational.of(middle);
    return new Root(
        Real.within(middle, Math.max(centre.minus(left).upper(), right.minus(centre).upper())));
  }

  /** An exact zero, unless the function is 0 just beside it too. */
  private Outcome exactRoot(Rational x) {
    double step = AIM * tolerance * range.scale(x.value());
    Rational before = range.point(x.value() - step);
    Rational after = range.point(x.value() + step);
    Rational from = value(before).isZero() ? before : x;
    Rational to = value(after).isZero() ? after : x;
    return from.equals(to) ? new Root(x) : new Unsettled(new Stretch(from, to));
  }

  /** Whether the change across the bracket has failed to shrink with it, as at a step or a pole. */
  private boolean jumps() {
    if (value(left).isInfinite() || value(right).isInfinite()) {
      return true;
    }
    double reach = Math.min(WIDER * width(), range.width() / COSTLY_CELLS);
    Real wide =
        value(range.point(left.value() - reach))
            .abs()
            .plus(value(range.point(right.value() + reach)).abs());
    Real narrow = value(left).abs().plus(value(right).abs());
    return Ranking.compare(narrow.times(Real.of(2)), wide) > 0;
  }
}
