package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Advances distributions on a region by the dense matrices of 1, 2, 4, … periods, in time that
 * grows as the logarithm of the horizon. A period is a step, or about one tick of the fastest
 * state. What reaches the rim stays there and counts as lost.
 */
final class Squaring {
  /** Beyond this many states a single product is too slow to be of use. */
  static final int MAX_STATES = 4000;

  /** The cost of one term of a dense product with its bounds, against one of a sparse product. */
  private static final double DENSE_TERM = 0.4;

  /** About the ticks that one period's series takes. */
  private static final int PERIOD_TICKS = 50;

  final LocalRegion region;
  private final StoppedMoves kernel;
  private final Monitor monitor;
  private final double clock;
  private final Map<Integer, Integer> places = new HashMap<>();

  /** The matrices of 2^k periods, as far as they are known and fit. */
  private final List<IntervalMatrix> powers = new ArrayList<>();

  /** Encloses the matrix of 2^{@link #settledAt} periods and all later ones, if they agree. */
  private @Nullable IntervalMatrix limit;

  private int settledAt = Integer.MAX_VALUE;

  Squaring(StoppedMoves kernel, LocalRegion region, Monitor monitor) {
    this.kernel = kernel;
    this.region = region;
    this.monitor = monitor;
    double fastest = Math.max(Double.MIN_NORMAL, region.fastest(kernel));
    // A power of two, so that a number of periods is exact.
    clock = kernel.discrete() ? 1 : Math.scalb(2.0, Math.getExponent(StepMatrix.MARGIN * fastest));
  }

  /** The work, in sparse multiplications, to advance some distributions by a span of time. */
  double cost(double span, int rows) {
    double size = region.size();
    if (size > MAX_STATES || bytes() * 4 > MemoryLimit.limit()) {
      return Double.POSITIVE_INFINITY;
    }
    double levels = Math.max(0, Math.getExponent(span) + Math.getExponent(clock) + 1);
    levels = Math.min(levels, settledAt + 1.0);
    double series = kernel.discrete() ? 0 : PERIOD_TICKS * (8 * size + region.target().length + 30);
    double first = powers.isEmpty() ? size * series : 0;
    double squarings = Math.max(0, levels - Math.max(1, powers.size()));
    double product = DENSE_TERM * size * (size + 50) + 100;
    return first + rows * series + product * (squarings * size + rows * (levels + 1) / 2);
  }

  private double bytes() {
    return 16.0 * region.size() * region.size();
  }

  /** Whether these states are all inside a region that this has already worked on. */
  boolean knows(int[] states) {
    for (int state : states) {
      if (!places.containsKey(state)) {
        return false;
      }
    }
    return true;
  }

  /** Takes distributions at one time, on inner states of the region. */
  List<MassVector> advance(List<MassVector> from, Rational to) {
    monitor.used("squaring", region.size());
    for (int place = places.size(); place < region.inner(); place++) {
      places.put(region.states()[place], place);
    }
    Rational ticks = to.subtract(from.get(0).time()).multiply(Rational.of(clock));
    BigInteger periods = ticks.floor();
    Rational part = ticks.subtract(Rational.of(periods));
    IntervalMatrix rows = rows(from);
    if (part.signum() > 0) {
      rows = new PoissonSeries(kernel, region, clock, part.value()).applyTo(rows, monitor);
    }
    rows = afterPeriods(rows, periods);
    List<MassVector> result = new ArrayList<>();
    for (int row = 0; row < from.size(); row++) {
      result.add(mass(to, rows, row, from.get(row)));
    }
    return result;
  }

  private IntervalMatrix afterPeriods(IntervalMatrix first, BigInteger periods) {
    IntervalMatrix rows = first;
    IntervalMatrix power = null;
    int levels = periods.bitLength();
    for (int level = 0; level < levels && levels <= settledAt; level++) {
      double fraction = (double) level / levels;
      if (level < powers.size()) {
        power = powers.get(level);
      } else {
        power = power == null ? period() : power.times(power, monitor, fraction);
        remember(power, level);
      }
      if (periods.testBit(level)) {
        rows = rows.times(power, monitor, fraction);
      }
    }
    return limit != null && levels > settledAt ? first.times(limit, monitor, 1) : rows;
  }

  private void remember(IntervalMatrix power, int level) {
    if (bytes() * (level + 1) < MemoryLimit.limit() / 4) {
      powers.add(power);
    }
    IntervalMatrix settled = power.limit();
    if (settled != null) {
      limit = settled;
      settledAt = level;
    }
  }

  /** What each mass holds, taken as scaled to sum to 1; {@link #mass} scales it back. */
  private IntervalMatrix rows(List<MassVector> masses) {
    IntervalMatrix rows = blank(masses.size(), 0);
    for (int row = 0; row < masses.size(); row++) {
      MassVector mass = masses.get(row);
      for (int k = 0; k < mass.states().length; k++) {
        int place = places.getOrDefault(mass.states()[k], -1);
        double held = mass.held().values()[k];
        double bound = mass.held().bound(k);
        rows.centres()[row][place] = held;
        rows.radii()[row][place] = bound * (1 + 4 * ROUNDOFF) + 2 * mass.loss() * (held + bound);
      }
    }
    return rows;
  }

  private MassVector mass(Rational time, IntervalMatrix rows, int row, MassVector from) {
    double[] centres = rows.centres()[row];
    double[] radii = rows.radii()[row];
    int inner = region.inner();
    double rim =
        Roundoff.sum(centres, inner, centres.length) + Roundoff.sum(radii, inner, radii.length);
    double[] bounds = Arrays.copyOf(radii, inner);
    for (int place = 0; place < inner; place++) {
      bounds[place] *= 1 + 2 * from.loss();
    }
    var held = new Vector(Arrays.copyOf(centres, inner), 2 * from.loss(), bounds);
    // What went to the rim is missing there, and may have come back.
    double lost = from.lost() + (1.01 + from.loss()) * (rim + rows.lost());
    return new MassVector(time, Arrays.copyOf(region.states(), inner), held, lost);
  }

  private IntervalMatrix blank(int rows, double lost) {
    return new IntervalMatrix(
        new double[rows][region.size()], new double[rows][region.size()], lost);
  }

  private IntervalMatrix period() {
    IntervalMatrix matrix = blank(region.size(), region.size() * MassVector.FINEST);
    for (int place = 0; place < region.size(); place++) {
      matrix.centres()[place][place] = MassVector.UNIT;
      if (kernel.discrete() && place < region.inner()) {
        enterStep(place, matrix.centres()[place], matrix.radii()[place]);
        IntervalMatrix.normalise(matrix.centres()[place], matrix.radii()[place], matrix.lost());
      }
    }
    return kernel.discrete()
        ? matrix
        : new PoissonSeries(kernel, region, clock, 1).applyTo(matrix, monitor);
  }

  private void enterStep(int place, double[] row, double[] radius) {
    int state = region.states()[place];
    row[place] = kernel.stay(state, 1) * MassVector.UNIT;
    radius[place] = kernel.stayBound(state, 1) * MassVector.UNIT;
    int move = kernel.firstMove(state);
    for (int at = region.start()[place]; at < region.start()[place + 1]; at++) {
      double weight = kernel.moves.weight()[move++];
      int target = region.target()[at];
      row[target] = weight * MassVector.UNIT;
      radius[target] = row[target] * (weight == Moves.FAINT ? 1 : kernel.error);
    }
  }
}
