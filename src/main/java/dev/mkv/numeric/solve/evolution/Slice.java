package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Roundoff;
import java.util.Arrays;

/**
 * What becomes of a nonnegative mass on a {@link KilledChain} over a span of time.
 *
 * @param mass where it is at the end
 * @param occupancy the ticks that it spends in each state
 * @param occupancyError a further error of each occupancy
 * @param relative the relative error of every mass and occupancy
 * @param misplaced the results hold if at most this much mass is added to each state, or taken from
 *     it, along the way
 * @param absolute further such mass, in any of the moving states
 */
record Slice(
    double[] mass,
    double[] occupancy,
    double[] occupancyError,
    double relative,
    double[] misplaced,
    double absolute) {

  /**
   * Takes every tick: so many in discrete time, and otherwise a Poisson number with this mean.
   *
   * @param negligible the chance of the numbers of ticks that may be left out
   */
  static Slice stepped(KilledChain chain, double[] from, double ticks, double negligible) {
    double[] weights;
    double error = 0;
    double omitted = 0;
    if (chain.kernel.discrete()) {
      weights = new double[(int) ticks + 1];
      weights[(int) ticks] = 1;
    } else {
      var poisson = new PoissonWeights(ticks, negligible * MassVector.UNIT);
      weights = Arrays.stream(poisson.weights).map(each -> each * MassVector.PER_UNIT).toArray();
      error = Math.max(poisson.error(0), poisson.error(poisson.last()));
      // A run with many ticks has more of them in which to earn than the span has on average.
      omitted = poisson.omitted * MassVector.PER_UNIT * (6 + 2 * (weights.length + 1) / ticks);
    }
    int last = weights.length - 1;
    double[] later = new double[last + 1];
    for (int tick = last; tick > 0; tick--) {
      later[tick - 1] = later[tick] + weights[tick];
    }
    double[] mass = new double[from.length];
    double[] occupancy = new double[from.length];
    double[] values = from.clone();
    double[] spare = new double[from.length];
    for (int tick = 0; tick <= last; tick++) {
      double[] now = values;
      double weight = weights[tick];
      double stay = later[tick];
      chain.step(
          now,
          spare,
          (chunk, begin, end) -> {
            add(weight, now, mass, begin, end);
            add(stay, now, occupancy, begin, end);
          });
      values = spare;
      spare = now;
    }
    double relative =
        Roundoff.compound(
            1.01 * error, Roundoff.repeated(chain.stepError + 3 * ROUNDOFF, last + 1));
    double[] none = new double[from.length];
    return new Slice(
        mass, occupancy, none, relative, none, omitted + 1.01 * last * chain.stepDoubt);
  }

  /** Adds a multiple of a range of values to the same range of sums. */
  static void add(double factor, double[] values, double[] sums, int from, int to) {
    if (factor > 0) {
      for (int place = from; place < to; place++) {
        sums[place] += factor * values[place];
      }
    }
  }

  /**
   * Takes the mass to keep its shape for so many ticks, and to decay at its present rate a.
   *
   * <p>If yB lies within δy + r of -ay in every state, then it does so at all later times, since a
   * step has no negative entry (Collatz and Wielandt). So the relative error grows by δ a tick, and
   * the absolute one by the sum of r. They are small if the chain has settled, and true anyway.
   *
   * @param most the most relative error that δ may cause
   */
  static Slice settled(KilledChain chain, double[] from, double ticks, double most) {
    double[] change = new double[from.length];
    chain.change(from, change, (chunk, begin, end) -> {});
    double total = Roundoff.sum(from);
    double decay = total > 0 ? Math.min(0.5, Roundoff.sum(chain.outflow(from)) / total) : 0;
    decay = decay < 1e-200 ? 0 : decay;
    double widest = most / Math.max(1, ticks);
    double spread = 0;
    double[] rest = new double[from.length];
    for (int place = 0; place < from.length; place++) {
      double terms = Math.abs(change[place]) + (decay - 2 * chain.diagonal[place]) * from[place];
      double residual =
          1.001 * (Math.abs(change[place] + decay * from[place]) + chain.generatorError * terms);
      if (residual > widest * from[place]) {
        rest[place] = residual;
      } else if (residual > spread * from[place]) {
        spread = residual / from[place];
      }
    }
    boolean discrete = chain.kernel.discrete();
    double exponent = ticks * (discrete ? Math.log1p(-decay) : -decay);
    double left = Math.exp(exponent);
    double waited = decay == 0 ? ticks : -Math.expm1(exponent) / decay;
    double[] mass = new double[from.length];
    double[] occupancy = new double[from.length];
    add(left, from, mass, 0, from.length);
    add(waited, from, occupancy, 0, from.length);
    double relative =
        Roundoff.compound(
            Roundoff.repeated(1.01 * spread / (discrete ? 1 - decay : 1), ticks),
            8 * ROUNDOFF * (2 + Math.min(800, -exponent)));
    double[] misplaced = new double[from.length];
    add(1.01 * (1 + relative) * waited, rest, misplaced, 0, from.length);
    return new Slice(mass, occupancy, new double[from.length], relative, misplaced, 0);
  }
}
