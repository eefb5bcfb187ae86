package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.solve.evolution.Stepper.Budget;
import dev.mkv.numeric.sparse.BoundedSum;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Distributions of an irreducible chain that are followed together until they are near stationary.
 *
 * <p>A distribution's distance never rises. So a time at which some are still too far is a new base
 * to go on from, and the others need not be followed any longer.
 */
public final class Ensemble {
  /** The most multiplications that one advance may be forecast to take: about a minute's worth. */
  private static final double MAX_WORK = 1e11;

  /** A distance has an absolute error, so small masses can be dropped. */
  private static final double CUTOFF = 1e-30 * MassVector.UNIT;

  /** A squaring with less work than this is not worth a coarser bound. */
  private static final double WORTH_COARSENING = 1e9;

  private final Propagator propagator;
  private final Squaring squaring;
  private final Vector stationary;
  private final double stationaryError;
  private final int copies;
  private final double coarseError;
  private boolean coarsened;
  private List<MassVector> base = new ArrayList<>();

  /** The work of stepping the first start in the last advance, or 0 if it was not stepped. */
  private double lastWork;

  /**
   * Takes the states and masses of each start.
   *
   * @param copies how many times over the work would have to be affordable
   * @param coarseError the most error that {@link BandSquaring} may be forecast to add, or 0
   */
  public Ensemble(
      Propagator propagator,
      List<int[]> states,
      List<Vector> masses,
      Vector stationary,
      int copies,
      double coarseError) {
    this.coarseError = coarseError;
    this.propagator = propagator;
    this.stationary = stationary;
    this.copies = copies;
    squaring = propagator.squaring(states.get(0));
    for (int k = 0; k < states.size(); k++) {
      base.add(MassVector.initial(states.get(k), masses.get(k)));
    }
    double error = 0;
    for (int state = 0; state < stationary.size(); state++) {
      error += stationary.bound(state);
    }
    stationaryError = error;
  }

  /**
   * The level less the largest distance at a time, which is not before the last time at which this
   * was surely negative. After such a time, only the starts that were not yet near enough count.
   */
  public Real surplus(Rational time, Real level) {
    List<MassVector> far = new ArrayList<>();
    double low = 0;
    double high = 0;
    List<MassVector> masses = advance(time);
    for (MassVector mass : masses) {
      Real distance = distance(mass);
      low = Math.max(low, distance.lower());
      high = Math.max(high, distance.upper());
      if (distance.upper() >= level.lower()) {
        far.add(mass);
      }
    }
    Real surplus =
        level.minus(Real.within((low + high) / 2, 0.51 * (high - low) + ROUNDOFF * high));
    if (surplus.hasSign() && surplus.signum() < 0) {
      requireProspect(base.get(0), masses.get(0), level);
      base = far;
    }
    return surplus;
  }

  /** Whether some distance was found with a coarser bound than it could have had. */
  public boolean coarsened() {
    return coarsened;
  }

  /**
   * Refuses now what would be refused later. No later span of the same length moves a distribution
   * further than the last one did, which says how many more it needs at least.
   */
  private void requireProspect(MassVector before, MassVector after, Real level) {
    double span = after.time().minus(before.time()).value();
    double spans = (distance(after).lower() - level.upper()) / change(before, after);
    // The search doubles the time, so one of its advances covers half the way.
    double half = Math.floor(spans) / 2;
    if (span > 0
        && half * lastWork > MAX_WORK / copies
        && dense(half * span) > MethodChooser.MAX_WORK) {
      throw refusal(after.time().value() + 2 * half * span);
    }
  }

  /** At least the total variation distance between two masses. */
  private double change(MassVector before, MassVector after) {
    double doubt = ROUNDOFF;
    for (MassVector mass : List.of(steppable(before), steppable(after))) {
      doubt += mass.loss() + mass.held().relative();
    }
    return 0.51 * before.distance(after, stationary.size()) + doubt;
  }

  /** The work of squaring over a span. */
  private double dense(double span) {
    return squaring.region.closed() ? squaring.cost(span, base.size()) : Double.POSITIVE_INFINITY;
  }

  private List<MassVector> advance(Rational time) {
    lastWork = 0;
    double span = time.minus(base.get(0).time()).value();
    if (span == 0) {
      return base;
    }
    double dense = dense(span);

    BandSquaring banded = coarse(time, dense);
    double rival = banded == null ? dense : Math.min(dense, banded.cost(span, base.size()));
    boolean squarable = rival <= MethodChooser.MAX_WORK;
    double share = (squarable ? rival : MAX_WORK / copies) / base.size();
    var budget = new Budget(0, share, propagator.steppingError(dense));
    List<MassVector> masses = new ArrayList<>();
    for (MassVector from : base) {
      MassVector mass = propagator.stepper.advance(steppable(from), time, CUTOFF, budget);
      if (!mass.time().equals(time)) {
        break;
      }
      lastWork = masses.isEmpty() ? propagator.stepper.spent() : lastWork;
      masses.add(mass);
    }
    if (masses.size() == base.size()) {
      propagator.settings.monitor().used(propagator.kernel.stepping(), stationary.size());
    } else if (squarable && banded != null && rival < dense) {
      coarsened = true;
      List<MassVector> rest = base.subList(masses.size(), base.size());
      masses.addAll(banded.advance(rest.stream().map(Ensemble::steppable).toList(), time));
    } else if (squarable) {
      masses.addAll(squaring.advance(base.subList(masses.size(), base.size()), time));
    } else {
      throw refusal(base.get(0).time().value());
    }
    return masses;
  }

  /** The cheaper squaring, if a dense one is much work and its error up to a time is allowed. */
  private @Nullable BandSquaring coarse(Rational time, double dense) {
    if (coarseError == 0 || dense < WORTH_COARSENING || Double.isInfinite(dense)) {
      return null;
    }
    BandSquaring banded = propagator.bandSquaring(squaring.region);
    return banded.error(time.value()) <= coarseError ? banded : null;
  }

  /** Stepping takes only relative errors, so those that squaring left count as lost. */
  private static MassVector steppable(MassVector mass) {
    double[] radii = mass.held().absolute();
    if (radii == null) {
      return mass;
    }
    var held = new Vector(mass.held().values(), mass.held().relative());
    double lost = mass.lost() + 1.01 * Roundoff.sum(radii);
    return new MassVector(mass.time(), mass.states(), held, lost);
  }

  /** The total variation distance, as the sum of what the states hold beyond their share. */
  private Real distance(MassVector mass) {
    var excess = new BoundedSum();
    excess.add(0, stationaryError + mass.loss());
    for (int k = 0; k < mass.states().length; k++) {
      double over =
          mass.held().values()[k] * MassVector.PER_UNIT - stationary.values()[mass.states()[k]];
      excess.add(
          Math.max(0, over),
          mass.held().bound(k) * MassVector.PER_UNIT + ROUNDOFF * Math.abs(over));
    }
    return excess.real();
  }

  private Failure refusal(double leastTime) {
    boolean many = copies > 1 || base.size() > 1;
    return new Failure(
        "following the "
            + Words.count(stationary.size(), "state")
            + (many ? " from every start" : "")
            + " until they mix, at least to time "
            + CorrectDigits.of(leastTime)
            + ", would take too long",
        many
            ? "give one start with `from`, or use a smaller chain"
            : "use a smaller chain; `slem` gives the rate of mixing of a large reversible one");
  }
}
