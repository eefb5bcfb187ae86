package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.solve.evolution.Payoff;
import dev.mkv.numeric.solve.evolution.Propagator;
import dev.mkv.numeric.solve.evolution.Trajectory;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * {@link TransientSolver} in doubles with bounds. It remembers how far it has followed its last
 * start.
 */
final class FloatingTransientSolver implements TransientSolver {
  final FiniteChain chain;
  final ComputeSettings settings;
  private final BitSet stopped;
  private double drift;
  private @Nullable Propagator propagator;
  private @Nullable InitialLaw start;
  private @Nullable Trajectory trajectory;
  private @Nullable Parts parts;

  /** The mean of a function, and the mean of its absolute value. */
  record Mean(Real value, double size) {}

  /** The last function whose mean was asked, as its positive part, negative part and error. */
  private record Parts(
      Vector function,
      Optional<Payoff> gains,
      Optional<Payoff> losses,
      Optional<Payoff> absoluteErrors) {}

  FloatingTransientSolver(FiniteChain chain, BitSet stopped, ComputeSettings settings) {
    this.chain = chain;
    this.stopped = stopped;
    this.settings = settings;
  }

  @Override
  public Vector probabilities(InitialLaw from, Real time) {
    return trajectory(from, time).probabilities(Reals.guess(time));
  }

  /** A propagator whose bounds allow for the error in this time. */
  Propagator propagator(Real time) {
    boolean discrete = chain.time() == TimeKind.DISCRETE;
    double doubt = 0;
    if (!discrete && !(time instanceof Rational)) {
      doubt = time.ball().radius() / time.lower();
      if (!(time.lower() > 0 && doubt < 1e-3)) {
        throw new Failure(
            "the time " + time + " is not known precisely enough",
            "write it without subtracting numbers that are nearly equal");
      }
    }
    // Some slack lets a run of computed times share one propagator.
    if (propagator == null || doubt > drift || drift > Math.max(1e-14, 16 * doubt)) {
      drift = 2 * doubt;
      propagator =
          new Propagator(chain.moves(), discrete ? chain.stays() : null, stopped, drift, settings);
      trajectory = null;
    }
    return propagator;
  }

  private Trajectory trajectory(InitialLaw from, Real time) {
    Propagator ready = propagator(time);
    if (trajectory == null || start == null || !start.isSameAs(from)) {
      trajectory =
          ready.from(
              from.states(),
              Vector.of(from.masses()),
              stopped.isEmpty() ? () -> longRun(from) : null);
      start = from;
    }
    return trajectory;
  }

  private Vector longRun(InitialLaw from) {
    // Its error enters a bound three times.
    var finer = new ComputeSettings(settings.tolerance() / 10, settings.monitor());
    return new ChainAnalysis(chain, finer, new PlanCache()).shares(from);
  }

  /** The mean of a payoff at a time, whose bound is yet to be held to the tolerance. */
  Real mean(InitialLaw from, Real time, Payoff payoff, double scale) {
    return trajectory(from, time).mean(Reals.guess(time), payoff, scale);
  }

  @Override
  public Real probability(InitialLaw from, Real time, BitSet states) {
    var set = (BitSet) states.clone();
    Real chance = direct(from, time, new Payoff.Indicator(set, true));
    return chance.value() > 0.5
        ? likely(from, time, chance, set)
        : Tolerance.keep(settings, chance);
  }

  @Override
  public Real probability(InitialLaw from, Real time, int state) {
    Real chance = direct(from, time, new Payoff.Single(state));
    return chance.value() > 0.5
        ? likely(from, time, chance, BitSets.of(state))
        : Tolerance.keep(settings, chance);
  }

  /** An upper bound on the chance of an event, which may be too high by about {@code slack}. */
  double atMost(InitialLaw from, Real time, Payoff event, double slack) {
    return trajectory(from, time).atMost(Reals.guess(time), event, slack);
  }

  /** The mean of a payoff of 0 or 1, which at time 0 is as exact as the start. */
  private Real direct(InitialLaw from, Real time, Payoff event) {
    return time.isZero() ? from.massOn(state -> event.at(state) > 0) : mean(from, time, event, 0);
  }

  /** The chance of a likely set as 1 minus that of the rest, where that has a tighter bound. */
  private Real likely(InitialLaw from, Real time, Real chance, BitSet states) {
    var others = new Payoff.Indicator(states, false);
    // The tolerance is already met, so the rest gets digits of its own only where they come cheap.
    boolean light = time.isZero() || trajectory(from, time).light();
    Real rest = light ? direct(from, time, others) : mean(from, time, others, 1);
    boolean better = rest.bound() <= chance.bound() || chance.value() >= 1;
    return Tolerance.keep(settings, better ? Rational.ONE.minus(rest) : chance, chance.value());
  }

  @Override
  public Real expect(InitialLaw from, Real time, Vector function) {
    Mean mean = signedMean(from, time, function);
    return Tolerance.keep(settings, mean.value, mean.size);
  }

  /** The mean of a finite function, whose bound is yet to be held to the tolerance. */
  Mean signedMean(InitialLaw from, Real time, Vector function) {
    if (parts == null
        || parts.function.values() != function.values()
        || parts.function.absolute() != function.absolute()) {
      double[] absolute = function.absolute();
      parts =
          new Parts(
              function,
              Payoff.Part.of(function.values(), 1),
              Payoff.Part.of(function.values(), -1),
              absolute == null ? Optional.empty() : Payoff.Part.of(absolute, 1));
    }
    Real gains = mean(from, time, parts.gains, 0);
    Real losses = mean(from, time, parts.losses, gains.value());
    Real size = gains.plus(losses);
    double doubt =
        function.relative() * size.upper()
            + mean(from, time, parts.absoluteErrors, size.value()).upper();
    Real mean = gains.minus(losses);
    return new Mean(doubt == 0 ? mean : mean.ball().widen(doubt), size.value());
  }

  private Real mean(InitialLaw from, Real time, Optional<Payoff> part, double scale) {
    return part.isEmpty() ? Rational.ZERO : mean(from, time, part.get(), scale);
  }
}
