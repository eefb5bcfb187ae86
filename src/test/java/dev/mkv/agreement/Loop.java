package dev.mkv.agreement;

import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * A {@code for} of a branch. It gives its variable 0, 1, 2, ... with some masses, whose sum is at
 * most {@code turns}.
 */
record Loop(String name, String text, int turns, Function<Point, List<Rational>> masses) {
  private static final Rational ONE = Rational.ONE;
  private static final Rational ZERO = Rational.ZERO;

  /** Outcomes of an endless law, of which the last stands for the tail. */
  private static final int KEPT = 4;

  void each(Point at, BiConsumer<Point, Rational> turn) {
    List<Rational> all = masses.apply(at);
    for (int k = 0; k < all.size(); k++) {
      if (all.get(k).signum() > 0) {
        turn.accept(at.with(name, Rational.of(k, 1)), all.get(k));
      }
    }
  }

  static Loop collection(String name, Dice dice, Terms terms) {
    Term last = terms.whole(0).mod(4).minus(Term.ONE);
    return dice.pick(
        new Loop(name, "in 0..2", 3, at -> List.of(ONE, ONE, ONE)),
        new Loop(name, "in {3, 1}", 2, at -> List.of(ZERO, ONE, ZERO, ONE)),
        new Loop(name, "in [0, 2, 0]", 3, at -> List.of(Rational.of(2, 1), ZERO, ONE)),
        new Loop(name, "in 0..3 by 2", 2, at -> List.of(ONE, ZERO, ONE)),
        new Loop(
            name,
            "in 0.." + last,
            3,
            at -> List.of(ONE, ONE, ONE).subList(0, last.wholeAt(at) + 1)));
  }

  static Loop law(String name, Dice dice, Terms terms) {
    Term p = terms.chance(1);
    Term q = Term.ONE.minus(p);
    Term n = terms.whole(0).mod(4);
    Rational half = Rational.of(1, 2);
    return dice.pick(
        new Loop(name, "~ bernoulli(" + p + ")", 1, at -> List.of(q.at(at), p.at(at))),
        new Loop(
            name,
            "~ binomial(" + n + ", " + p + ")",
            1,
            at ->
                masses(
                    n.wholeAt(at),
                    k ->
                        Term.of(choose(n.wholeAt(at), k))
                            .times(p.power(Term.of(k)))
                            .times(q.power(n.minus(Term.of(k))))
                            .at(at))),
        new Loop(
            name,
            "~ hypergeometric(2, 3, " + n + ")",
            1,
            at -> {
              int drawn = n.wholeAt(at);
              return masses(
                  drawn,
                  k -> Rational.of((long) choose(2, k) * choose(3, drawn - k), choose(5, drawn)));
            }),
        new Loop(name, "~ uniform(1..2)", 1, at -> List.of(ZERO, half, half)),
        new Loop(
            name,
            "~ categorical([2, 0], [" + p + ", " + q + "])",
            1,
            at -> List.of(q.at(at), ZERO, p.at(at))));
  }

  /** A Poisson or geometric law. The variable must be read through {@link #capped}. */
  static Loop endless(String name, Dice dice, Terms terms) {
    Term p = Term.ONE.plus(terms.chance(1)).over(Term.of(3));
    boolean poisson = dice.oneIn(2);
    return new Loop(
        name,
        (poisson ? "~ poisson(" : "~ geometric(") + p + ")",
        1,
        at -> {
          Rational x = p.at(at);
          Rational mass = poisson ? Rational.of(Decimals.exp(Decimals.of(x).negate())) : x;
          Rational left = ONE;
          List<Rational> masses = new ArrayList<>();
          for (int k = 1; k < KEPT; k++) {
            masses.add(mass);
            left = left.add(mass.negate());
            mass = mass.multiply(poisson ? x.multiply(Rational.of(1, k)) : ONE.add(x.negate()));
          }
          masses.add(left);
          return masses;
        });
  }

  static Term capped(String name) {
    return Term.named(name).min(Term.of(3));
  }

  private static List<Rational> masses(int last, Function<Integer, Rational> mass) {
    return Axis.run(0, last + 1, 1).stream().map(mass).toList();
  }

  private static int choose(int n, int k) {
    return (int) LongStream.range(0, k).reduce(1, (ways, j) -> ways * (n - j) / (j + 1));
  }
}
