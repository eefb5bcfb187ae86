package dev.mkv.model.infinite;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.StateFunction;
import dev.mkv.model.drift.FosterByFaces;
import dev.mkv.model.drift.FosterProof;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TailMoves;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tests Foster's criterion: a function is bounded below, and has a drift of at most some -ε far
 * out. This class takes finite chains, and ratios of polynomials on a line, where a tail is read at
 * once however far out it starts. {@link FosterByFaces} takes the rest.
 */
public final class FosterCriterion implements FosterProof {
  private static final int MAX_TRIED = 100_000;

  private final Model model;
  private final StateFunction function;
  private final List<String> reasons = new ArrayList<>();
  private boolean proved = true;

  /** Where the drift is not negative at infinitely many states, in words. */
  private @Nullable String endless;

  /**
   * The least and greatest ordinals at which the drift of an infinite chain may not be negative.
   */
  private long low;

  private long high;
  private @Nullable List<Value> exceptions;

  /** Fails as {@link Undecided} if the drift has no formula far out. */
  public static FosterProof of(Model model, StateFunction function) {
    if (!model.isInfinite()) {
      return new FosterCriterion(model, function);
    }
    ChainRules rules = FarStates.of(model).rules();
    if (rules.space.axes().size() > 1 || rules.space.axes().get(0).list()) {
      return new FosterByFaces(rules, function);
    }
    try {
      return new FosterCriterion(model, function);
    } catch (Undecided notRational) {
      return new FosterByFaces(rules, function);
    }
  }

  private FosterCriterion(Model model, StateFunction function) {
    this.model = model;
    this.function = function;
    if (!model.isInfinite()) {
      reasons.add("the chain is finite, so any function will do");
      return;
    }
    LineChain line = FarStates.of(model).line();
    low = line.range.positionOf(line.least);
    high = line.range.positionOf(line.greatest);
    line.sides().forEach(side -> judge(line, side.tail()));
    if (proved) {
      requireFiniteInside();
    }
  }

  /**
   * The formulas vouch for the function only on the tails. Between them it is tried, at a bounded
   * number of states.
   */
  private void requireFiniteInside() {
    for (long ordinal = low; ordinal <= Math.min(high, low + MAX_TRIED); ordinal++) {
      long[] valuation = {ordinal};
      if (model.allows(valuation) && function.at(valuation).asReal().isInfinite()) {
        proved = false;
        reasons.add(
            "but the function is infinite at " + Notation.of(model.space().state(valuation)));
        return;
      }
    }
  }

  private void judge(LineChain line, TailMoves tail) {
    var far = new AsymptoticInterpreter(line.rules.evaluator, line.variable(), tail.direction());
    TailFunction height = far.interpret(function.term(), function.env()).amount().formula();
    TailMoves.Drift drift = tail.driftOf(height, far.from(), far.holdsEverywhere());
    TailFunction formula = drift.formula();
    long from = Math.max(drift.from(), formula.settlesFrom(formula.sign() < 0));
    long edge = line.range.positionOf(tail.direction() * from);
    low = tail.direction() < 0 ? edge : low;
    high = tail.direction() > 0 ? edge : high;
    Real constant = formula.constant();
    String size =
        constant != null
            ? CorrectDigits.of(constant)
            : formula.sign() < 0 ? "negative" : "at least 0";
    String reason = "the drift is " + size + " " + tail.beyond(from);
    if (formula.sign() >= 0) {
      endless = reason;
    }
    boolean fades = formula.sign() < 0 && formula.degree() < 0;
    boolean sinks = height.sign() < 0 && height.degree() > 0;
    proved &= formula.sign() < 0 && !fades && !sinks;
    reasons.add(
        reason
            + (fades
                ? ", but tends to 0"
                : sinks ? ", and the function is not bounded below" : ""));
  }

  @Override
  public boolean proved() {
    return proved;
  }

  @Override
  public String reason() {
    return String.join("; ", reasons);
  }

  @Override
  public @Nullable String unlistedExceptions() {
    return endless == null ? null : "infinitely many";
  }

  @Override
  public List<Value> exceptions() {
    if (endless != null) {
      throw new Failure(
          "the exceptions are infinitely many: " + endless,
          "read `.proved`, or try another function");
    }
    if (exceptions == null) {
      List<Value> found = new ArrayList<>();
      List<long[]> states = candidates();
      for (int k = 0; k < states.size(); k++) {
        model
            .workspace
            .settings()
            .monitor()
            .progress("working out the drift", (double) k / states.size());
        if (model.allows(states.get(k)) && !falls(states.get(k))) {
          found.add(model.space().state(states.get(k)));
        }
      }
      exceptions = found;
    }
    return exceptions;
  }

  private List<long[]> candidates() {
    if (!model.isInfinite()) {
      StateSet all = model.states();
      return Lists.lazy(all.size(), all::valuation);
    }
    if (high - low >= Truncation.MAX_STATES) {
      throw new Undecided(
          "the exceptions lie among more than "
              + Words.count(Truncation.MAX_STATES, "state")
              + ", too many to list");
    }
    return Lists.lazy((int) (high - low + 1), k -> new long[] {low + k});
  }

  private boolean falls(long[] valuation) {
    SparseDistribution moves = model.row(valuation).moves();
    Real here = function.at(valuation).asReal();
    Real drift = Rational.ZERO;
    for (int k = 0; k < moves.size(); k++) {
      drift =
          drift.plus(
              moves
                  .weights()
                  .get(k)
                  .times(function.at(moves.states().get(k)).asReal().minus(here)));
    }
    return drift.hasSign() && drift.signum() < 0;
  }
}
