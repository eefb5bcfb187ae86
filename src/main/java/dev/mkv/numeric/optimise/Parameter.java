package dev.mkv.numeric.optimise;

/** A variable to be chosen, and the range that it is declared to lie in. */
public record Parameter(String name, Range range) {
  /** A range, with the scale that stretches it over the whole line. */
  public enum Range {
    /** Any real, on its own scale. */
    REAL,
    /** At least 0, on the log scale. */
    RATE,
    /** From 0 to 1, on the logit scale. */
    PROB;

    public double low() {
      return this == REAL ? Double.NEGATIVE_INFINITY : 0;
    }

    public double high() {
      return this == PROB ? 1 : Double.POSITIVE_INFINITY;
    }

    public double stretch(double value) {
      return switch (this) {
        case REAL -> value;
        case RATE -> Math.log(value);
        case PROB -> Math.log(value) - Math.log1p(-value);
      };
    }

    /** The inverse of {@link #stretch}. */
    public double shrink(double stretched) {
      return switch (this) {
        case REAL -> stretched;
        case RATE -> Math.exp(stretched);
        case PROB -> 1 / (1 + Math.exp(-stretched));
      };
    }

    /** The derivative of {@link #shrink} where it gives this value. */
    public double slope(double value) {
      return switch (this) {
        case REAL -> 1;
        case RATE -> value;
        case PROB -> value * (1 - value);
      };
    }
  }
}
