package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Roundoff;
import org.jspecify.annotations.Nullable;

/**
 * Covers τ ticks of a chain in continuous time with about 8√τ products, by the series of exp(τB) in
 * the Chebyshev polynomials of I + B (Tal-Ezer and Kosloff, 1984).
 *
 * <p>The series is y(s) = Σ p[k](s) v[|k|] over all whole k, where v[k] is the mass times the k-th
 * polynomial, and p[k](s) = exp(-s) I_k(s) is the law of a simple random walk S in continuous time.
 * Nothing is assumed about the eigenvalues. The chain never enlarges the sum of the errors, so that
 * sum is at most the integral of |y' - yB|, which is bounded from the vectors as they were
 * computed. Where mass drifts or circles, the vectors grow, and the series is given up.
 *
 * <p>The recurrence is in Reinsch's form: w[k+1] = w[k] + 2 v[k] B + e[k], and v[k+1] = v[k] +
 * w[k+1] + f[k+1], with roundings e and f. If the last term is v[m], then y' - yB is
 *
 * <pre>Σ p[k] e[k] + Σ (p[k-1] - p[k]) f[k] + p[m+1] v[m] - p[m] (v[m+1] - f[m+1]).</pre>
 *
 * So rounding grows with the moves that the mass makes, and hardly with the ticks of the clock.
 */
final class ChebyshevSeries {
  /** The fewest ticks for which the series saves work. */
  static final double LEAST_TICKS = 100;

  /** The walk's chances are found as far as exp(-this), and used down to {@link #LEAST_CHANCE}. */
  private static final double DEPTH = 185;

  private static final double LEAST_CHANCE = 1e-55;

  /** The series is given up when a term is this many times the mass. */
  private static final double MAX_GROWTH = 30;

  private final KilledChain chain;

  /** The chance that the walk ends at k, that it ends at k or above, and its mean time at k. */
  private final double[] chances;

  private final double[] tails;
  private final double[] times;
  private final double coefficientError;
  private final double[] mass;
  private final double[] occupancy;

  /** The occupancy with every term taken as positive. */
  private final double[] gross;

  private final double[] differences;
  private final double[] misplaced;

  /** The sum of the sizes of the last v, in each chunk of the states. */
  private final double[] norms;

  private ChebyshevSeries(KilledChain chain, double ticks) {
    this.chain = chain;
    int top = (int) (DEPTH / 3 + Math.sqrt(DEPTH * DEPTH / 9 + 2 * DEPTH * ticks)) + 2;
    // Miller's recurrence. Its false start moves no chance by more than the one at the top.
    Real[] terms = new Real[top + 2];
    terms[top + 1] = Real.within(0, 0);
    terms[top] = Real.within(0x1p-300, 0).ball();
    Real inverse = Real.within(2, 0).ball().dividedBy(Real.within(ticks, 0).ball());
    Real total = terms[top + 1];
    for (int k = top; k > 0; k--) {
      terms[k - 1] = terms[k].times(inverse).times(Real.within(k, 0)).plus(terms[k + 1]);
      total = total.plus(terms[k]);
    }
    total = total.plus(total).plus(terms[0]);
    chances = new double[top + 1];
    tails = new double[top + 1];
    times = new double[top + 1];
    double error = 0;
    for (int k = top - 1; k >= 0; k--) {
      error = Math.max(error, terms[k].bound() / terms[k].value());
      chances[k] = terms[k].value() / total.value();
      tails[k] = tails[k + 1] + chances[k];
      times[k] = times[k + 1] + 2 * tails[k + 1];
    }
    coefficientError = 1.01 * (error + total.bound() / total.value()) + 4 * ROUNDOFF;
    mass = new double[chain.size()];
    occupancy = new double[chain.size()];
    gross = new double[chain.size()];
    differences = new double[chain.size()];
    misplaced = new double[chain.size()];
    norms = new double[chain.chunks()];
  }

  /**
   * The slice of at least {@link #LEAST_TICKS}, or null if the terms grow too large.
   *
   * @param negligible the error at which the series is cut
   */
  static @Nullable Slice over(KilledChain chain, double[] from, double ticks, double negligible) {
    return new ChebyshevSeries(chain, ticks).sum(from, negligible);
  }

  /** About the products that so many ticks take if the terms do not grow. */
  static double leastProducts(double ticks, double negligible) {
    return Math.sqrt(-2 * ticks * Math.log(negligible));
  }

  private @Nullable Slice sum(double[] from, double negligible) {
    double[] values = from.clone();
    double[] next = new double[from.length];
    double norm = Roundoff.sum(from);
    for (int k = 0; chances[k + 1] > LEAST_CHANCE && tails[k] * norm <= MAX_GROWTH; k++) {
      advance(k, values, next);
      double nextNorm = Roundoff.sum(norms);
      if (times[k + 1] * norm + times[k] * nextNorm <= negligible) {
        addSizes(times[k + 1], values, misplaced, 0, from.length);
        addSizes(times[k], next, misplaced, 0, from.length);
        return finish();
      }
      double[] before = values;
      values = next;
      next = before;
      norm = nextNorm;
    }
    return null;
  }

  /** Adds the term of v[k] with its roundings, and sets {@code next} to v[k+1]. */
  private void advance(int k, double[] values, double[] next) {
    double sides = k == 0 ? 1 : 2;
    double weight = sides * chances[k];
    double stay = sides * times[k];
    double summing = coefficientError + times.length * ROUNDOFF;
    double ofValues = weight * summing + (k == 0 ? 0 : 2 * tails[k] * ROUNDOFF);
    chain.change(
        values,
        next,
        (chunk, from, to) -> {
          Slice.add(weight, values, mass, from, to);
          Slice.add(stay, values, occupancy, from, to);
          addSizes(stay, values, gross, from, to);
          addSizes(ofValues, values, misplaced, from, to);
          norms[chunk] = recur(sides, values, next, from, to);
          addSizes(times[k] * ROUNDOFF, differences, misplaced, from, to);
        });
  }

  private static void addSizes(double factor, double[] values, double[] sums, int from, int to) {
    for (int place = from; place < to; place++) {
      sums[place] += factor * Math.abs(values[place]);
    }
  }

  /** Turns a range of v[k] B into that of v[k+1], and gives the sum of its sizes. */
  private double recur(double sides, double[] values, double[] next, int from, int to) {
    double[] steps = differences;
    double norm = 0;
    for (int place = from; place < to; place++) {
      double step = steps[place] + sides * next[place];
      double value = values[place] + step;
      steps[place] = step;
      next[place] = value;
      norm += Math.abs(value);
    }
    return norm;
  }

  /** Adds the errors of the products, and raises what is negative to 0. */
  private Slice finish() {
    double[] change = new double[mass.length];
    chain.change(gross, change, (chunk, from, to) -> {});
    double ofOccupancy = 1.01 * (coefficientError + 3 * times.length * ROUNDOFF);
    for (int place = 0; place < mass.length; place++) {
      double inAndOut = change[place] - 2 * chain.diagonal[place] * gross[place];
      double raised = Math.max(0, -mass[place]);
      misplaced[place] = 1.01 * (misplaced[place] + chain.generatorError * inAndOut + raised);
      mass[place] += raised;
      gross[place] = ofOccupancy * gross[place] + Math.max(0, -occupancy[place]);
      occupancy[place] = Math.max(0, occupancy[place]);
    }
    return new Slice(mass, occupancy, gross, 0, misplaced, 0);
  }
}
