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
 * too large for the answer, the {@link PayoffCeiling} is sharpened. If that is not enough, another
 * run takes every tick, which keeps relative errors. Its region suits the size of the answer as the
 * first run found it. Each call goes on from the last.
 */
final class SlicedMeans {
  /** Beyond so many ticks, their roundings alone would spoil an answer. */
  private static final double MAX_TICKS = 1e10;

  private static final double LEAST_LOSS = 1e-100;

  /** The share of the patience that is had with a run which is no quicker than stepping. */
  private static final double SLOW_PATIENCE = 0.06;

  /** An answer that grew by less than this factor in a slice is near its final size. */
  private static final double STEADY = 1.25;

  private static final int MAX_RUNS = 6;

  private static final double LEAST_SERIES_LOSS = 1e-17;

  /** The {@link #unrest} below which the size of an answer is known, and that of mere rounding. */
  private static final double NEARLY_SETTLED = 0.01;

  private static final double SETTLED = 1e-8;

  /** A sharper {@link PayoffCeiling} is worth the work of this many products on the region. */
  private static final double SHARPENING_PRODUCTS = 10_000;

  /** The share of the allowed error that is aimed at. */
  private static final double AIM = 0.05;

  private final Propagator propagator;
  private final StoppedMoves kernel;
  private final MassVector origin;

  /** The relative error that an answer may have. */
  private final double accepted;

  private @Nullable SlicedRun run;
  private @Nullable PayoffCeiling ceiling;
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
    Real mean = extrapolated(run, question);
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
    double least = LEAST_LOSS * LEAST_LOSS * question.payoff().top();
    if (abandoned || !suits(time) || ceiling(question).largest(time.value()) < least) {
      return null;
    }
    SlicedRun current = resumed(time);
    double before = Double.POSITIVE_INFINITY;
    double earlier = 0;
    while (!abandoned) {
      Real mean = extrapolated(current, question);
      double allowed = allowed(question, mean);
      boolean stalled = current.mass.time().equals(time) || mean.bound() > before / 2;
      // Within what is allowed, the run goes on toward the aim for as long as that helps.
      if (mean.bound() <= (stalled ? allowed : AIM * allowed)) {
        return answer(current, mean);
      }
      before = mean.bound();
      // A slow rise can look settled, so a run is not judged by an answer that is still growing.
      boolean sized = current.mass.time().equals(time) || mean.value() <= STEADY * earlier;
      if (sized && mean.bound() > allowed && isTooCoarse(current, question, allowed, stalled)) {
        current = finer(current, question, allowed);
      } else if (mustWait(current, time, patience, most)) {
        return null;
      } else {
        earlier = current.attempt(time) ? mean.value() : earlier;
        boolean fails = current.seriesFails() && unrest(current) > NEARLY_SETTLED;
        abandoned = !current.mass.time().equals(time) && (fails || current.isIdle());
      }
    }
    return null;
  }

  private SlicedRun resumed(Rational time) {
    if (run == null) {
      return begin(!kernel.discrete(), accepted * (kernel.discrete() ? 1e-9 : 1e-4));
    }
    return isPast(run, time) ? begin(run.chebyshev, run.loss) : run;
  }

  private PayoffCeiling ceiling(PayoffQuery question) {
    if (ceiling == null || !ceiling.payoff.equals(question.payoff())) {
      ceiling = new PayoffCeiling(kernel, question.payoff());
    }
    return ceiling;
  }

  /** Whether a run whose error is above what is allowed has no prospect of getting below it. */
  private boolean isTooCoarse(
      SlicedRun source, PayoffQuery question, double allowed, boolean stalled) {
    Rational time = question.time();
    if (source.mass.time().equals(time)) {
      return true;
    }
    double floor = ceiling(question).largest(time.value()) * source.loss;
    if (source.chebyshev) {
      if (stalled && source.forecast(time) > 10 * source.mass.work() && unrest(source) < SETTLED) {
        return true;
      }
      floor = Math.max(floor, source.mass.rounding(ceiling(question), time));
    }
    return floor > allowed / 2 && unrest(source) < NEARLY_SETTLED;
  }

  /** The run to go on with after one that was too coarse for this allowed error. */
  private SlicedRun finer(SlicedRun coarse, PayoffQuery question, double allowed) {
    SlicedMass mass = coarse.mass;
    double time = question.time().value();
    PayoffCeiling worth = ceiling(question);
    double work = SHARPENING_PRODUCTS * mass.chain().productWork();
    boolean sharper = worth.sharpen(mass.commonest(), time, work, propagator.settings.monitor());
    double wanted = AIM * allowed / worth.largest(time);
    if (sharper && wanted >= coarse.loss) {
      return coarse;
    }
    if (coarse.chebyshev
        && wanted < coarse.loss / 2
        && wanted > LEAST_SERIES_LOSS
        && mass.rounding(worth, question.time()) < allowed / 2) {
      return begin(true, wanted);
    }
    // An answer that is far below the loss is mostly missing, so its size is not yet known.
    double loss = wanted < 1e-6 * accepted * coarse.loss ? coarse.loss * coarse.loss : wanted;
    abandoned = loss < LEAST_LOSS || (!coarse.chebyshev && loss > coarse.loss / 2);
    return begin(false, Math.min(loss, coarse.loss));
  }

  /** Whether a run should give way to the other methods for now. */
  private boolean mustWait(SlicedRun source, Rational time, double patience, double most) {
    boolean stepping = !source.chebyshev || source.isPaused();
    boolean slow = stepping && unrest(source) > NEARLY_SETTLED;
    return source.mass.work() > (slow ? SLOW_PATIENCE : 1) * patience
        && ((slow && source.isPaused()) || !isInReach(source, time, most));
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
  private Real extrapolated(SlicedRun source, PayoffQuery question) {
    SlicedMass mass = source.mass;
    double ticks = mass.ticksTo(question.time());
    double rounding = 4 * mass.chain().generatorError * ticks;
    double drift = Math.min(accepted / 2, Math.max(AIM * accepted / 2, rounding));
    Slice rest = Slice.settled(mass.chain(), mass.moving(), ticks, drift);
    return mass.meanAfter(rest, ceiling(question), question.time().value());
  }

  /** About how much mass would shift in as long again as a run has lasted, apart from its decay. */
  private static double unrest(SlicedRun source) {
    SlicedMass mass = source.mass;
    double ticks = mass.chain().clock * mass.time().value();
    return ticks == 0
        ? 1
        : Roundoff.sum(Slice.settled(mass.chain(), mass.moving(), ticks, 0).misplaced());
  }
}
