package dev.mkv.agreement;

import dev.mkv.numeric.real.Rational;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** An expression as a script writes it, and its meaning in Java. A condition is 0 or 1. */
record Term(String text, Function<Point, Rational> meaning) {
  static final Term TRUE = new Term("true", at -> Rational.ONE);
  static final Term ONE = of(1);

  static Term of(int whole) {
    return whole(whole < 0 ? "(" + whole + ")" : "" + whole, at -> whole);
  }

  static Term decimal(String text) {
    Rational value = Rational.of(new BigDecimal(text));
    return new Term(text, at -> value);
  }

  static Term named(String name) {
    return new Term(name, at -> at.get(name));
  }

  static Term whole(String text, ToIntFunction<Point> meaning) {
    return new Term(text, at -> Rational.of(meaning.applyAsInt(at), 1));
  }

  static Term condition(String text, Predicate<Point> meaning) {
    return whole(text, at -> meaning.test(at) ? 1 : 0);
  }

  Rational at(Point point) {
    return meaning.apply(point);
  }

  int wholeAt(Point point) {
    return at(point).floor().intValueExact();
  }

  boolean holds(Point point) {
    return at(point).signum() != 0;
  }

  Term written(String other) {
    return new Term(other, meaning);
  }

  Term map(String format, UnaryOperator<Rational> function) {
    return new Term(format.replace("$", text), at -> function.apply(at(at)));
  }

  private Term infix(String operator, Term other, BinaryOperator<Rational> function) {
    return new Term(
        "(" + text + " " + operator + " " + other + ")",
        at -> function.apply(at(at), other.at(at)));
  }

  Term plus(Term other) {
    return infix("+", other, Rational::add);
  }

  Term minus(Term other) {
    return infix("-", other, (a, b) -> a.add(b.negate()));
  }

  Term times(Term other) {
    return infix("*", other, Rational::multiply);
  }

  Term over(Term other) {
    return infix("/", other, (a, b) -> a.multiply(b.reciprocal()));
  }

  Term div(int n) {
    return whole("(" + text + " div " + n + ")", at -> Math.floorDiv(wholeAt(at), n));
  }

  Term mod(int n) {
    return whole("(" + text + " mod " + n + ")", at -> Math.floorMod(wholeAt(at), n));
  }

  /** The exponent is a whole number, 0 or more. */
  Term power(Term exponent) {
    return infix(
        "^",
        exponent,
        (a, b) -> {
          int n = b.numerator().intValueExact();
          return Rational.of(a.numerator().pow(n), a.denominator().pow(n));
        });
  }

  Term abs() {
    return map("abs($)", a -> a.signum() < 0 ? a.negate() : a);
  }

  Term min(Term other) {
    return compare("<", other).choose(this, other).written("min(" + text + ", " + other + ")");
  }

  Term max(Term other) {
    return compare(">", other).choose(this, other).written("max(" + text + ", " + other + ")");
  }

  Term compare(String operator, Term other) {
    IntPredicate accepts =
        sign ->
            "!=".equals(operator)
                ? sign != 0
                : operator.contains(sign < 0 ? "<" : sign > 0 ? ">" : "=");
    return condition(
        "(" + text + " " + operator + " " + other + ")",
        at -> accepts.test(at(at).compareTo(other.at(at))));
  }

  Term and(Term other) {
    return condition("(" + text + " and " + other + ")", at -> holds(at) && other.holds(at));
  }

  Term or(Term other) {
    return condition("(" + text + " or " + other + ")", at -> holds(at) || other.holds(at));
  }

  Term not() {
    return condition("(not " + text + ")", at -> !holds(at));
  }

  Term choose(Term yes, Term no) {
    return new Term(
        "(if " + text + " then " + yes + " else " + no + ")", at -> (holds(at) ? yes : no).at(at));
  }

  /** The item of a written list at this position, counted round. */
  Term select(List<Term> items) {
    Term position = mod(items.size());
    return new Term(items + "[" + position + "]", at -> items.get(position.wholeAt(at)).at(at));
  }

  @Override
  public String toString() {
    return text;
  }
}
