package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.solve.evolution.Stepper.Budget;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Advances distributions on a closed region by powers of a {@link BandMatrix}. Its errors are
 * absolute and grow with the horizon, which suits a distance at a moderate time.
 *
 * <p>A few distributions leap by the longest stride that pays. For many, the matrix of the whole
 * span is made from the highest bit of the span down, with one large product for each bit.
 */
final class BandSquaring {
  /** About the ticks in a period, whose rows are stepped. */
  private static final double PERIOD_TICKS = 64;

  /** The cost of a term of a product, and of a leap, against one of a sparse product. */
  private static final double TERM = 0.1;

  private static final double LEAP_TERM = 0.4;

  /** A search asks about as many more times as this, and they share the powers. */
  private static final double REUSES = 4;

  private static final double CUTOFF = 1e-24 * MassVector.UNIT;
  private static final Budget UNLIMITED = new Budget(0, Double.MAX_VALUE, Double.MAX_VALUE);

  private final Stepper stepper;
  private final Monitor monitor;
  private final int[] states;
  private final int[] places;
  private final Rational period;
  private final double rowWork;
  private final int rowWidth;
  private final double rowError;

  /** The matrices of 2^k periods, as far as they are known. */
  private final List<BandMatrix> powers = new ArrayList<>();

  /** The level of the longest stride, and the work of leaping by it. */
  private record Plan(int level, double work) {}

  BandSquaring(Propagator propagator, LocalRegion region) {
    stepper = propagator.stepper;
    monitor = propagator.settings.monitor();
    states = region.states();
    places = new int[propagator.kernel.size()];
    for (int place = 0; place < states.length; place++) {
      places[states[place]] = place;
    }
    period =
        Rational.of(Math.scalb(1.0, Math.getExponent(PERIOD_TICKS / propagator.kernel.pace())));
    BandMatrix sample = rows(List.of(row(states[states.length / 2])));
    rowWork = stepper.spent();
    rowWidth = sample.width();
    rowError = sample.error();
  }

  private MassVector row(int state) {
    return stepper.advance(MassVector.at(state), period, CUTOFF, UNLIMITED);
  }

  /** About the error that a span adds. */
  double error(double span) {
    return 1.5 * rowError * span / period.value();
  }

  /** The work, in sparse multiplications, to advance some distributions by a span of time. */
  double cost(double span, int rows) {
    double periods = span / period.value();
    double first = powers.isEmpty() ? states.length * rowWork : 0;
    return first + rows * rowWork + Math.min(whole(periods), plan(periods, rows).work);
  }

  /** Rows that are not yet known are taken to widen as those of a diffusion do. */
  private double width(int level) {
    return Math.min(states.length, rowWidth * Math.pow(2, level / 2.0));
  }

  private double squaring(int level) {
    return TERM * states.length * width(level) * width(level);
  }

  private double whole(double periods) {
    double work = TERM * states.length * states.length * (double) rowWidth;
    for (int level = 0; level < Math.getExponent(periods); level++) {
      work += squaring(level);
    }
    return work;
  }

  private Plan plan(double periods, int rows) {
    var best = new Plan(0, Double.POSITIVE_INFINITY);
    double building = 0;
    for (int level = 0; level == 0 || level <= Math.getExponent(periods); level++) {
      double leaps = Math.scalb(periods, -level) + 2;
      double terms = leaps * states.length * width(level);
      double work = building + terms * (LEAP_TERM + TERM * (rows - 1));
      best = work < best.work ? new Plan(level, work) : best;
      building += level + 1 < powers.size() ? 0 : squaring(level) / (rows < 64 ? REUSES : 1);
    }
    return best;
  }

  /** Takes distributions at one time, with only relative errors and what they have lost. */
  List<MassVector> advance(List<MassVector> from, Rational to) {
    monitor.used("squaring", states.length);
    long periods =
        to.subtract(from.get(0).time())
            .multiply(Rational.of(1 / period.value()))
            .floor()
            .longValueExact();
    Rational aligned = to.subtract(period.multiply(Rational.of(periods, 1)));
    BandMatrix rows =
        rows(from.stream().map(mass -> stepper.advance(mass, aligned, CUTOFF, UNLIMITED)).toList());
    Plan plan = plan((double) periods, from.size());
    if (periods > 0 && whole((double) periods) < plan.work) {
      rows = rows.times(matrixOf(periods), monitor);
    } else {
      for (int level = 0; level <= plan.level; level++) {
        long leaps = level == plan.level ? periods >> level : (periods >> level) & 1;
        for (long leap = 0; leap < leaps; leap++) {
          rows = rows.times(power(level), monitor);
        }
      }
    }
    List<MassVector> masses = new ArrayList<>();
    for (double[] row : rows.rows()) {
      for (int place = 0; place < row.length; place++) {
        row[place] *= MassVector.UNIT;
      }
      masses.add(new MassVector(to, states, new Vector(row, 0), rows.error() * MassVector.UNIT));
    }
    return masses;
  }

  private BandMatrix matrixOf(long periods) {
    BandMatrix matrix = power(0);
    for (long bit = Long.highestOneBit(periods) >> 1; bit > 0; bit >>= 1) {
      matrix = matrix.times(matrix, monitor);
      matrix = (periods & bit) == 0 ? matrix : power(0).times(matrix, monitor);
    }
    return matrix;
  }

  private BandMatrix power(int level) {
    if (powers.isEmpty()) {
      powers.add(rows(IntStream.of(states).mapToObj(this::row).toList()));
    }
    while (powers.size() <= level) {
      BandMatrix last = powers.get(powers.size() - 1);
      powers.add(last.times(last, monitor));
    }
    return powers.get(level);
  }

  private BandMatrix rows(List<MassVector> masses) {
    double[][] rows = new double[masses.size()][states.length];
    double error = 0;
    for (int i = 0; i < rows.length; i++) {
      MassVector mass = masses.get(i);
      for (int k = 0; k < mass.states().length; k++) {
        rows[i][places[mass.states()[k]]] = mass.held().values()[k] * MassVector.PER_UNIT;
      }
      double total = Roundoff.sum(rows[i]) * (1 + 4 * ROUNDOFF);
      error = Math.max(error, (1 + 1e-6) * (mass.held().relative() * total + mass.loss()));
    }
    return BandMatrix.of(rows, error);
  }
}
