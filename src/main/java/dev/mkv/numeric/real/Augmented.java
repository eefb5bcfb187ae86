package dev.mkv.numeric.real;

import dev.mkv.base.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A number that holds more than a value and an error bound, such as a derivative or an exact
 * formula. What it holds besides is its augmentation.
 *
 * <p>It mixes with ordinary numbers in {@link Real}'s operations. It refuses to become a double, so
 * code that asks for one fails rather than lose the augmentation. Code that needs only a size, to
 * choose a method or to word a message, calls {@link #plain}.
 */
public abstract non-sealed class Augmented implements Real {
  /** The refusal of an operation that works only in doubles. */
  public static final class Dropped extends Failure {
    private static final long serialVersionUID = 1L;

    Dropped(String reason, String remedy) {
      super(reason, remedy);
    }
  }

  @Override
  public abstract Real plain();

  /** Whether this number is the same, as far as is known, whatever the parameters are. */
  public abstract boolean isConstant();

  protected abstract Real add(Real other);

  protected abstract Real multiply(Real other);

  protected abstract Real reciprocal();

  /** The name of the augmentation, for messages. */
  protected abstract String augmentation();

  /** The failure of a choice that depends on the sign of this number, which has none. */
  public abstract Failure undecided(String choice);

  public Failure dropped() {
    return new Dropped(
        augmentation() + " cannot be carried through this",
        "ask about a probability, a mean or a total");
  }

  /** The first of some numbers that is augmented, or null. */
  public static @Nullable Augmented among(List<Real> numbers) {
    for (Real number : numbers) {
      if (number instanceof Augmented augmented) {
        return augmented;
      }
    }
    return null;
  }

  /** Fails if a number is augmented and may be 0, on which {@code choice} depends. */
  public static void requireSettled(Real number, String choice) {
    if (!number.isExact()) {
      requireSign(number, choice);
    }
  }

  /** Fails if a number is augmented and has no sign, on which {@code choice} depends. */
  public static void requireSign(Real number, String choice) {
    if (number instanceof Augmented augmented && !augmented.hasSign()) {
      throw augmented.undecided(choice);
    }
    if (number instanceof Traced traced) {
      traced.decides();
    }
  }

  @Override
  public final double value() {
    throw dropped();
  }

  @Override
  public final double bound() {
    throw dropped();
  }

  @Override
  public final Ball ball() {
    throw dropped();
  }

  @Override
  public final Real abs() {
    requireSign(this, "the sign inside `abs`");
    return signum() < 0 ? negate() : this;
  }
}
