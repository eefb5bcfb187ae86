package dev.mkv.numeric.real;

import dev.mkv.base.Failure;

/**
 * A number that depends on parameters, and writes all that is done with it on a {@link Tape}.
 *
 * <p>It behaves as a {@link Dual} along one direction. The parameters must have values that are in
 * no way special, so that a number with no slope at all can be taken for a constant.
 */
public final class Traced extends Augmented {
  final int node;
  private final Tape tape;
  private final Real shadow;

  Traced(Tape tape, int node, Real shadow) {
    this.tape = tape;
    this.node = node;
    this.shadow = shadow;
  }

  private Real then(Tape.Operation operation, Real operand, Real result) {
    return Dual.slope(result).isZero()
        ? result.plain()
        : new Traced(tape, tape.write(operation, node, tape.node(operand)), result);
  }

  private static Real shadow(Real number) {
    return number instanceof Traced traced ? traced.shadow : number;
  }

  Real exp() {
    return then(Tape.Operation.EXP, this, Reals.exp(shadow));
  }

  Real log() {
    return then(Tape.Operation.LOG, this, Reals.log(shadow));
  }

  Real sin() {
    return then(Tape.Operation.SIN, this, Reals.sin(shadow));
  }

  Real cos() {
    return then(Tape.Operation.COS, this, Reals.cos(shadow));
  }

  Real sqrt() {
    return then(Tape.Operation.ROOT, this, Reals.sqrt(shadow));
  }

  @Override
  protected Real add(Real other) {
    return then(Tape.Operation.ADD, other, shadow.plus(shadow(other)));
  }

  @Override
  protected Real multiply(Real other) {
    return then(Tape.Operation.MULTIPLY, other, shadow.times(shadow(other)));
  }

  @Override
  protected Real reciprocal() {
    return then(Tape.Operation.INVERT, this, Rational.ONE.dividedBy(shadow));
  }

  @Override
  public Real negate() {
    return then(Tape.Operation.NEGATE, this, shadow.negate());
  }

  @Override
  public Real plain() {
    return shadow.plain();
  }

  @Override
  public Real rounded() {
    return new Traced(tape, node, shadow.rounded());
  }

  @Override
  public boolean isConstant() {
    return ((Dual) shadow).isConstant();
  }

  @Override
  public boolean hasSign() {
    return shadow.hasSign();
  }

  @Override
  public int signum() {
    if (hasSign()) {
      tape.noteSign(node);
    }
    return shadow.signum();
  }

  /** Notes that its sign chooses what is done next. */
  void decides() {
    tape.noteChoice(node);
  }

  @Override
  protected String augmentation() {
    return "a parameter that is being fitted";
  }

  @Override
  public Failure undecided(String choice) {
    return new Failure(
        "the family cannot be fitted, since " + choice + " is in doubt",
        "write the formula so that it does not cancel");
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Traced that && node == that.node && tape.equals(that.tape);
  }

  @Override
  public int hashCode() {
    return node;
  }

  @Override
  public String toString() {
    return shadow.toString();
  }
}
