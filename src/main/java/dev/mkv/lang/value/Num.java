package dev.mkv.lang.value;

import dev.mkv.base.Failure;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;

/**
 * A real. One that is infinite, or huge and inexact, may stand for a period or a quantile.
 *
 * @param value the number that calculations use
 * @param shown the number that is reported. It differs only for the setting that a search chose,
 *     where it bounds the place of the optimum, so that no digit is printed that the optimum may
 *     lack
 */
public record Num(Real value, Real shown) implements Value {
  public Num(Real value) {
    this(value, value);
  }

  @Override
  public Real asReal() {
    return value;
  }

  /** The real that is reported for any numeric value. */
  public static Real shown(Value number) {
    return number instanceof Num real ? real.shown : number.asReal();
  }

  /** A real that is whole as an int, and any other value as it is. Fails if that is not known. */
  public static Value asCount(Value outcome) {
    if (!(outcome instanceof Num number) || number.value().isInfinite()) {
      return outcome;
    }
    Real x = number.value();
    Rational nearest = Rational.of(Math.rint(x.plain().value()));
    return Reals.compare(x, nearest) == 0 ? Value.of(Reals.floor(nearest)) : outcome;
  }

  /** This number as one that is never rounded. Fails if it already has been. */
  public Num exactly() {
    if (value.isExact() || value.isInfinite()) {
      return this;
    }
    if (value instanceof Rational fraction) {
      return new Num(fraction.exactly());
    }
    throw ExactReal.inexact(value);
  }

  @Override
  public long asLong() {
    throw new Failure(
        "a whole number is needed, and this is " + CorrectDigits.of(value),
        "test its size first, with `if`");
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Num that && value.equals(that.value) && shown.equals(that.shown);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }
}
