package dev.mkv.numeric.solve.evolution;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.evolution.SparseSquaring.Plan;
import dev.mkv.numeric.solve.evolution.Stepper.Budget;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Computes the distribution at any time from one initial distribution, at one cut-off, by the
 * method forecast to be cheapest.
 *
 * <p>Stepping goes first. Where it forecasts long work, rounds of growing length try the {@link
 * LongHorizonMethods} from wherever it has got to. Only then is long work begun, or refused.
 */
final class MethodChooser {
  /** The most multiplications that a question may be forecast to take: a few minutes' worth. */
  static final double MAX_WORK = 4e11;

  /** Stepping that takes less than this is not worth avoiding. */
  private static final double SHORT_WORK = 1e9;

  /** Work beyond this is worth solving for the long run to avoid. */
  private static final double HEAVY_WORK = 2e10;

  private static final double FIRST_ROUND = 0x1p20;
  private static final double LAST_ROUND = 0x1p30;

  /** From this round on {@link SlicedMeans} goes first, with this many times the round's work. */
  private static final double FIRST_SLICED_ROUND = 0x1p24;

  private static final double SLICED_SHARE = 16;

  /** On a large region the rounds go on until one has this many ticks. */
  private static final double ROUND_TICKS = 400;

  /** A mass on this many times the states of a round before is still spreading freely. */
  private static final double SPREADING = 1.4;

  final double cutoff;
  private final Propagator propagator;
  private final Stepper stepper;
  private final Monitor monitor;
  private final Origin origin;
  private LongHorizonMethods longHorizon;
  private @Nullable SteadyStateDetection steadyState;
  private @Nullable SparseSquaring leaps;

  /** The last mass that stepping gave and the one before, so that a bisection can go either way. */
  private MassVector latest;

  private MassVector previous;

  /** The last mass that any method gave. */
  private MassVector found;

  private double work;

  /** The answer to a question: the whole mass, or else the one mean that was asked for. */
  private record Outcome(@Nullable MassVector mass, @Nullable PayoffMean estimate) {}

  /**
   * The initial distribution, and what the methods need to know about it.
   *
   * @param squaring on all that the mass can reach, or on as much of it as could be squared
   * @param longRun solves for the mass's long-run law
   */
  record Origin(
      MassVector mass, Squaring squaring, SlicedMeans sliced, @Nullable Supplier<Vector> longRun) {}

  MethodChooser(Propagator propagator, Origin origin, double cutoff) {
    this.propagator = propagator;
    this.origin = origin;

    this.cutoff = cutoff;
    stepper = propagator.stepper;
    monitor = propagator.settings.monitor();
    longHorizon = new LongHorizonMethods(propagator, cutoff);
    latest = origin.mass;
    previous = latest;
    found = latest;
  }

  MethodChooser finer(double lower) {
    var finer = new MethodChooser(propagator, origin, lower);
    finer.steadyState = steadyState;
    finer.longHorizon = longHorizon.finer(lower);
    return finer;
  }

  /** About the multiplications that the last question took, or would have taken. */
  double work() {
    return work;
  }

  /** The mass at a time, or null if that is too much work. */
  @Nullable MassVector mass(Rational time) {
    return solve(time, null).mass;
  }

  /** The answer to a question, or null if that is too much work. */
  @Nullable PayoffMean mean(PayoffQuery question) {
    PayoffMean known = longHorizon.recall(question);
    known = known == null ? origin.sliced.recall(question) : known;
    if (known != null) {
      return known;
    }
    Outcome outcome = solve(question.time(), question);
    MassVector mass = outcome.mass;
    if (mass != null && question.payoff() instanceof Payoff.Single single) {
      int place = propagator.place(mass.states(), single.only());
      return mass.mean(single, Math.max(0, place), place + 1);
    }
    return mass == null ? outcome.estimate : mass.mean(question.payoff());
  }

  private Outcome solve(Rational time, @Nullable PayoffQuery question) {
    if (!found.time().equals(time)) {
      Outcome outcome = search(time, question);
      if (outcome.mass == null) {
        return outcome;
      }
      found = outcome.mass;
    }
    return new Outcome(found, null);
  }

  private Outcome search(Rational time, @Nullable PayoffQuery question) {
    MassVector settled =
        steadyState != null && steadyState.promises(time)
            ? steadyState.mass(nearest(time), time, cutoff)
            : null;
    if (settled != null) {
      return new Outcome(settled, null);
    }
    Squaring squaring = origin.squaring;
    double dense = squaring.region.closed() ? squaring.cost(time.value(), 1) : Double.MAX_VALUE;
    double error = propagator.steppingError(dense);
    MassVector mass = nearest(time);
    double direct = Math.min(Math.min(dense, SHORT_WORK), plan(mass, time, error).work());
    work = 0;
    mass = step(mass, time, new Budget(Math.min(dense / 16, FIRST_ROUND), direct, error));
    double growth = 1;
    for (double round = FIRST_ROUND; !mass.time().equals(time); round *= 4) {
      double plain =
          Math.min(dense, stepper.forecastError() > error ? MAX_WORK : stepper.forecast());
      plain = Math.min(plain, plan(mass, time, error).work());
      if (plain < 8 * round || round > Math.max(LAST_ROUND, ROUND_TICKS * stepper.tickWork())) {
        break;
      }
      PayoffMean quick =
          round < FIRST_SLICED_ROUND ? null : sliced(question, mass, dense, SLICED_SHARE * round);
      if (quick != null) {
        return new Outcome(null, quick);
      }
      work += 3 * round;
      MassVector whole = longHorizon.mass(mass, time, round);
      PayoffMean estimate =
          whole != null || question == null || growth > SPREADING
              ? null
              : longHorizon.mean(mass, question, round, Math.min(plain, MAX_WORK) / 4);
      if (whole != null || estimate != null) {
        return new Outcome(whole, estimate);
      }
      survey(mass, time, round / 4, error);
      int before = mass.above(cutoff).states().length;
      mass = step(mass, time, new Budget(round, direct, error));
      growth = (double) mass.above(cutoff).states().length / before;
    }
    if (!mass.time().equals(time) && Math.min(dense, stepper.forecast()) > SHORT_WORK) {
      PayoffMean quick = sliced(question, mass, dense, 0);
      if (quick != null) {
        return new Outcome(null, quick);
      }
    }
    boolean heavy =
        !mass.time().equals(time)
            && Math.min(Math.min(dense, stepper.forecast()), plan(mass, time, error).work())
                > HEAVY_WORK;
    settled = heavy ? settle(mass, time) : null;
    work += settled == null ? 0 : HEAVY_WORK;
    return new Outcome(
        settled != null ? settled : complete(leap(mass, time, dense, error), time, dense, error),
        null);
  }

  /**
   * The answer by {@link SlicedMeans}, for about this much work, or for as much as it takes if that
   * is forecast to be clearly less than any other method's.
   */
  private @Nullable PayoffMean sliced(
      @Nullable PayoffQuery question, MassVector from, double dense, double allowed) {
    if (question == null) {
      return null;
    }
    double leaping = plan(from, question.time(), propagator.steppingError(dense)).work();
    double rival = Math.min(MAX_WORK, Math.min(dense, leaping));
    double most = allowed == 0 ? rival : Math.min(rival, SLICED_SHARE * allowed);
    PayoffMean mean = origin.sliced.mean(question, Math.min(allowed, rival / 4), most);
    work += mean == null ? 0 : SHORT_WORK;
    return mean;
  }

  /**
   * Measures what {@link SparseSquaring} would cost, unless the roundings of so many ticks rule it
   * out.
   */
  private void survey(MassVector from, Rational time, double allowed, double error) {
    StoppedMoves kernel = propagator.kernel;
    double span = time.subtract(from.time()).value();
    if (leaps == null && Real.ROUNDOFF * kernel.pace() * span < error) {
      int typical =
          Arrays.stream(from.states())
              .filter(state -> kernel.exit(state) > 0)
              .findFirst()
              .orElse(0);
      leaps = new SparseSquaring(propagator, cutoff, typical);
    }
    if (leaps != null) {
      leaps.survey(span, allowed);
    }
  }

  private Plan plan(MassVector from, Rational time, double error) {
    return leaps == null
        ? Plan.NONE
        : leaps.plan(time.subtract(from.time()).value(), error - from.held().relative());
  }

  /** Goes most of the way by {@link SparseSquaring}, if that is the cheapest way there. */
  private MassVector leap(MassVector from, Rational time, double dense, double error) {
    Plan plan = plan(from, time, error);
    if (leaps == null || plan.work() > Math.min(dense, MAX_WORK)) {
      return from;
    }
    MassVector mass = step(from, time, new Budget(0, plan.work(), error));
    if (mass.time().equals(time)) {
      return mass;
    }
    work += plan.work();
    return leaps.advance(mass, time, plan);
  }

  private @Nullable MassVector settle(MassVector from, Rational time) {
    if (steadyState == null && origin.longRun != null) {
      steadyState = new SteadyStateDetection(propagator, origin.mass.states(), origin.longRun);
    }
    return steadyState == null ? null : steadyState.mass(from, time, cutoff);
  }

  private @Nullable MassVector complete(
      MassVector from, Rational time, double dense, double error) {
    Budget budget =
        dense <= MAX_WORK
            ? new Budget(0, dense, error)
            : new Budget(0, MAX_WORK, propagator.settings.tolerance());
    MassVector mass = step(from, time, budget);
    if (mass.time().equals(time)) {
      monitor.used(propagator.kernel.stepping(), mass.states().length);
      return mass;
    }
    if (dense <= MAX_WORK) {
      work += dense;
      return origin.squaring.advance(List.of(origin.mass), time).get(0);
    }
    work = stepper.forecast();
    return longHorizon.lastResort(mass, time);
  }

  private MassVector nearest(Rational time) {
    MassVector from = latest.time().compareTo(time) <= 0 ? latest : previous;
    previous = from.time().compareTo(time) <= 0 ? from : origin.mass;
    return previous;
  }

  private MassVector step(MassVector from, Rational time, Budget budget) {
    latest = stepper.advance(from, time, cutoff, budget);
    work += stepper.spent();
    return latest;
  }
}
