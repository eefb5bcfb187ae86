package dev.mkv.numeric.drift;

import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The positive base of an exponential. It is kept as a fraction times powers of other numbers, so
 * that two bases which are made in the same way are equal, though their values are known only
 * within bounds.
 */
public final class ExponentialBase {
  public static final ExponentialBase ONE = new ExponentialBase(Rational.ONE, Map.of());

  /** The base of the natural logarithm. */
  public static final ExponentialBase E = of(Reals.exp(Rational.ONE));

  private static final int MAX_WHOLE_POWER = 256;

  /** A number to a power. */
  private record Atom(Real base, Real exponent) {}

  private final Rational fraction;
  private final Map<Atom, Rational> powers;
  private final int hash;
  private @Nullable Real value;

  private ExponentialBase(Rational fraction, Map<Atom, Rational> powers) {
    this.fraction = fraction;
    this.powers = powers;
    hash = 31 * fraction.hashCode() + powers.hashCode();
  }

  public static ExponentialBase of(Real number) {
    if (!number.hasSign() || number.signum() <= 0) {
      throw new Undecided("a power whose exponent changes with the state needs a positive base");
    }
    return number instanceof Rational exact
        ? new ExponentialBase(exact, Map.of())
        : new ExponentialBase(Rational.ONE, Map.of(new Atom(number, Rational.ONE), Rational.ONE));
  }

  boolean isOne() {
    return equals(ONE);
  }

  ExponentialBase times(ExponentialBase other) {
    if (isOne() || other.isOne()) {
      return isOne() ? other : this;
    }
    Map<Atom, Rational> both = new HashMap<>(powers);
    other.powers.forEach((atom, power) -> both.merge(atom, power, Rational::add));
    both.values().removeIf(Rational::isZero);
    return new ExponentialBase(fraction.multiply(other.fraction), both);
  }

  ExponentialBase power(Real exponent) {
    if (exponent.isZero() || isOne()) {
      return ONE;
    }
    if (exponent instanceof Rational whole
        && whole.isWhole()
        && Math.abs(whole.value()) <= MAX_WHOLE_POWER
        && Reals.power(fraction, whole) instanceof Rational raised) {
      Map<Atom, Rational> scaled = new HashMap<>(powers);
      scaled.replaceAll((atom, power) -> power.multiply(whole));
      return new ExponentialBase(raised, scaled);
    }
    Map<Atom, Rational> all = new HashMap<>(powers);
    if (!fraction.equals(Rational.ONE)) {
      all.merge(new Atom(fraction, Rational.ONE), Rational.ONE, Rational::add);
    }
    Map<Atom, Rational> raised = new HashMap<>();
    all.forEach(
        (atom, power) -> {
          if (exponent instanceof Rational exact) {
            raised.put(atom, power.multiply(exact));
          } else {
            raised.merge(
                new Atom(atom.base, ExpPolynomial.product(atom.exponent, exponent)),
                power,
                Rational::add);
          }
        });
    raised.values().removeIf(Rational::isZero);
    return new ExponentialBase(Rational.ONE, raised);
  }

  Real value() {
    Real product = value;
    if (product == null) {
      product = fraction;
      for (Map.Entry<Atom, Rational> power : powers.entrySet()) {
        Atom atom = power.getKey();
        product = product.times(Reals.power(atom.base, atom.exponent.times(power.getValue())));
      }
      value = product;
    }
    return product;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ExponentialBase base
        && hash == base.hash
        && fraction.equals(base.fraction)
        && powers.equals(base.powers);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
