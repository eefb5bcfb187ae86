package dev.mkv.numeric.infinite;

/**
 * The bound |f(x)| ≤ size * (1 + |x|)^degree on a function f, where |x| is the sum of the absolute
 * values of the state's variables.
 */
public record GrowthBound(double size, int degree) {
  /** The bound on a condition, whose value is 0 or 1. */
  public static final GrowthBound UNIT = new GrowthBound(1, 0);

  public GrowthBound plus(GrowthBound other) {
    return new GrowthBound(size + other.size, Math.max(degree, other.degree));
  }

  /** A bound on a function that has this bound at some states and the other at the rest. */
  GrowthBound or(GrowthBound other) {
    return other.size == 0
        ? this
        : new GrowthBound(Math.max(size, other.size), Math.max(degree, other.degree));
  }

  public GrowthBound times(GrowthBound other) {
    return new GrowthBound(size * other.size, degree + other.degree);
  }

  /** The bound at states up to a distance from 0. */
  public double upTo(double distance) {
    return size * Math.pow(1 + distance, degree);
  }
}
