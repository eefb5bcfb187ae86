package dev.mkv.numeric.sparse;

import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Positive weights from one set of states to another, as compressed sparse rows.
 *
 * <p>Unlike {@link Moves}, it lists a self-loop (a stay) like any other entry, and a row may repeat
 * a target. The arrays are shared, and nobody writes to them.
 *
 * @param columns the number of states that the targets are among
 */
public record RectangularMoves(int[] start, int[] target, Vector weights, int columns) {
  /** A product above this has not underflowed. */
  private static final double TINY = 1e-290;

  /**
   * The moves and stays of a chain, with empty rows for the stopped states.
   *
   * @param stays empty in continuous time
   */
  public static RectangularMoves of(Moves moves, Vector stays, BitSet stopped) {
    if (moves.isAugmented() || stays.isAugmented()) {
      return augmented(moves, stays, stopped);
    }
    int[] start = new int[moves.size() + 1];
    int[] target = new int[moves.count() + stays.size()];
    double[] weights = new double[target.length];
    double[] bounds = new double[target.length];
    int at = 0;
    for (int state = 0; state < moves.size(); state++) {
      if (!stopped.get(state)) {
        for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
          target[at] = moves.target()[move];
          weights[at] = moves.weight()[move];
          bounds[at++] = moves.bound(move);
        }
        if (stays.size() > 0 && !stays.isZero(state)) {
          target[at] = state;
          weights[at] = stays.values()[state];
          bounds[at++] = weights[at - 1] == Moves.FAINT ? Moves.FAINT : stays.bound(state);
        }
      }
      start[state + 1] = at;
    }
    Vector all = Bounds.vector(Arrays.copyOf(weights, at), Arrays.copyOf(bounds, at));
    return new RectangularMoves(start, target, all, moves.size());
  }

  private static RectangularMoves augmented(Moves moves, Vector stays, BitSet stopped) {
    RectangularMoves plain = of(moves.plain(), stays.plain(), stopped);
    Real[] weights = new Real[plain.count()];
    for (int state = 0; state < moves.size(); state++) {
      for (int at = plain.start[state]; at < plain.start[state + 1]; at++) {
        weights[at] =
            plain.target[at] == state
                ? stays.get(state)
                : moves.at(moves.start()[state] + at - plain.start[state]);
      }
    }
    return new RectangularMoves(plain.start, plain.target, Vector.of(weights), plain.columns);
  }

  /** The first entries of {@code weights}, which are as accurate as those of {@link Moves}. */
  public static Vector weights(double[] weights, int count, double error) {
    return weights(Arrays.copyOf(weights, count), error);
  }

  /** As the other form, for a whole array, which it takes over. */
  public static Vector weights(double[] weights, double error) {
    int count = weights.length;
    double[] faint = null;
    for (int at = 0; at < count; at++) {
      if (weights[at] == Moves.FAINT) {
        faint = faint == null ? new double[count] : faint;
        faint[at] = Moves.FAINT;
      }
    }
    return new Vector(weights, error, faint);
  }

  public int rows() {
    return start.length - 1;
  }

  /** The number of entries. */
  public int count() {
    return start[rows()];
  }

  /** For each row, the weighted sum of a function of the targets. */
  public Vector apply(Vector function) {
    return rowSums(function, target);
  }

  /** For each row, the weighted sum of numbers that are given entry by entry. */
  public Vector weigh(Vector entries) {
    return rowSums(entries, null);
  }

  private Vector rowSums(Vector terms, int @Nullable [] places) {
    if (weights.isAugmented() || terms.isAugmented()) {
      return Vector.of(
          rows(),
          row -> {
            Real total = Rational.ZERO;
            for (int at = start[row]; at < start[row + 1]; at++) {
              total =
                  total.plus(weights.get(at).times(terms.get(places == null ? at : places[at])));
            }
            return total;
          });
    }
    var sums = new VectorBuilder(rows());
    var sum = new BoundedSum();
    for (int row = 0; row < rows(); row++) {
      sum.clear();
      for (int at = start[row]; at < start[row + 1]; at++) {
        int k = places == null ? at : places[at];
        sum.addProduct(weights.values()[at], weights.bound(at), terms.values()[k], terms.bound(k));
      }
      sums.set(row, sum);
    }
    return sums.vector();
  }

  /**
   * Where a nonnegative mass goes, times a factor between 1/2 and 1.
   *
   * <p>The sums are compensated and nothing is subtracted, so a step adds a few roundings to the
   * relative error. Only entries near underflow get an absolute error.
   */
  public Vector carry(Vector mass, Real factor) {
    if (weights.isAugmented() || mass.isAugmented() || factor instanceof Augmented) {
      return carryInReals(mass, factor);
    }
    double[] sums = new double[columns];
    double[] rests = new double[columns];
    double[] absoluteErrors = new double[columns];
    double[] weight = weights.values();
    double[] faint = weights.absolute();
    double[] unsure = mass.absolute();
    for (int row = 0; row < rows(); row++) {
      double held = mass.values()[row];
      double doubt = unsure == null ? 0 : unsure[row];
      for (int at = start[row]; at < start[row + 1] && (held > 0 || doubt > 0); at++) {
        int next = target[at];
        double term = held * weight[at];
        double sum = sums[next] + term;
        rests[next] += Ball.sumError(sums[next], term, sum);
        sums[next] = sum;
        if (term < TINY || doubt > 0 || (faint != null && faint[at] > 0)) {
          double slack = faint == null ? 0 : faint[at];
          absoluteErrors[next] +=
              doubt * weight[at] + (held + doubt) * slack + 4 * Double.MIN_VALUE;
        }
      }
    }
    double scale = factor.value();
    double summing = Real.ROUNDOFF * count();
    double own = weights.relative() + factor.bound() / scale + summing * summing;
    double added = (own + 5 * Real.ROUNDOFF) * (1 + 1e-6 + own);
    double relative = (mass.relative() + added * (1 + mass.relative())) * (1 + 4 * Real.ROUNDOFF);
    double outward = scale * (1 + 2 * (relative + summing));
    boolean absolute = false;
    for (int next = 0; next < columns; next++) {
      sums[next] = (sums[next] + rests[next]) * scale;
      // One of the roundings above pays for a doubt that is small beside its entry.
      if (absoluteErrors[next] > 0) {
        boolean slight = absoluteErrors[next] * 0x1p55 < sums[next];
        absoluteErrors[next] = slight ? 0 : absoluteErrors[next] * outward + 2 * Double.MIN_VALUE;
        absolute |= !slight;
      }
    }
    return new Vector(sums, relative, absolute ? absoluteErrors : null);
  }

  private Real kept(Real mass) {
    return weights.isExact() ? mass : mass.rounded();
  }

  private Vector carryInReals(Vector mass, Real factor) {
    Real[] sums = Vectors.zeros(columns);
    for (int row = 0; row < rows(); row++) {
      Real held = mass.isZero(row) ? Rational.ZERO : kept(mass.get(row)).times(factor);
      for (int at = start[row]; at < start[row + 1]; at++) {
        sums[target[at]] = sums[target[at]].plus(held.times(weights.get(at)));
      }
    }
    return Vector.of(sums);
  }
}
