package dev.mkv.numeric.solve.evolution;

import dev.mkv.base.LruCache;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.solve.evolution.DecayBounds.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The methods that reach a distant time without taking every step. Each works on a region around
 * the mass, which is widened whenever too much leaks out of it, and gives null where it cannot
 * prove its answer.
 */
final class LongHorizonMethods {
  /** One of these methods may lose as much as this many states at the cut-off hold. */
  private static final double LEEWAY = 1e6;

  private static final int REMEMBERED = 8;

  private final Propagator propagator;
  private final StoppedMoves kernel;
  private final Monitor monitor;
  private final double cutoff;
  private final LruCache<Known> proved = new LruCache<>(REMEMBERED);

  /** The ratio of a region's size to the number of states that hold mass. */
  private double spread = 2;

  /** Whether nearly all the mass has been seen to stay in some region to the end. */
  private boolean confined;

  private record Known(Payoff payoff, DecayBounds bounds) {}

  LongHorizonMethods(Propagator propagator, double cutoff) {
    this.propagator = propagator;
    this.cutoff = cutoff;
    kernel = propagator.kernel;
    monitor = propagator.settings.monitor();
  }

  LongHorizonMethods finer(double lower) {
    var finer = new LongHorizonMethods(propagator, lower);
    finer.confined = confined;
    return finer;
  }

  private LocalRegion around(MassVector base) {
    double most = Math.min(kernel.size(), spread * (base.states().length + 16));
    return propagator.finder.around(base.states(), (int) most, Double.MAX_VALUE);
  }

  /** The probability that one of these methods may lose, starting from this base. */
  static double tolerated(MassVector base, double cutoff) {
    return Math.max(8 * base.loss(), Math.max(LEEWAY * cutoff * MassVector.PER_UNIT, 1e-315));
  }

  /** The mass at a time, by squaring on a region, for about this much work. */
  @Nullable MassVector mass(MassVector from, Rational time, double work) {
    MassVector base = from.above(cutoff);
    if (base.states().length > Squaring.MAX_STATES || base.loss() > 0.01) {
      return null;
    }
    var squaring = new Squaring(kernel, around(base), monitor);
    if (squaring.cost(time.value(), 1) > work) {
      return null;
    }
    MassVector mass = squaring.advance(List.of(base), time).get(0);
    confined = mass.loss() < 0.01;
    if (squaring.region.closed() || mass.loss() <= tolerated(base, cutoff)) {
      return mass;
    }

    spread *= 1.5;
    return null;
  }

  /** Squares on ever wider regions, however long it takes, while the mass looks confined. */
  @Nullable MassVector lastResort(MassVector from, Rational time) {
    MassVector mass = null;
    double tried = 0;
    while (mass == null && confined && spread > tried) {
      tried = spread;
      mass = mass(from, time, MethodChooser.MAX_WORK / 2);
    }
    return mass;
  }

  /** The answer from bounds that were found for an earlier question. */
  @Nullable PayoffMean recall(PayoffQuery question) {
    Rational time = question.time();
    Known known =
        proved.find(
            each ->
                each.bounds.covers(time)
                    && each.payoff.equals(question.payoff())
                    && excess(each.bounds, each.bounds.at(time), question) <= 1);
    return known == null
        ? null
        : known.bounds.estimate(known.bounds.at(time), tolerated(known.bounds.base(), cutoff));
  }

  /**
   * The answer by {@link BackwardIteration}. It takes about the given work, or up to {@code most}
   * while the bounds close in fast enough.
   */
  @Nullable PayoffMean mean(MassVector from, PayoffQuery question, double work, double most) {
    MassVector base = from.above(cutoff);
    if (200.0 * base.states().length > work) {
      return null;
    }
    LocalRegion region = around(base);
    if (100.0 * region.target().length > work || region.fastest(kernel) == 0) {
      return null;
    }
    double negligible = 1e-45 * tolerated(base, cutoff) * MassVector.UNIT;
    var iteration =
        new BackwardIteration(kernel, base, region, question.payoff(), negligible, monitor);
    double before = Double.MAX_VALUE;
    while (true) {
      double spent = iteration.spent();
      DecayBounds bounds = iteration.next(question.time());
      if (!bounds.covers(question.time())) {
        return null;
      }
      Verdict verdict = bounds.at(question.time());
      double excess = excess(bounds, verdict, question);
      double pace = Math.log(before / excess) / (iteration.spent() - spent);
      boolean hopeful = pace * (most - spent) > Math.log(excess);
      boolean stalled = iteration.spent() > work && !hopeful;
      if (excess <= (stalled ? 50 : 1)) {
        monitor.used("backward bounds", region.size());
        proved.add(new Known(question.payoff(), bounds), 0);
        return bounds.estimate(verdict, tolerated(base, cutoff));
      }
      boolean leaks = verdict.leak().low() > allowedLeak(bounds, verdict.mean().high(), question);
      if (leaks || stalled) {
        spread *= leaks && verdict.leak().low() < 0.01 ? 2 : 1;
        return null;
      }
      before = excess;
    }
  }

  /** How many times too wide a verdict is. What its base had lost is not held against it. */
  private double excess(DecayBounds bounds, Verdict verdict, PayoffQuery question) {
    double low = verdict.mean().low();
    double allowed = allowedLeak(bounds, low, question);
    double width = verdict.mean().high() - low;
    return Math.max(width, verdict.leak().high()) / allowed;
  }

  private double allowedLeak(DecayBounds bounds, double mean, PayoffQuery question) {
    return Math.max(
        tolerated(bounds.base(), cutoff),
        propagator.aim / 4 * question.share(mean * bounds.unit()));
  }
}
