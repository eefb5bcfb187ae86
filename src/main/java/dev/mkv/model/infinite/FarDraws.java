package dev.mkv.model.infinite;

import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.numeric.infinite.RandomCount;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TailValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a draw from a law at all the far states of a tail at once. */
final class FarDraws {
  private FarDraws() {}

  /** A draw from a law that has no last outcome, and is the same at all those states. */
  static TailValue fixed(Distribution law) {
    return sum(law, TailFunction.ONE);
  }

  /** A draw from a law whose size changes with the state. */
  static TailValue varying(AsymptoticInterpreter far, Term.Call law, Env env) {
    TailValue draw =
        switch (law.intrinsic()) {
          case POISSON -> TailValue.of(new RandomCount(size(far, law, 0, env), Rational.ZERO));
          case BINOMIAL, NEGATIVE_BINOMIAL -> trials(far, law, env);
          case CONVOLVE ->
              far.interpret(law.argument(0), env).value() instanceof ListedDistribution summand
                      && law.type().equals(new Type.Law(Type.INT))
                  ? sum(summand, size(far, law, 1, env))
                  : null;
          default -> null;
        };
    if (draw == null) {
      throw uncovered(law);
    }
    return draw;
  }

  private static TailFunction size(
      AsymptoticInterpreter far, Term.Call law, int argument, Env env) {
    TailFunction size = far.interpret(law.argument(argument), env).amount().formula();
    int sign = far.sign(size, true);
    if (sign <= 0) {
      throw sign == 0
          ? uncovered(law)
          : new Undecided(
              "far out, " + law.span().quoted() + " has a negative argument, so it is no law");
    }
    return size;
  }

  private static @Nullable TailValue trials(AsymptoticInterpreter far, Term.Call law, Env env) {
    TailFunction size = size(far, law, 0, env);
    Real p = far.interpret(law.argument(1), env).amount().constant();
    if (p == null || p.isZero()) {
      return null;
    }
    Real q = Rational.ONE.minus(p);
    if (q.isZero()) {
      return TailValue.of(law.intrinsic() == Intrinsic.BINOMIAL ? size : TailFunction.ZERO);
    }
    Real excess = law.intrinsic() == Intrinsic.BINOMIAL ? p.negate() : q.dividedBy(p);
    return TailValue.of(new RandomCount(size.times(excess.signum() < 0 ? p : excess), excess));
  }

  /** The sum of a number of draws. A listed law is shifted so that its least outcome is 0. */
  private static TailValue sum(Distribution law, TailFunction number) {
    if (law.isEndless()) {
      Real excess = Objects.requireNonNull(law.formula()).excess();
      return TailValue.of(new RandomCount(number.times(law.mean()), excess));
    }
    Distribution.Support support = law.support();
    NavigableMap<Long, Real> masses = new TreeMap<>();
    for (int k = 0; k < support.size(); k++) {
      if (!support.masses().get(k).isZero()) {
        masses.put(support.outcomes().get(k).asLong(), support.masses().get(k));
      }
    }
    long least = masses.firstKey();
    TailValue base = TailValue.of(number.times(Real.of(least)));
    Map<Long, Real> shifted = new TreeMap<>();
    masses.forEach((outcome, mass) -> shifted.put(outcome - least, mass));
    return masses.size() == 1 ? base : base.plus(TailValue.of(new RandomCount(number, shifted)));
  }

  private static Undecided uncovered(Term.Call law) {
    return new Undecided(
        law.span().quoted() + " changes with the state in a way that no criterion covers");
  }
}
