package dev.mkv.lang.check;

import dev.mkv.lang.syntax.Expr;
import dev.mkv.lang.syntax.Numerals;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import java.util.AbstractList;

/**
 * The values of a long list of numerals. Each is made when it is asked for, since fractions take
 * much memory.
 */
public final class WrittenNumbers extends AbstractList<Value> {
  private final Numerals numerals;
  private final Type type;
  private final boolean exact;

  private WrittenNumbers(Numerals numerals, Type type, boolean exact) {
    this.numerals = numerals;
    this.type = type;
    this.exact = exact;
  }

  static Term list(Numerals numerals, ErrorCollector errors) {
    Type type = Type.INT;
    for (int k = 0; k < numerals.size(); k++) {
      errors.tick();
      type = isInt(numerals.get(k)) ? type : Type.REAL;
    }
    return new Term.Constant(
        new Type.ListOf(type), Value.of(new WrittenNumbers(numerals, type, false)));
  }

  static Term number(Expr.Numeral numeral) {
    Type type = isInt(numeral) ? Type.INT : Type.REAL;
    return new Term.Constant(type, value(numeral, type));
  }

  /** A whole number that is too large for an int is a real, as `exact` may print one. */
  private static boolean isInt(Expr.Numeral numeral) {
    return numeral.whole() && numeral.value().toBigInteger().bitLength() < Long.SIZE;
  }

  private static Value value(Expr.Numeral numeral, Type type) {
    return type == Type.INT
        ? Value.of(numeral.value().longValue())
        : Value.of(Rational.of(numeral.value()));
  }

  /** The same numbers, as {@code exact} takes them. */
  public Value exactly() {
    return Value.of(new WrittenNumbers(numerals, type, true));
  }

  @Override
  public Value get(int index) {
    Value value = value(numerals.get(index), type);
    return exact && value instanceof Num number ? number.exactly() : value;
  }

  @Override
  public int size() {
    return numerals.size();
  }
}
