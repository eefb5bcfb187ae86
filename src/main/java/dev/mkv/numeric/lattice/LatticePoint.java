package dev.mkv.numeric.lattice;

import dev.mkv.numeric.infinite.Undecided;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/**
 * A vector of whole numbers: a point of a lattice, a step, or the coefficients of a linear form.
 */
public final class LatticePoint implements Comparable<LatticePoint> {
  private final long[] coordinates;

  private LatticePoint(long[] coordinates) {
    this.coordinates = coordinates;
  }

  public static LatticePoint of(long... coordinates) {
    return new LatticePoint(coordinates.clone());
  }

  public static LatticePoint of(int dimension, IntToLongFunction coordinate) {
    long[] coordinates = new long[dimension];
    try {
      Arrays.setAll(coordinates, coordinate);
    } catch (ArithmeticException overflow) {
      throw tooFar();
    }
    return new LatticePoint(coordinates);
  }

  private static Undecided tooFar() {
    return new Undecided("its steps and these points are too large for whole numbers of 64 bits");
  }

  public static LatticePoint zero(int dimension) {
    return new LatticePoint(new long[dimension]);
  }

  public static LatticePoint unit(int dimension, int axis) {
    return of(dimension, k -> k == axis ? 1 : 0);
  }

  public int dimension() {
    return coordinates.length;
  }

  public long get(int axis) {
    return coordinates[axis];
  }

  public LongStream coordinates() {
    return Arrays.stream(coordinates);
  }

  /** The first axis whose coordinate is not 0, or the dimension if there is none. */
  public int leadingAxis() {
    int axis = 0;
    while (axis < coordinates.length && coordinates[axis] == 0) {
      axis++;
    }
    return axis;
  }

  public boolean isZero() {
    return leadingAxis() == coordinates.length;
  }

  /** This point plus a multiple of another. */
  public LatticePoint plus(long factor, LatticePoint other) {
    return of(
        dimension(),
        k -> Math.addExact(coordinates[k], Math.multiplyExact(factor, other.coordinates[k])));
  }

  public LatticePoint plus(LatticePoint other) {
    return plus(1, other);
  }

  public LatticePoint minus(LatticePoint other) {
    return plus(-1, other);
  }

  public LatticePoint times(long factor) {
    return zero(dimension()).plus(factor, this);
  }

  /** The values of some linear forms at this point. */
  public LatticePoint under(List<LatticePoint> forms) {
    return of(forms.size(), k -> exactDot(forms.get(k)));
  }

  private long exactDot(LatticePoint form) {
    long sum = 0;
    for (int k = 0; k < coordinates.length; k++) {
      sum = Math.addExact(sum, Math.multiplyExact(coordinates[k], form.coordinates[k]));
    }
    return sum;
  }

  double dot(double[] vector) {
    double sum = 0;
    for (int k = 0; k < coordinates.length; k++) {
      sum += (double) coordinates[k] * vector[k];
    }
    return sum;
  }

  /** The sum of the sizes of the terms of {@link #dot}, which measures its rounding error. */
  double absoluteDot(double[] vector) {
    double sum = 0;
    for (int k = 0; k < coordinates.length; k++) {
      sum += Math.abs((double) coordinates[k] * vector[k]);
    }
    return sum;
  }

  /** The sum of the sizes of the coordinates. */
  double length() {
    return coordinates().mapToDouble(coordinate -> Math.abs((double) coordinate)).sum();
  }

  @Override
  public int compareTo(LatticePoint other) {
    return Arrays.compare(coordinates, other.coordinates);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof LatticePoint point && Arrays.equals(coordinates, point.coordinates);
  }

  @Override
  public int hashCode() {
    long hash = 0;
    for (long coordinate : coordinates) {
      hash = (hash + coordinate) * 0x9E3779B97F4A7C15L;
    }
    return Long.hashCode(hash);
  }

  @Override
  public String toString() {
    return Arrays.toString(coordinates);
  }
}
