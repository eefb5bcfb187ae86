package dev.mkv.numeric.sparse;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * The parts of a {@link Vector}, and linear combinations. Other arithmetic is {@link Pointwise}.
 */
public final class Vectors {
  private Vectors() {}

  /** The vector a x + b y. */
  public static Vector combine(Real a, Vector x, Real b, Vector y) {
    return combine(a, x, b, y, VectorBuilder::vector);
  }

  /** The vector a x + b y, where {@code finish} decides how the entries' bounds are held. */
  static Vector combine(
      Real a, Vector x, Real b, Vector y, Function<VectorBuilder, Vector> finish) {
    Vector factors = Vector.of(List.of(a, b));
    if (factors.isAugmented() || x.isAugmented() || y.isAugmented()) {
      return Vector.of(x.size(), i -> a.times(x.get(i)).plus(b.times(y.get(i))));
    }
    var result = new VectorBuilder(x.size());
    var sum = new BoundedSum();
    for (int i = 0; i < x.size(); i++) {
      sum.clear();
      sum.addProduct(factors.values()[0], factors.bound(0), x.values()[i], x.bound(i));
      sum.addProduct(factors.values()[1], factors.bound(1), y.values()[i], y.bound(i));
      result.set(i, sum);
    }
    return finish.apply(result);
  }

  /** The entries that are not negative, with exactly 0 in place of the others. */
  public static Vector gains(Vector vector) {
    return part(vector, false);
  }

  /** The sizes of the negative entries, with exactly 0 in place of the others. */
  public static Vector losses(Vector vector) {
    return part(vector, true);
  }

  private static Vector part(Vector vector, boolean negative) {
    if (vector.isAugmented()) {
      return Vector.of(
          vector.size(),
          i -> {
            Real entry = vector.get(i);
            Real size = negative ? entry.negate() : entry;
            return entry.signum() < 0 == negative ? size : Rational.ZERO;
          });
    }
    double[] values = new double[vector.size()];
    double[] given = vector.absolute();
    double[] absolute = given == null ? null : new double[values.length];
    for (int i = 0; i < values.length; i++) {
      if (vector.values()[i] < 0 == negative) {
        values[i] = Math.abs(vector.values()[i]);
        if (given != null && absolute != null) {
          absolute[i] = given[i];
        }
      }
    }
    return new Vector(values, vector.relative(), absolute);
  }

  /** The places of the entries that are not exactly 0. */
  public static BitSet support(Vector vector) {
    var places = new BitSet();
    for (int i = 0; i < vector.size(); i++) {
      if (!vector.isZero(i)) {
        places.set(i);
      }
    }
    return places;
  }

  /** The largest value, or 0 if none is positive. */
  public static double largest(double[] values) {
    double largest = 0;
    for (double value : values) {
      largest = Math.max(largest, value);
    }
    return largest;
  }

  /** The values, taken as exact. */
  public static Vector centres(Vector vector) {
    return new Vector(vector.values(), 0);
  }

  /** The absolute parts of the bounds, as exact values. */
  public static Vector absoluteErrors(Vector vector) {
    return new Vector(vector.absolute() == null ? new double[vector.size()] : vector.absolute(), 0);
  }

  /** The entries of a vector that is to be made in {@link Real}s, all 0 so far. */
  public static Real[] zeros(int size) {
    Real[] zeros = new Real[size];
    Arrays.fill(zeros, Rational.ZERO);
    return zeros;
  }
}
