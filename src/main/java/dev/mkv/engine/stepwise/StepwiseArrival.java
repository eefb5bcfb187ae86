package dev.mkv.engine.stepwise;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.PartialLaw;
import dev.mkv.lang.value.Value;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.Question;
import dev.mkv.query.Refusals;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The first step at which the chain is in the target, before any avoided state. Only results with a
 * horizon can be read, and rising horizons continue one pass.
 */
final class StepwiseArrival implements ArrivalTime, PartialLaw {
  private final Question.Arrival question;
  private final SparseDistribution from;
  private final ComputeSettings settings;

  /**
   * The pass to continue. It is null while the pass runs, so that a failure leaves no half-taken
   * step.
   */
  private @Nullable ForwardPass paused;

  /** The mass that arrives at the present step, that arrived before it, and that was lost. */
  private Real arriving = Rational.ZERO;

  private Real earlier = Rational.ZERO;
  private Real missed = Rational.ZERO;

  /** The states whose mass is still on its way. */
  private BitSet moving = new BitSet();

  StepwiseArrival(Question.Arrival question, SparseDistribution from) {
    this.question = question;
    this.from = from;
    settings = question.model().workspace.settings();
    paused = begin();
  }

  @Override
  public Distribution law() {
    return this;
  }

  @Override
  public Real ever() {
    throw Refusals.needsHorizon(question);
  }

  /** The probability of having arrived by a step. */
  private Real by(long steps) {
    ForwardPass pass = goTo(steps);
    Real rest = missed.plus(massOn(pass, moving));
    return ListedLaw.chance(earlier.plus(arriving), rest, settings);
  }

  private ForwardPass begin() {
    var pass = new ForwardPass(question.model(), from);
    arriving = Rational.ZERO;
    earlier = Rational.ZERO;
    missed = Rational.ZERO;
    count(pass);
    return pass;
  }

  private ForwardPass goTo(long steps) {
    ForwardPass pass = paused;
    paused = null;
    if (pass == null || pass.listing().step() > steps) {
      pass = begin();
    }
    while (pass.listing().step() < steps && pass.states().size() > 0) {
      pass.advance(steps, Rational.ONE);
      count(pass);
    }
    paused = pass;
    return pass;
  }

  /** Removes and counts the mass that arrives or is lost at the present step. */
  private void count(ForwardPass pass) {
    boolean leaving = question.kind() == Question.Arrival.Kind.RETURN && pass.listing().step() == 0;
    BitSet target = leaving ? new BitSet() : pass.select(question.target());
    BitSet ended = BitSets.difference(pass.select(question.avoided()), target);
    earlier = earlier.plus(arriving);
    arriving = massOn(pass, target);
    missed = missed.plus(massOn(pass, ended));
    ended.or(target);
    pass.listing().stop(ended);
    moving = BitSets.complement(ended, pass.states().size());
  }

  private static Real massOn(ForwardPass pass, BitSet states) {
    return states.isEmpty()
        ? Rational.ZERO
        : pass.mass().dot(Vector.indicator(states, pass.states().size()));
  }

  @Override
  public Real mass(Value outcome) {
    Real time = outcome.asReal();
    if (time.signum() < 0 || !time.minus(Real.of(steps(time))).isZero()) {
      return Rational.ZERO;
    }
    ForwardPass pass = goTo(steps(time));

    Real rest = earlier.plus(missed).plus(massOn(pass, moving));
    return ListedLaw.chance(arriving, rest, settings);
  }

  @Override
  public Real cdf(Real x) {
    if (x.isInfinite() || x.signum() < 0) {
      return x.signum() < 0 ? Rational.ZERO : Rational.ONE;
    }
    return by(steps(x));
  }

  private long steps(Real time) {
    if (time.isInfinite()) {
      throw refusal();
    }
    return ForwardPass.steps(time);
  }

  @Override
  public Failure refusal() {
    return new Failure(
        "this passage depends on `step`, so its law is known only up to a given step",
        "read `law[n]` or `cdf(law, n)`; `total(1) until ... within n` is its mean, cut off at n");
  }

  @Override
  public String title() {
    return "a random time that depends on the step";
  }
}
