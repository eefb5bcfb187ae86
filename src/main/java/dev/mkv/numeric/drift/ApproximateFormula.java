package dev.mkv.numeric.drift;

import java.util.function.UnaryOperator;

/** A function that lies within {@code error} of {@code value} at every point. */
public record ApproximateFormula(ExpRatio value, ExpRatio error) {
  public static final ApproximateFormula ZERO = of(ExpRatio.ZERO);

  public static ApproximateFormula of(ExpRatio value) {
    return new ApproximateFormula(value, ExpRatio.ZERO);
  }

  public ApproximateFormula plus(ApproximateFormula other) {
    return new ApproximateFormula(value.plus(other.value), error.plus(other.error));
  }

  public ApproximateFormula times(ExpRatio factor) {
    return new ApproximateFormula(value.times(factor), error.times(factor.majorant()));
  }

  /** Applies a map that is linear and keeps order, such as a mean or a change of variables. */
  public ApproximateFormula map(UnaryOperator<ExpRatio> function) {
    return new ApproximateFormula(function.apply(value), function.apply(error));
  }

  /**
   * The function that is this one except on some set, where it is the other. The weight is at least
   * 1 on that set, and never negative.
   */
  public ApproximateFormula except(ApproximateFormula other, ExpRatio weight) {
    ExpRatio gap = other.value.minus(value).majorant().plus(other.error);
    return new ApproximateFormula(value, error.plus(gap.times(weight)));
  }

  public ExpRatio upper() {
    return value.plus(error);
  }

  public ExpRatio lower() {
    return value.minus(error);
  }
}
