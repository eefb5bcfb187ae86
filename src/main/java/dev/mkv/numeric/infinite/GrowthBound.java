package dev.mkv.numeric.infinite;

/** Says of a function that |f(x)| is at most size * (1 + |x|)^degree, with |x| the sum of sizes. */
public record GrowthBound(double size, int degree) {
  /** That of a condition. */
  public static final GrowthBound UNIT = new GrowthBound(1, 0);

  public GrowthBound plus(GrowthBound other) {
    return new GrowthBound(size + other.size, Math.max(degree, other.degree));
  }

  public GrowthBound times(GrowthBound other) {
    return new GrowthBound(size * other.size, degree + other.degree);
  }

  /** The bound at states up to a distance from 0. */
  double upTo(double distance) {
    return size * Math.pow(1 + distance, degree);
  }
}
