package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Roundoff;

/**
 * Uniformisation over a time in which the clock ticks at most once on average. Each entry is
 * bounded by the ticks that made it, which keeps the first matrix of a squaring tight.
 */
final class PoissonSeries {
  private final StepMatrix step;
  private final PoissonWeights poisson;
  private final double[] tails;

  PoissonSeries(StoppedMoves kernel, LocalRegion region, double clock, double mean) {
    step = StepMatrix.forward(kernel, region, clock, 0);
    poisson = new PoissonWeights(mean, MassVector.FINEST);
    tails = poisson.tails();
  }

  IntervalMatrix applyTo(IntervalMatrix rows, Monitor monitor) {
    int count = rows.centres().length;
    int size = step.region.size();
    double lost =
        rows.lost()
            + 3 * (poisson.omitted + step.doubt() * MassVector.UNIT)
            + size * MassVector.FINEST;
    var result = new IntervalMatrix(new double[count][size], new double[count][size], 1.01 * lost);
    for (int row = 0; row < count; row++) {
      double[] sum = result.centres()[row];
      double[] radius = result.radii()[row];
      double[] carried = new double[size];
      mix(rows.centres()[row], sum, radius, monitor);
      mix(rows.radii()[row], carried, radius, monitor);
      for (int j = 0; j < size; j++) {
        radius[j] = (radius[j] + carried[j]) * (1 + 1e-9);
      }
      IntervalMatrix.normalise(sum, radius, result.lost());
    }
    return result;
  }

  /** Adds ticks until they reach no new state and the rest is negligible in every entry. */
  private void mix(double[] from, double[] sum, double[] radius, Monitor monitor) {
    double total = 1.01 * Roundoff.sum(from);
    double[] values = from.clone();
    double[] spare = new double[values.length];
    for (int tick = 0; total > 0 && tick <= poisson.last(); tick++) {
      double least = add(tick, values, sum, radius);
      double rest = tick < poisson.last() ? tails[tick + 1] * total : 0;
      if (rest <= ROUNDOFF * least) {
        for (int j = 0; j < sum.length; j++) {
          radius[j] += sum[j] > 0 ? rest : 0;
        }
        return;
      }
      monitor.progress(IntervalMatrix.STAGE, 0);
      monitor.spending(step.work());
      step.apply(values, spare);
      double[] before = values;
      values = spare;
      spare = before;
    }
  }

  /** Gives the least positive sum, or 0 if this tick reached a new state. */
  private double add(int tick, double[] values, double[] sum, double[] radius) {
    double weight = poisson.weights[tick];
    double error =
        Roundoff.compound(Roundoff.repeated(step.error(), tick), poisson.error(tick) + ROUNDOFF);
    double least = MassVector.UNIT;
    for (int j = 0; j < sum.length; j++) {
      if (values[j] + sum[j] > 0) {
        least = sum[j] < least ? sum[j] : least;
        double term = weight * values[j] * MassVector.PER_UNIT;
        sum[j] += term;
        radius[j] += term * error + Math.min(term, ROUNDOFF * sum[j]);
      }
    }
    return least;
  }
}
