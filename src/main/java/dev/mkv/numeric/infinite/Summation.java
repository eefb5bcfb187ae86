package dev.mkv.numeric.infinite;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.polynomial.Assumptions;
import dev.mkv.numeric.polynomial.Symbol;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Sums the series of one chain's tails, in that chain's arithmetic.
 *
 * <p>An exact answer may be rational though a step toward it is not, as the mean of a Poisson law
 * is. So in exact arithmetic a number with no closed form is carried as one more unknown, and
 * {@link #rational} refuses an answer from which it has not cancelled.
 */
public final class Summation {
  private static final String NO_CLOSED_FORM =
      "the sum of a series that does not telescope, as those of e and pi do not";

  /** A sum with no closed form is carried at most this far along a tail. */
  private static final int MAX_CARRIED = 400;

  private final boolean exact;
  private final Assumptions assumptions;
  final ComputeSettings settings;

  /** What each unknown of this class stands for. */
  private final Map<Symbol, String> irrationals = new HashMap<>();

  private final Map<List<Real>, Real> chancesOfNone = new HashMap<>();
  private final List<OpenSum> openSums = new ArrayList<>();

  /** The sum x(t) = t^power + ratio(t) x(t + 1), whose value at one t is an unknown. */
  private record OpenSum(TailFunction ratio, int power, NavigableMap<Long, Real> values) {}

  public Summation(boolean exact, Assumptions assumptions, ComputeSettings settings) {
    this.exact = exact;
    this.assumptions = assumptions;
    this.settings = settings;
  }

  boolean isExact() {
    return exact;
  }

  /** The refusal of an exact answer that needs a number which is described by {@code what}. */
  public static Undecided irrational(String what) {
    return new Undecided("it needs " + what, "leave `exact` out");
  }

  static Undecided noClosedForm() {
    return irrational(NO_CLOSED_FORM);
  }

  /** An unknown that stands for a number with no closed form, which {@code what} describes. */
  Real unknown(String what, Symbol.Range range) {
    if (!exact) {
      throw new Undecided("it needs " + what);
    }
    var symbol =
        new Symbol("irrational number " + (irrationals.size() + 1), range, settings.monitor());
    irrationals.put(symbol, what);
    return ExactReal.of(symbol);
  }

  /** An answer, unless it depends on a number with no closed form. */
  public Real rational(Real answer) {
    if (answer instanceof ExactReal formula) {
      for (Symbol symbol : formula.symbols()) {
        String what = irrationals.get(symbol);
        if (what != null) {
          throw irrational(what);
        }
      }
    }
    return answer;
  }

  /** The chance that a {@link RandomCount} with no last outcome is 0. */
  Real chanceOfNone(Real mean, Real excess) {
    Real size = excess.isZero() ? null : mean.dividedBy(excess).simplest();
    if (exact && !(size instanceof Rational whole && whole.isWhole())) {
      String what =
          size == null
              ? "exp(-m) for the mean m of a Poisson law"
              : "a fractional power, from a negative binomial law";
      return chancesOfNone.computeIfAbsent(
          List.of(mean.simplest(), excess.simplest()), any -> unknown(what, Symbol.Range.UNIT));
    }
    return size == null
        ? Reals.exp(mean.negate())
        : Reals.power(Rational.ONE.plus(excess), size.negate());
  }

  /** The sign of a number that decides whether a series converges. Unknowns give {@code wanted}. */
  int sign(Real x, int wanted) {
    if (x instanceof ExactReal formula) {
      return formula.signum(assumptions, wanted);
    }
    if (!x.hasSign()) {
      throw x instanceof Augmented augmented
          ? augmented.undecided("whether a series converges")
          : new Undecided(
              "whether a series converges rests on numbers that cancel and are not exact");
    }
    return x.signum();
  }

  /**
   * Whether the series of a ratio converges for terms that grow as t^degree, by the tests of
   * d'Alembert and Gauss. Unknowns are assumed to make it come out as {@code wanted}.
   */
  boolean converges(TailSequence ratio, int degree, boolean wanted) {
    if (ratio.isZero() || ratio.degree() != 0) {
      return ratio.isZero() || ratio.degree() < 0;
    }
    int side = wanted ? -1 : 1;
    int limit = sign(ratio.lead().minus(Rational.ONE), side);
    return (limit != 0 ? limit : sign(ratio.correction().plus(Real.of(degree + 1L)), side)) < 0;
  }

  /**
   * The sum x(t) = a(t) + r(t) a(t + 1) + r(t) r(t + 1) a(t + 2) + ..., which may be infinite. The
   * ratio r must be 0, or positive from each t at which the sum is read.
   */
  TailSequence sum(TailSequence terms, TailFunction ratio) {
    return sum(terms, TailSequence.of(ratio));
  }

  /** The same, for a ratio that need not be rational. */
  TailSequence sum(TailSequence terms, TailSequence ratio) {
    if (terms.isZero() || terms.isInfinite() || ratio.isZero()) {
      return terms;
    }
    if (!converges(ratio, terms.degree(), true)) {
      return TailSequence.infinite(sign(terms.lead(), 1));
    }
    boolean slow = ratio.degree() == 0 && ratio.lead().minus(Rational.ONE).isZero();
    TelescopedSum split = telescoped(terms.formula(), ratio.formula(), slow);
    if (split != null && split.remainder().degree() < 0) {
      return TailSequence.of(split.part());
    }
    TailSequence bounded =
        BackwardRecurrence.of(
            () -> AsymptoticSum.of(terms.expansion(), ratio.expansion(), slow),
            (t, next) -> terms.at(t).plus(ratio.at(t).times(next)),
            settings.monitor());
    return exact ? TailSequence.of(t -> withUnknowns(split, t), bounded::expansion) : bounded;
  }

  private static @Nullable TelescopedSum telescoped(
      @Nullable TailFunction terms, @Nullable TailFunction ratio, boolean slow) {
    if (terms == null || ratio == null) {
      return null;
    }
    // With a constant ratio and polynomial terms, no step tests a number for 0.
    boolean possible =
        (terms.isPolynomial() && ratio.isPolynomial()) || (terms.isExact() && ratio.isExact());
    try {
      return possible ? new TelescopedSum(terms, ratio, slow) : null;
    } catch (Undecided tooHighADegree) {
      return null;
    }
  }

  private Real withUnknowns(@Nullable TelescopedSum split, long t) {
    if (split == null) {
      throw noClosedForm();
    }
    Real rest = Rational.ZERO;
    for (int power = 0; power <= split.remainder().degree(); power++) {
      rest =
          rest.plus(
              split.remainder().coefficient(power).times(at(openSum(split.ratio(), power), t)));
    }
    return split.part().at(Real.of(t)).plus(rest.dividedBy(split.scale().at(Real.of(t))));
  }

  private OpenSum openSum(TailFunction ratio, int power) {
    for (OpenSum sum : openSums) {
      if (sum.power == power && sum.ratio.minus(ratio).isZero()) {
        return sum;
      }
    }
    var sum = new OpenSum(ratio, power, new TreeMap<>());
    openSums.add(sum);
    return sum;
  }

  /** A value of an open sum, by its recurrence from the one value that is an unknown. */
  private Real at(OpenSum sum, long t) {
    NavigableMap<Long, Real> values = sum.values;
    if (values.isEmpty()) {
      values.put(t, unknown(NO_CLOSED_FORM, Symbol.Range.ANY));
    }
    if (Math.max(t - values.firstKey(), values.lastKey() - t) > MAX_CARRIED) {
      throw noClosedForm();
    }
    for (long s = values.firstKey() - 1; s >= t; s--) {
      Real later = values.firstEntry().getValue().times(sum.ratio.at(Real.of(s)));
      values.put(s, later.plus(Reals.power(Real.of(s), sum.power)));
    }
    for (long s = values.lastKey(); s < t; s++) {
      Real later = values.lastEntry().getValue().minus(Reals.power(Real.of(s), sum.power));
      values.put(s + 1, later.dividedBy(sum.ratio.at(Real.of(s))));
    }
    return Objects.requireNonNull(values.get(t));
  }

  /** A variance from its moments. Fails as {@link Undecided} if too many of their digits cancel. */
  public Real variance(Real meanSquare, Real mean) {
    if (meanSquare.isInfinite()) {
      return meanSquare;
    }
    Real variance = meanSquare.minus(mean.times(mean));
    if (!exact && !settings.accepts(variance.plain().bound(), variance.plain().value())) {
      throw new Undecided("the variance is too small beside the square of the mean");
    }
    return variance;
  }

  /** An exact number as the user reads it, under the assumptions so far. */
  public String written(Real x) {
    return x.isZero() ? x.toString() : ExactReal.provided(x, assumptions).toString();
  }
}
