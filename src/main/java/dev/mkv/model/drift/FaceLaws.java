package dev.mkv.model.drift;

import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.drift.CountDraw;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a loop of a rule goes through on a face: a list of outcomes, or a draw that is summed
 * by its formula.
 */
final class FaceLaws {
  /**
   * A value of a loop's variable, and its probability, which is 1 if the loop goes through a
   * collection.
   */
  record Outcome(FaceValue value, ExpRatio mass) {}

  private FaceLaws() {}

  /** The outcomes of a loop that has no {@link #draw}. */
  static List<Outcome> outcomes(Term.Loop loop, FaceInterpreter terms, Env env) {
    if (loop.source() instanceof Term.Call call && call.intrinsic() == Intrinsic.BERNOULLI) {
      FaceValue p = terms.interpret(call.argument(0), env);
      FaceValue zero = FaceValue.of(Value.of(0));
      FaceValue one = FaceValue.of(Value.of(1));
      if (terms.isAtMost(zero, p) && terms.isAtMost(p, one)) {
        return List.of(
            new Outcome(zero, ExpRatio.ONE.minus(p.formula())), new Outcome(one, p.formula()));
      }
    }
    FaceValue source = terms.interpret(loop.source(), env);
    if (!loop.weighted()) {
      List<FaceValue> items = source.items();
      return Lists.lazy(items.size(), k -> new Outcome(items.get(k), ExpRatio.ONE));
    }
    var law = (Distribution) ((FaceValue.Fixed) source).value();
    Distribution.Support support = law.support();
    // A list that ends in masses too small for a double may have been cut off there.
    if (law.formula() == null
        && !(law instanceof ListedDistribution
            && support.masses().stream().allMatch(mass -> mass.isZero() || mass.hasSign()))) {
      throw new Undecided("the rare outcomes of " + law.title() + " have no formula");
    }
    return Lists.lazy(
        support.size(),
        k ->
            new Outcome(
                FaceValue.of(support.outcomes().get(k)), ExpRatio.of(support.masses().get(k))));
  }

  /**
   * The law that a loop draws from, if it has no last outcome or changes with the state; or else
   * null.
   */
  static @Nullable CountDraw draw(Term.Loop loop, FaceInterpreter terms, Env env) {
    if (!loop.weighted()
        || (loop.source() instanceof Term.Call coin && coin.intrinsic() == Intrinsic.BERNOULLI)) {
      return null;
    }
    if (loop.source() instanceof Term.Call call) {
      List<FaceValue> arguments =
          Lists.mapped(Terms.children(call), term -> terms.interpret(term, env));
      if (!arguments.stream().allMatch(FaceValue.Fixed.class::isInstance)) {
        return varying(call, terms, env);
      }
    }
    var law = (Distribution) ((FaceValue.Fixed) terms.interpret(loop.source(), env)).value();
    Distribution.Formula formula = law.formula();
    if (!law.isEndless() || formula == null) {
      return null;
    }
    ExpRatio first = ExpRatio.of(formula.arguments().get(0));
    ExpRatio size =
        switch (formula.kind()) {
          case POISSON -> first;
          case GEOMETRIC -> ExpRatio.ONE.negate();
          default -> first.negate();
        };
    return new CountDraw(size, formula.excess());
  }

  private static CountDraw varying(Term.Call call, FaceInterpreter terms, Env env) {
    Intrinsic kind = call.intrinsic();
    if (kind == Intrinsic.POISSON
        || kind == Intrinsic.BINOMIAL
        || kind == Intrinsic.NEGATIVE_BINOMIAL) {
      FaceValue size = terms.interpret(call.argument(0), env);
      Real p =
          kind == Intrinsic.POISSON
              ? Rational.ONE
              : terms.interpret(call.argument(1), env).formula().constant();
      if (p != null && terms.isAtMost(FaceValue.of(Value.of(0)), size)) {
        if (kind == Intrinsic.POISSON) {
          return new CountDraw(size.formula(), Rational.ZERO);
        }
        Real q = Rational.ONE.minus(p);
        if ((kind == Intrinsic.BINOMIAL ? p : q).isZero()) {
          return new CountDraw(ExpRatio.ZERO, Rational.ZERO);
        }
        return kind == Intrinsic.BINOMIAL
            ? new CountDraw(size.formula(), p.negate())
            : new CountDraw(size.formula().negate(), q.dividedBy(p));
      }
    }
    throw new Undecided(
        call.span().quoted() + " changes with the state in a way that has no formula");
  }
}
