package dev.mkv.model.drift;

import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Value;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.StateFunction;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.drift.ApproximateFormula;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.drift.ExponentialBase;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A proved geometric drift condition (Meyn and Tweedie, Markov Chains and Stochastic Stability,
 * chapter 15): a positive function V whose drift is below -κV outside a finite set. It bounds
 * exponential moments.
 */
public final class GeometricDrift {
  private static final int MAX_CANDIDATES = 20_000;
  private static final int SINGLE_OUTCOMES = 32;

  /** The states at which a test holds or which are among some members, or else all the others. */
  public record Target(@Nullable StateFunction test, List<Value> members, boolean complemented) {
    private static final Target NONE = new Target(null, List.of(), false);
  }

  /**
   * The mean of base^|x| is at most {@code bound}, where |x| adds the sizes of the unbounded
   * variables.
   */
  public record ExponentialMoment(double base, double bound) {}

  private final ChainRules rules;
  private final Target target;
  private final FaceDrift drift;

  private GeometricCandidates.Candidate candidate =
      new GeometricCandidates.Candidate(Rational.ONE, 0, Map.of(), 0);

  /** The finite set, with a bound on the drift divided by V, plus κ, at each of its states. */
  private SortedMap<long[], Real> exceptions = new TreeMap<>(Arrays::compare);

  private GeometricDrift(ChainRules rules, Target target) {
    this.rules = rules;
    this.target = target;
    drift = new FaceDrift(rules, this::formula);
  }

  /**
   * A function V that is 1 on a target, such that s^t V(X(t)) is a supermartingale outside the
   * target and a finite set. It fails as {@link Undecided} if none is found.
   *
   * @param s a number above 1
   */
  public static GeometricDrift towards(ChainRules rules, Target target, Real s) {
    Real rate = rules.isDiscrete() ? Rational.ONE.minus(Rational.ONE.dividedBy(s)) : Reals.log(s);
    var found = new GeometricDrift(rules, target);
    boolean twoSided = rules.space.axes().stream().anyMatch(GeometricCandidates::isTwoSided);
    for (int sense : twoSided ? List.of(0, 1, -1) : List.of(0)) {
      var guesses = new GeometricCandidates(rules.model, sense, found::isInTarget);
      GeometricCandidates.Candidate guess = guesses.steepest(Math.max(4, 2 * s.value()));
      if (guess.rate() < -rate.value() && found.proves(guess, rate)) {
        return found;
      }
    }
    throw notFound(s);
  }

  private static Undecided notFound(Real s) {
    return new Undecided(
        "no geometric drift was found that makes the generating function converge at a distance of "
            + CorrectDigits.of(s)
            + " from 0, and it may diverge there",
        "give an s nearer to 1, or ask about a finite part with `restrict`");
  }

  /**
   * An exponential moment of any stationary law, with a base above a given one. If the drift is at
   * most b - κV, the mean of V is at most b / κ.
   */
  public static ExponentialMoment stationary(ChainRules rules, double base) {
    var found = new GeometricDrift(rules, Target.NONE);
    var guesses = new GeometricCandidates(rules.model, 0, valuation -> false);
    double largest = guesses.largestStable(base, 2 * base);
    GeometricCandidates.Candidate guess =
        guesses.at(Math.pow(base, 0.15) * Math.pow(largest, 0.85));
    if (guess.rate() < 0 && guess.base().value() > base) {
      Real rate = Rational.of(Math.min(0.5, -guess.rate() / 2));
      if (found.proves(guess, rate)) {
        return found.moment(found.excess().dividedBy(rate));
      }
    }
    throw notFound(Rational.of(base));
  }

  /**
   * The same for the law at a time. If the drift is at most b + cV, the mean of V is at most
   * (V(start) + bt) exp(ct).
   */
  public static ExponentialMoment at(
      ChainRules rules, SparseDistribution from, Real time, double base) {
    var found = new GeometricDrift(rules, Target.NONE);
    var guesses = new GeometricCandidates(rules.model, 0, valuation -> false);
    for (double margin : new double[] {1.5, 1.1, 1.02}) {
      GeometricCandidates.Candidate guess = guesses.at(margin * base);
      double growth = 1.1 * Math.max(0, guess.rate()) + 0.01 / Math.max(1, time.value());
      if (growth * time.value() < 500 && found.proves(guess, Rational.of(-growth))) {
        Real start = Rational.ZERO;
        for (int k = 0; k < from.size(); k++) {
          start = start.plus(from.weights().get(k).times(found.at(from.states().get(k))));
        }
        return found.moment(
            start
                .plus(found.excess().times(time))
                .times(Reals.exp(time.times(Rational.of(growth)))));
      }
    }
    throw notFound(Rational.of(base));
  }

  private ExponentialMoment moment(Real bound) {
    return new ExponentialMoment(candidate.base().lower(), bound.upper());
  }

  /** The constant b, by which the drift exceeds -κV at most. */
  private Real excess() {
    double most = 0;
    for (Map.Entry<long[], Real> exception : exceptions.entrySet()) {
      most = Math.max(most, exception.getValue().times(at(exception.getKey())).upper());
    }
    return Rational.of(most);
  }

  private boolean proves(GeometricCandidates.Candidate guess, Real rate) {
    candidate = guess;
    drift.renewBudget();
    var search = new FaceSearch(rules.space, (face, effort) -> relativeDrift(face, effort, rate));
    if (search.counterexample() != null || search.candidates() > MAX_CANDIDATES) {
      return false;
    }
    exceptions = search.exceptions(rules.model.workspace.settings().monitor());
    return true;
  }

  /**
   * The drift divided by V, plus κ. V is one exponential on a face, so the division leaves no
   * denominator.
   */
  private @Nullable ApproximateFormula relativeDrift(Face face, int effort, Real rate) {
    var comparisons = new FaceComparisons(face, 0);
    List<FaceValue> state = new FaceStates(rules.space, face).variables();
    ApproximateFormula own = isInTarget(state, comparisons) ? null : drift.drift(face, effort);
    if (own == null) {
      return null;
    }
    ExpRatio inverse =
        distance(state, comparisons).negate().asExponentOf(ExponentialBase.of(candidate.base()));
    return own.times(inverse.times(ExpRatio.of(factor(state).reciprocal())))
        .plus(ApproximateFormula.of(ExpRatio.of(rate)));
  }

  private ExpRatio formula(List<FaceValue> state, FaceComparisons comparisons) {
    return isInTarget(state, comparisons)
        ? ExpRatio.ONE
        : distance(state, comparisons)
            .asExponentOf(ExponentialBase.of(candidate.base()))
            .times(ExpRatio.of(factor(state)));
  }

  private Rational factor(List<FaceValue> state) {
    List<Value> phase = new ArrayList<>();
    for (int k = 0; k < state.size(); k++) {
      if (!rules.space.axes().get(k).domain().isEndless()) {
        if (!(state.get(k) instanceof FaceValue.Fixed fixed)) {
          throw new Undecided("a finite variable takes its value from an unbounded one");
        }
        phase.add(fixed.value());
      }
    }
    return candidate.factors().getOrDefault(phase, Rational.ONE);
  }

  private ExpRatio distance(List<FaceValue> state, FaceComparisons comparisons) {
    ExpRatio sum = ExpRatio.ZERO;
    for (int k = 0; k < state.size(); k++) {
      StateSpace.Axis axis = rules.space.axes().get(k);
      if (axis.domain().isEndless()) {
        sum =
            sum.plus(
                distance(
                    state.get(k),
                    axis.shape().size(),
                    GeometricCandidates.isTwoSided(axis) ? candidate.sense() : 0,
                    comparisons));
      }
    }
    return sum;
  }

  private static ExpRatio distance(
      FaceValue value, int depth, int sense, FaceComparisons comparisons) {
    if (depth > 0) {
      return value.items().stream()
          .map(item -> distance(item, depth - 1, sense, comparisons))
          .reduce(ExpRatio.ZERO, ExpRatio::plus);
    }
    boolean rises = sense == 0 ? comparisons.isNonnegative(value.formula()) : sense > 0;
    return rises ? value.formula() : value.formula().negate();
  }

  private boolean isInTarget(List<FaceValue> state, FaceComparisons comparisons) {
    var terms = new FaceInterpreter(rules.evaluator, comparisons);
    StateFunction test = target.test;
    boolean own =
        test != null
            ? terms.holds(test.term(), terms.bindAll(rules.space.variables(), state, test.env()))
            : !target.members.isEmpty()
                && terms.isIn(
                    state.size() == 1 ? state.get(0) : FaceValue.of(state, true), target.members);
    return own != target.complemented;
  }

  private boolean isInTarget(long[] valuation) {
    Face point = Face.point(valuation);
    return isInTarget(
        new FaceStates(rules.space, point).variables(), new FaceComparisons(point, 0));
  }

  /** The value of V at a state. */
  public Real at(long[] valuation) {
    Face point = Face.point(valuation);
    return formula(new FaceStates(rules.space, point).variables(), new FaceComparisons(point, 0))
        .at(new long[0]);
  }

  /** A number that is at least the drift of V at a state, with all the outcomes of its draws. */
  public Real driftAt(long[] valuation) {
    drift.renewBudget();
    return Objects.requireNonNull(drift.drift(Face.point(valuation), SINGLE_OUTCOMES))
        .upper()
        .at(new long[0]);
  }

  /** The finite set, outside which the condition holds. */
  public List<long[]> exceptions() {
    return List.copyOf(exceptions.keySet());
  }
}
