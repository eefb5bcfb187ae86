package dev.mkv.model.infinite;

import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.TwoSidedBound;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Bounds what the outcomes of a law with infinite support, past those that are listed, add to a
 * weighted sum.
 *
 * <p>The summand is bounded by C (1 + z + z' + ...)^d in the draws, which is at most C (1 + z)^d (1
 * + z')^d and so on. In each of these laws the ratio of a probability to the one before only falls,
 * or only rises to a known limit. So the rest of the sum lies under a geometric series.
 */
public final class LawTail {
  /** A probability above this is known well enough to divide by. */
  private static final double WELL_KNOWN = 1e-250;

  /** Covers the roundings of the bound's own arithmetic many times over. */
  private static final double LOG_MARGIN = 1;

  private final Evaluator evaluator;
  private final Env env;
  private final GrowthInterpreter bounds;
  private final List<Variable> open = new ArrayList<>();
  private final List<Distribution> innerLaws = new ArrayList<>();
  private double logTurns;

  private LawTail(Evaluator evaluator, Env env) {
    this.evaluator = evaluator;
    this.env = env;
    bounds = new GrowthInterpreter(evaluator, new StateSpace(List.of(), List.of()));
  }

  /**
   * The bound for nested loops, of which the first goes through the law with infinite support.
   *
   * @throws Undecided if the summand is not known to grow slowly enough
   */
  public static double bound(
      Evaluator evaluator, Distribution law, List<Term.Loop> loops, Term summand, Env env) {
    var tail = new LawTail(evaluator, env);
    tail.leaveEndless(loops.get(0).variable());
    loops.subList(1, loops.size()).forEach(tail::enter);
    GrowthBound growth = tail.bounds.interpret(summand, env).growth();
    double log = Math.log(growth.size()) + tail.logTurns + logBeyond(law, growth.degree());
    for (Distribution inner : tail.innerLaws) {
      log += logMoment(inner, growth.degree());
    }
    double bound = Math.exp(log + LOG_MARGIN) + Double.MIN_VALUE;
    if (!Double.isFinite(bound)) {
      throw new Undecided("it grows too fast");
    }
    return bound;
  }

  private void leaveEndless(Variable draw) {
    open.add(draw);
    bounds.bind(draw, TwoSidedBound.variable(open.size(), true, false), env);
  }

  private void enter(Term.Loop loop) {
    if (Terms.mentions(loop.source(), open)) {
      bounds.bind(loop.variable(), dependentDraw(loop), env);
    } else {
      Value source = evaluator.evaluate(loop.source(), env);
      if (source instanceof Distribution law && law.isEndless()) {
        innerLaws.add(law);
        leaveEndless(loop.variable());
        return;
      }
      if (loop.weighted() && !(source instanceof ListedDistribution)) {
        throw new Undecided("the outcomes of " + loop.span().quoted() + " cannot all be listed");
      }
      List<Value> items =
          source instanceof ListedDistribution law ? law.support().outcomes() : source.items();
      logTurns += loop.weighted() ? 0 : Math.log(Math.max(1, items.size()));
      if (Types.isNumber(loop.variable().type())) {
        bounds.bind(loop.variable(), GrowthInterpreter.hull(items), env);
      } else {
        bounds.ignoring(loop.variable());
      }
    }
    open.add(loop.variable());
  }

  /** Bounds on the outcomes of a law that depends on an earlier draw. */
  private TwoSidedBound dependentDraw(Term.Loop loop) {
    if (loop.source() instanceof Term.Call law && law.intrinsic() == Intrinsic.BINOMIAL) {
      return bounds.interpret(law.argument(0), env).or(TwoSidedBound.between(0, 0));
    }
    if (loop.source() instanceof Term.Call law && law.intrinsic() == Intrinsic.BERNOULLI) {
      return TwoSidedBound.between(0, 1);
    }
    throw new Undecided(loop.span().quoted() + " depends on the draw");
  }

  /** The logarithm of a bound on the sum of P(z) (1 + z)^degree, over all z that are not listed. */
  private static double logBeyond(Distribution endless, int degree) {
    Distribution.Support law = endless.support();
    int last = law.size() - 1;
    int known = last - 1;
    while (known > 0 && mass(law, known).lower() < WELL_KNOWN) {
      known--;
    }
    double size = 1.0 + law.outcomes().get(last).asLong();
    double ratio = mass(law, known + 1).upper() / mass(law, known).lower();
    Real excess = Objects.requireNonNull(endless.formula()).excess().plain();
    double limit = excess.dividedBy(Rational.ONE.plus(excess)).upper();
    double step = Math.max(ratio, limit) * Math.exp(degree / size);
    if (!(step < 1)) {
      throw new Undecided("it grows too fast");
    }
    return Math.log(mass(law, last).upper() + Double.MIN_VALUE)
        + degree * Math.log(size)
        - Math.log1p(-step);
  }

  /** The logarithm of a bound on the mean of (1 + z)^degree. */
  private static double logMoment(Distribution law, int degree) {
    List<Value> outcomes = law.support().outcomes();
    double listed = degree * Math.log1p((double) outcomes.get(outcomes.size() - 1).asLong());
    return Math.log(2) + Math.max(listed, logBeyond(law, degree));
  }

  private static Real mass(Distribution.Support law, int position) {
    return law.masses().get(position).plain();
  }
}
