package dev.mkv.numeric.real;

import org.jspecify.annotations.Nullable;

/**
 * An irrational number beyond the range of doubles, such as exp(760) or its reciprocal. Its sign is
 * certain. Arithmetic may bring it back into range; until then, a large one fails as an overflow
 * wherever a double is needed.
 */
record WideReal(BigBall enclosure, @Nullable RealExpression expression) implements Real {
  @Override
  public double value() {
    return ball().value();
  }

  @Override
  public double bound() {
    return ball().bound();
  }

  @Override
  public Ball ball() {
    return enclosure.toBall();
  }

  @Override
  public Real negate() {
    return new WideReal(
        enclosure.negate(), new RealExpression(RealExpression.Operation.NEGATE, this));
  }

  @Override
  public boolean hasSign() {
    return true;
  }

  @Override
  public int signum() {
    return enclosure.centre().signum();
  }
}
