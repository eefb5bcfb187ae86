package dev.mkv.numeric.drift;

import java.util.function.UnaryOperator;

/** A function that lies within {@code error} of {@code value} at every point. */
public record FormulaBounds(ExpRatio value, ExpRatio error) {
  public static final FormulaBounds ZERO = of(ExpRatio.ZERO);

  public static FormulaBounds of(ExpRatio value) {
    return new FormulaBounds(value, ExpRatio.ZERO);
  }

  public FormulaBounds plus(FormulaBounds other) {
    return new FormulaBounds(value.plus(other.value), error.plus(other.error));
  }

  public FormulaBounds times(ExpRatio factor) {
    return new FormulaBounds(value.times(factor), error.times(factor.majorant()));
  }

  /** Applies a map that is linear and keeps order, such as a mean or a change of variables. */
  public FormulaBounds map(UnaryOperator<ExpRatio> function) {
    return new FormulaBounds(function.apply(value), function.apply(error));
  }

  /**
   * The function that is this one except on some set, where it is the other. The weight is at least
   * 1 on that set, and never negative.
   */
  public FormulaBounds except(FormulaBounds other, ExpRatio weight) {
    ExpRatio gap = other.value.minus(value).majorant().plus(other.error);
    return new FormulaBounds(value, error.plus(gap.times(weight)));
  }

  public ExpRatio upper() {
    return value.plus(error);
  }

  public ExpRatio lower() {
    return value.minus(error);
  }
}
