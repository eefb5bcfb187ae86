package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.solve.evolution.Stepper.Budget;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Steps until a distribution is close to the long-run law in every state, and so stays close.
 *
 * <p>If π is invariant and x = π + d + e with |d| at most επ, then the same holds of x P^n with the
 * same ε and no larger a sum of |e|. In a periodic chain π is scaled within each of its {@link
 * CyclicCells}, and n is a multiple of their period.
 */
final class SteadyStateDetection {
  /** A distribution that moves further than this in a leg is not about to settle. */
  private static final double RESTLESS = 0.05;

  /** The long-run law is solved for only once a leg moves the distribution less than this. */
  private static final double CALM = 1e-3;

  private static final double MAX_LEG_WORK = 2e10;

  private final Propagator propagator;
  private final Supplier<Vector> longRun;
  private final LocalRegion region;
  private final CyclicCells cells;
  private @Nullable Vector law;

  /** Encloses the mass at its own time and all later ones in phase, for this cut-off. */
  private @Nullable MassVector settled;

  private double settledCutoff;

  SteadyStateDetection(Propagator propagator, int[] origin, Supplier<Vector> longRun) {
    this.propagator = propagator;
    this.longRun = longRun;
    region = propagator.finder.around(origin, Integer.MAX_VALUE, Double.MAX_VALUE);
    cells = new CyclicCells(propagator.kernel, region);
  }

  /** Whether the mass has been seen to settle well before this time, at some cut-off. */
  boolean promises(Rational time) {
    return settled != null && 10 * settled.time().value() < time.value();
  }

  /** The mass at a time, or null if it does not settle soon. */
  @Nullable MassVector mass(MassVector from, Rational time, double cutoff) {
    boolean known = settled != null && settledCutoff == cutoff;
    if (settled != null && known && inPhase(settled.time(), time).equals(settled.time())) {
      return settled.time().compareTo(time) <= 0 ? settled.until(time) : null;
    }
    var budget = new Budget(0, MAX_LEG_WORK, propagator.settings.tolerance() / 4);
    MassVector mass = propagator.stepper.advance(from, inPhase(from.time(), time), cutoff, budget);
    double gap = Double.POSITIVE_INFINITY;
    while (true) {
      double end = Math.max(1.3 * mass.time().value(), 16 / propagator.kernel.pace());
      Rational next = inPhase(Rational.of(end), time);
      MassVector later =
          next.compareTo(time) < 0 ? propagator.stepper.advance(mass, next, cutoff, budget) : mass;
      if (!later.time().equals(next)) {
        return null;
      }
      double moved = mass.distance(later, propagator.kernel.size());
      mass = later;
      if (moved > RESTLESS && (settled == null || next.compareTo(settled.time()) > 0)) {
        return null;
      }
      if (moved >= CALM) {
        continue;
      }
      MassVector limit = compare(mass);
      if (limit.loss() <= LongHorizonMethods.tolerated(mass, cutoff)) {
        propagator.settings.monitor().used("distance from the long run", region.size());
        settled = limit;
        settledCutoff = cutoff;
        return limit.until(time);
      }
      if (limit.loss() > 0.9 * gap) {
        return null;
      }
      gap = limit.loss();
    }
  }

  /** The first time from about {@code start} on that is whole periods before {@code time}. */
  private Rational inPhase(Rational start, Rational time) {
    if (!propagator.kernel.discrete()) {
      return start;
    }
    BigInteger shift =
        time.numerator().subtract(start.floor()).mod(BigInteger.valueOf(cells.period));
    return Rational.of(start.floor().add(shift));
  }

  /** The invariant mass nearest to this one, with their difference as its error. */
  private MassVector compare(MassVector mass) {
    if (law == null) {
      law = longRun.get();
    }
    double[] held = mass.byState(propagator.kernel.size());
    double[] factors = factors(held, law.values());
    double[] centres = new double[region.size()];
    double[] radii = new double[region.size()];
    double relative = 0;
    double lost = 0;
    for (int place = 0; place < centres.length; place++) {
      int state = region.states()[place];
      int cell = cells.cell[place];
      // A state that never moves is invariant on its own.
      centres[place] = cell < 0 ? held[state] : factors[cell] * law.values()[state];
      radii[place] =
          cell < 0 ? 0 : 1.01 * (factors[cell] * law.bound(state) + ROUNDOFF * centres[place]);
      double known = radii[place] + mass.held().relative() * held[state];
      double apart = Math.abs(held[state] - centres[place]);
      double least = centres[place] - radii[place];
      if (apart <= propagator.aim * least + known
          && known < propagator.settings.tolerance() * least) {
        relative = Math.max(relative, 1.01 * (apart + known) / least);
      } else {
        lost += apart + known;
      }
    }
    for (int place = 0; place < radii.length; place++) {
      radii[place] *= 1 + relative;
    }
    var limit = new Vector(centres, relative, radii);
    return new MassVector(mass.time(), region.states(), limit, mass.lost() + 1.01 * lost);
  }

  /** What scales the long-run law to the mass in each cell. */
  private double[] factors(double[] held, double[] shares) {
    double[] factors = new double[cells.count];
    double[] totals = new double[cells.count];
    for (int place = 0; place < region.size(); place++) {
      if (cells.cell[place] >= 0) {
        factors[cells.cell[place]] += held[region.states()[place]];
        totals[cells.cell[place]] += shares[region.states()[place]];
      }
    }
    for (int cell = 0; cell < factors.length; cell++) {
      factors[cell] = totals[cell] > 1e-100 ? factors[cell] / totals[cell] : MassVector.UNIT;
    }
    return factors;
  }
}
