package dev.mkv.agreement;

import static dev.mkv.agreement.Term.ONE;

import dev.mkv.numeric.real.Rational;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Random expressions of each type, over the names that are in scope. */
final class Terms {
  /** Functions and constants of the script, which expressions call. */
  static final String PRELUDE =
      """
      fn mix(a: real, b: real, share: prob = 0.25) = share * a + (1 - share) * b
      fn gap(a: int, b: int) = if a > b then a - b else b - a
      let prices = [{item = 0, cost = 3}, {item = 1, cost = 0}, {item = 2, cost = 7}]
      """;

  private static final Term QUARTER = Term.decimal("0.25");

  /** Whole numbers, conditions and probabilities that have a name. */
  final List<Term> wholes = new ArrayList<>();

  final List<Term> conditions = new ArrayList<>();
  final List<Term> chances = new ArrayList<>();

  private final Dice dice;
  private final List<Axis> axes;
  private final boolean stiff;

  /** A stiff model has weights down to 1e-14. */
  Terms(Dice dice, List<Axis> axes, boolean stiff) {
    this.dice = dice;
    this.axes = axes;
    this.stiff = stiff;
  }

  /** A whole number that reads the state. */
  Term reading() {
    Axis axis = dice.pick(axes);
    if (axis.kind() == Axis.Kind.NAMED) {
      return match(axis, () -> Term.of(dice.between(-1, 4)));
    }
    if (!axis.isList()) {
      return axis.read();
    }
    Term weighted = axis.entry(Term.named("j")).times(Term.named("j"));
    return dice.make(
        () -> axis.entry(wholes.isEmpty() ? ONE : dice.pick(wholes)),
        () -> axis.entry(Term.of(dice.between(0, 9))),
        () -> sum(weighted, axis.cells()),
        () -> sum(axis.entry(Term.named("j")), axis.cells()).written("sum(" + axis.name() + ")"));
  }

  private static Term sum(Term item, int count) {
    return Term.whole(
        "sum(" + item + " for j in 0.." + (count - 1) + ")",
        at ->
            IntStream.range(0, count)
                .map(j -> item.wholeAt(at.with("j", Rational.of(j, 1))))
                .sum());
  }

  Term match(Axis axis, Supplier<Term> arms) {
    List<Term> results = new ArrayList<>();
    List<String> written = new ArrayList<>();
    int spelt = Math.min(dice.between(1, 5), axis.values().size());
    for (int k = 0; k < Math.min(spelt + 1, axis.values().size()); k++) {
      results.add(arms.get());
      written.add((k < spelt ? axis.spell(k) : "else") + ": " + results.get(k));
    }
    return new Term(
        "(match " + axis.name() + " { " + String.join(", ", written) + " })",
        at -> results.get(Math.min(axis.read().wholeAt(at), spelt)).at(at));
  }

  Term whole(int depth) {
    if (depth == 0) {
      return dice.oneIn(5)
          ? Term.of(dice.between(-2, 5))
          : wholes.isEmpty() || dice.oneIn(2) ? reading() : dice.pick(wholes);
    }
    Term a = whole(depth - 1);
    Term b = whole(dice.between(0, depth - 1));
    Term third = a.over(Term.of(3));
    return dice.make(
        () -> a.plus(b),
        () -> a.minus(b),
        () -> a.mod(7).times(b),
        () -> a.div(dice.pick(2, 3, -2)),
        () -> a.mod(dice.pick(2, 3, 5, -3)),
        () -> dice.oneIn(2) ? a.min(b) : a.max(b),
        () -> a.minus(b).abs().written("gap(" + a + ", " + b + ")"),
        () -> a.mod(4).power(b.mod(3)),
        () -> Term.whole("floor(" + third + ")", third::wholeAt),
        () -> Term.whole("ceil(0.1 * " + a + ")", at -> -Math.floorDiv(-a.wholeAt(at), 10)),
        () -> Term.whole("round(" + third + ")", at -> Math.floorDiv(a.wholeAt(at) + 1, 3)),
        () ->
            a.select(List.of(Term.of(3), Term.of(0), Term.of(7)))
                .written("lookup(prices, item = " + a.mod(3) + ").cost"),
        () -> a.select(List.of(b, ONE, whole(0))),
        () ->
            a.mod(5)
                .compare("==", ONE)
                .choose(b, a.mod(5).compare(">", ONE).choose(ONE, a))
                .written("(match " + a.mod(5) + " { 1: " + b + ", 2..4: 1, else: " + a + " })"),
        () -> condition(depth - 1).choose(a, b));
  }

  /** Every comparison in it reads the state, as a query requires. */
  Term condition(int depth) {
    if (depth > 0) {
      Term a = condition(depth - 1);
      return dice.make(
          () -> a.and(condition(0)),
          () -> a.or(condition(0)),
          a::not,
          () -> reading().plus(whole(depth)).mod(3).compare(operator(), ONE));
    }
    Axis axis = dice.pick(axes);
    Term value = axis.constant(dice.pick(axis.values()));
    Term other = axis.constant(dice.pick(axis.values()));
    Term read = axis.isList() ? axis.entry(Term.of(dice.between(0, 9))) : axis.read();
    Term either = read.compare("==", value).or(read.compare("==", other));
    if (!conditions.isEmpty() && dice.oneIn(6)) {
      return dice.pick(conditions);
    }
    if (axis.kind() == Axis.Kind.NAMED || dice.oneIn(5)) {
      return dice.oneIn(2)
          ? read.compare(dice.pick("==", "!="), value)
          : either.written("(" + read + " in {" + value + ", " + other + "})");
    }
    Term top = value.plus(Term.of(2));
    Term inside = value.compare("<=", read).and(read.compare("<=", top));
    return dice.make(
        () -> read.compare(operator(), value),
        () -> read.compare(operator(), whole(0)),
        () -> read.times(Term.decimal("0.1")).compare(operator(), value.over(Term.of(10))),
        () -> inside.written("(" + value + " <= " + read + " <= " + top + ")"),
        () -> inside.written("(" + read + " in " + value + ".." + top + ")"));
  }

  private String operator() {
    return dice.pick("<", "<=", "==", "!=", ">", ">=");
  }

  /** A written probability, strictly between 0 and 1. */
  Term literal() {
    if (stiff && dice.oneIn(3)) {
      Term tiny = Term.decimal(dice.between(1, 9) + "e-" + dice.between(3, 14));
      return dice.oneIn(6) ? ONE.minus(tiny) : tiny;
    }
    return dice.make(
        () -> Term.decimal("0." + dice.between(1, 9)),
        () -> Term.decimal("0." + dice.between(101, 999)),
        () -> Term.of(dice.between(1, 2)).over(Term.of(dice.pick(3, 7))));
  }

  /** A fraction from 0 to 1. It may be exactly either by cancellation. */
  Term chance(int depth) {
    if (depth == 0) {
      return chances.isEmpty() || dice.oneIn(2) ? literal() : dice.pick(chances);
    }
    Term a = chance(depth - 1);
    Term b = chance(0);
    Axis axis = dice.pick(axes);
    Term mixed = QUARTER.times(a).plus(ONE.minus(QUARTER).times(b));
    return dice.make(
        () -> a,
        () -> ONE.minus(a),
        () -> a.times(b),
        () -> a.over(ONE.plus(b)),
        () -> dice.oneIn(2) ? a.min(b) : a.max(b),
        () -> a.power(whole(1).mod(3)),
        () ->
            mixed.written(
                dice.pick("mix(" + a + ", " + b + ")", "mix(b = " + b + ", a = " + a + ")")),
        () -> a.times(whole(1).mod(4)).over(Term.of(3)),
        () -> a.over(ONE.plus(whole(1).mod(5))),
        () -> Term.decimal("0.1").times(whole(0).mod(9)).minus(Term.decimal("0.3")).abs(),
        () -> whole(0).select(List.of(a, b, literal())),
        () -> axis.kind() == Axis.Kind.NAMED ? match(axis, () -> chance(0)) : a,
        () -> condition(depth - 1).choose(a, b));
  }

  /** A number above 0 and at most 1 that is seldom a fraction, to the oracle's precision. */
  Term irrational() {
    Term a = chance(1);
    Term decay = a.map("exp(-$)", x -> Rational.of(Decimals.exp(Decimals.of(x).negate())));
    Term root =
        ONE.plus(a)
            .over(Term.of(3))
            .map("sqrt($)", x -> Rational.of(Decimals.of(x).sqrt(Decimals.DIGITS)));
    Term small = literal();
    Term hazard =
        small.map(
            "(1 - exp(-$))",
            x -> Rational.of(BigDecimal.ONE.subtract(Decimals.exp(Decimals.of(x).negate()))));
    return dice.pick(decay, root, hazard, decay.over(ONE.plus(decay)));
  }
}
