package dev.mkv.numeric.solve.evolution;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Roundoff;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the mean of a payoff at a time many ticks away, and stops as soon as the mass is proved to
 * have {@linkplain Slice#settled settled}.
 *
 * <p>In continuous time the first run uses the {@link ChebyshevSeries}. If its absolute error is
 * too large for the answer, a second run takes every tick, which keeps relative errors, on a region
 * that suits the size of the answer as the first run found it. Each call goes on from the last.
 */
final class SlicedMeans {
  /** Beyond so many ticks, their roundings alone would spoil an answer. */
  private static final double MAX_TICKS = 1e10;

  private static final double LEAST_LOSS = 1e-100;
  private static final int MAX_RUNS = 5;

  /** The share of the allowed error that is aimed at. */
  private static final double AIM = 0.05;

  private final Propagator propagator;
  private final StoppedMoves kernel;
  private final MassVector origin;

  /** The relative error that an answer may have. */
  private final double accepted;

  private @Nullable SlicedRun run;
  private int runs;
  private boolean abandoned;

  /** Whether the present run has given an answer. */
  private boolean answered;

  SlicedMeans(Propagator propagator, MassVector origin) {
    this.propagator = propagator;
    this.origin = origin;
    kernel = propagator.kernel;
    accepted = Math.min(1e-4, propagator.settings.tolerance() / 5);
    abandoned =
        origin.lost() > 0 || Arrays.stream(origin.states()).allMatch(at -> kernel.exit(at) == 0);
  }

  /** The answer, if it follows from the work for an earlier question with no more slices. */
  @Nullable PayoffMean recall(PayoffQuery question) {
    if (run == null || !answered || !suits(question.time()) || isPast(run, question.time())) {
      return null;
    }
    Real mean = extrapolated(run, question, worth(question));
    return mean.bound() <= allowed(question, mean) ? answer(run, mean) : null;
  }

  /**
   * The answer, or null if it has not been proved yet.
   *
   * @param patience the work, with that of earlier calls, that is done whatever the forecast
   * @param most the most that the rest of the way may be forecast to take after that
   */
  @Nullable PayoffMean mean(PayoffQuery question, double patience, double most) {
    Rational time = question.time();
    if (abandoned || !suits(time)) {
      return null;
    }
    double worth = worth(question);
    if (worth < LEAST_LOSS * LEAST_LOSS * question.payoff().top()) {
      return null;
    }
    SlicedRun current = run;
    if (current == null) {
      current = begin(!kernel.discrete(), accepted * (kernel.discrete() ? 1e-9 : 1e-4));
    } else if (isPast(current, time)) {
      current = begin(current.chebyshev, current.loss);
    }
    double before = Double.POSITIVE_INFINITY;
    while (!abandoned) {
      Real mean = extrapolated(current, question, worth);
      double allowed = allowed(question, mean);
      boolean arrived = current.mass.time().equals(time);
      // Within what is allowed, the run goes on toward the aim for as long as that helps.
      boolean best = arrived || mean.bound() > before / 2 || mean.bound() <= AIM * allowed;
      if (mean.bound() <= allowed && best) {
        return answer(current, mean);
      }
      before = mean.bound();
      double floor = worth * Math.max(current.loss, current.forecastError(time));
      boolean coarse = mean.bound() > allowed && floor > allowed / 2;
      if (arrived || (coarse && isNearlySettled(current))) {
        current = finer(current, AIM * allowed / worth);
      } else if (current.mass.work() > patience && !isInReach(current, time, most)) {
        return null;
      } else {
        current.attempt(time);
        abandoned = current.isIdle() || (current.seriesFails() && !isNearlySettled(current));
      }
    }
    return null;
  }

  /** A run with relative errors that loses about so much. */
  private SlicedRun finer(SlicedRun coarse, double wanted) {
    // An answer that is far below the loss is mostly missing, so its size is not yet known.
    double loss = wanted < 1e-6 * accepted * coarse.loss ? coarse.loss * coarse.loss : wanted;
    abandoned = loss < LEAST_LOSS || (!coarse.chebyshev && loss > coarse.loss / 2);
    return begin(false, Math.min(loss, coarse.loss));
  }

  /**
   * Whether a run that never settles can get to a time with this much work, and keep its digits.
   */
  private boolean isInReach(SlicedRun source, Rational time, double work) {
    double rounding = source.mass.ticksTo(time) * source.mass.chain().stepError;
    return source.forecast(time) <= work && (source.chebyshev || rounding < accepted / 2);
  }

  private boolean suits(Rational time) {
    return time.value() < 1e30 && kernel.pace() * time.value() < MAX_TICKS;
  }

  private static boolean isPast(SlicedRun run, Rational time) {
    return run.mass.time().compareTo(time) > 0;
  }

  private SlicedRun begin(boolean chebyshev, double loss) {
    abandoned |= ++runs > MAX_RUNS;
    answered = false;
    run = new SlicedRun(new SlicedMass(propagator, origin), chebyshev, loss);
    return run;
  }

  private double allowed(PayoffQuery question, Real mean) {
    return accepted * question.share(mean.value()) * question.payoff().top();
  }

  private PayoffMean answer(SlicedRun source, Real mean) {
    answered = true;
    String method = source.chebyshev ? "Chebyshev series" : kernel.stepping() + " until settled";
    propagator.settings.monitor().used(method, source.mass.chain().size());
    return new PayoffMean(mean, 0);
  }

  /** The mean if the mass keeps its shape from now on, with a bound that holds even if not. */
  private Real extrapolated(SlicedRun source, PayoffQuery question, double worth) {
    SlicedMass mass = source.mass;
    double ticks = mass.ticksTo(question.time());
    double rounding = 4 * mass.chain().generatorError * ticks;
    double drift = Math.min(accepted / 2, Math.max(AIM * accepted / 2, rounding));
    Slice rest = Slice.settled(mass.chain(), mass.moving(), ticks, drift);
    return mass.meanAfter(rest, question.payoff(), worth);
  }

  /** Whether the mass would hardly change its shape in as long again as it has been followed. */
  private static boolean isNearlySettled(SlicedRun source) {
    SlicedMass mass = source.mass;
    double ticks = mass.chain().clock * mass.time().value();
    return ticks > 0 && Slice.settled(mass.chain(), mass.moving(), ticks, 0).absolute() < 0.01;
  }

  /** The most that the mean can be from a moving state, at any time up to that of the question. */
  private double worth(PayoffQuery question) {
    Payoff payoff = question.payoff();
    double[] weights = kernel.moves.weight();
    double[] resting = new double[kernel.size()];
    double level = 0;
    for (int state = 0; state < resting.length; state++) {
      if (kernel.exit(state) == 0) {
        resting[state] = payoff.at(state);
      } else {
        level = Math.max(level, payoff.at(state));
      }
    }
    double gain = 0;
    for (int state = 0; state < resting.length; state++) {
      double sum = 0;
      for (int move = kernel.firstMove(state); move < kernel.endMove(state); move++) {
        sum += weights[move] * resting[kernel.moves.target()[move]];
      }
      gain = Math.max(gain, sum);
    }
    double most = level + (gain + 1e-310) * question.time().value();
    return Math.min(payoff.top(), most * (1 + Roundoff.compound(1e-6, kernel.error)));
  }
}
