package dev.mkv.model.infinite;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.infinite.CountPolynomials.Result;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.GuardedCommands;
import dev.mkv.numeric.branching.Offspring;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a branching process from its guarded commands, at all the states from 1 on.
 *
 * <p>In discrete time the next state must be a sum of multiples of n and of draws, and the size of
 * each draw's law a sum of multiples of n and of earlier draws. In continuous time each rate must
 * be a multiple of n, and the jump must not depend on n or go below -1.
 */
final class BranchingReader {
  private static final int MAX_BRANCHES = 20_000;

  private final ChainRules rules;
  private final CountPolynomials terms;
  private final Result state;
  private final List<Move> moves = new ArrayList<>();

  /** The sum of the weights of the branches that stay. */
  private Result stays = Result.of(Rational.ZERO);

  private boolean restStays;
  private int turns;

  /** A variable that is the sum of {@code size} independent draws of {@code unit}. */
  private record Draw(Result variable, Result size, Offspring unit, @Nullable Real success) {}

  /** A branch that changes the state. Its weight is null for {@code rest}. */
  private record Move(@Nullable Result weight, List<Draw> draws, Result target) {}

  /**
   * What one individual is replaced by.
   *
   * @param inSteps whether all are replaced in each step, so that steps are generations
   */
  record Reading(Offspring children, boolean inSteps) {}

  /** Reads the states from {@code least} on, which is 0 or 1. */
  BranchingReader(ChainRules rules, int least) {
    this.rules = rules;
    terms = new CountPolynomials(rules.evaluator);
    state = terms.open(rules.space.variables().get(0), least, rules.env);
    restStays = rules.commands.completion().restStays();
  }

  /** Fails if the chain is not known to be a branching process. */
  Reading read() {
    GuardedCommands commands = rules.commands;
    require(
        terms.holds(commands.where(), rules.env) && !terms.holds(commands.absorbing(), rules.env));
    for (Command rule : commands.general()) {
      if (terms.holds(rule.guard(), rules.env)) {
        rule.branches().forEach(branch -> loop(branch, 0, rules.env, Rational.ONE, List.of()));
      }
    }
    require(!moves.isEmpty());
    Result first = moves.get(0).weight;
    boolean byRates = first != null && first.coefficient(Result.CONSTANT).isZero();
    return byRates ? inJumps() : inGenerations();
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new Undecided("it is not a branching process");
    }
  }

  private void loop(Command.Branch branch, int depth, Env env, Real mass, List<Draw> draws) {
    require(++turns < MAX_BRANCHES);
    if (depth == branch.loops().size()) {
      add(branch, env, mass, draws);
      return;
    }
    Term.Loop loop = branch.loops().get(depth);
    Value source =
        terms.dependsOnOpen(loop.source()) ? null : rules.evaluator.evaluate(loop.source(), env);
    if (source == null || (source instanceof Distribution law && law.isEndless())) {
      require(Terms.isTrue(loop.filter()) && loop.variable().type() == Type.INT);
      List<Draw> more = new ArrayList<>(draws);
      more.add(draw(loop, (Distribution) source, env));
      loop(branch, depth + 1, env, mass, more);
      return;
    }
    require(!loop.weighted() || source instanceof ListedDistribution);
    Distribution.Support law = loop.weighted() ? ((Distribution) source).support() : null;
    List<Value> items = law == null ? source.items() : law.outcomes();
    for (int k = 0; k < items.size(); k++) {
      require(++turns < MAX_BRANCHES);
      Env inner = env.with(loop.variable(), items.get(k));
      Real share = law == null ? mass : mass.times(law.masses().get(k));
      if (!share.isZero() && terms.holds(loop.filter(), inner)) {
        loop(branch, depth + 1, inner, share, draws);
      }
    }
  }

  private Draw draw(Term.Loop loop, @Nullable Distribution fixed, Env env) {
    if (fixed != null) {
      return new Draw(
          terms.open(loop.variable(), 0, env), Result.of(Rational.ONE), offspring(fixed), null);
    }
    if (!(loop.source() instanceof Term.Call law)
        || !loop.weighted()
        || law.arguments().isEmpty()) {
      throw new Undecided("a loop changes with the state");
    }
    Intrinsic kind = law.intrinsic();
    require(
        kind == Intrinsic.POISSON
            || kind == Intrinsic.BINOMIAL
            || kind == Intrinsic.NEGATIVE_BINOMIAL
            || kind == Intrinsic.CONVOLVE);
    Result size =
        terms.interpret(unconverted(law.argument(kind == Intrinsic.CONVOLVE ? 1 : 0)), env);
    Offspring unit =
        switch (kind) {
          case BINOMIAL -> Offspring.bernoulli(fixed(law.argument(1), env).asReal());
          case NEGATIVE_BINOMIAL -> geometric(fixed(law.argument(1), env).asReal());
          case CONVOLVE -> offspring((Distribution) fixed(law.argument(0), env));
          default -> new Offspring.Poisson(Rational.ONE);
        };
    return new Draw(
        terms.open(loop.variable(), 0, env),
        size,
        unit,
        kind == Intrinsic.BINOMIAL ? unit.mean() : null);
  }

  /** A size without the test that it is a rate, which its coefficients will have to show. */
  private static Term unconverted(Term size) {
    return size instanceof Term.Primitive test && test.operator() == Operator.CONVERT
        ? test.operands().get(0)
        : size;
  }

  private Value fixed(Term term, Env env) {
    require(!terms.dependsOnOpen(term));
    return rules.evaluator.evaluate(term, env);
  }

  private static Offspring geometric(Real p) {
    Real mean = Rational.ONE.minus(p).dividedBy(p);
    return mean.isZero()
        ? Offspring.Fixed.NONE
        : new Offspring.NegativeBinomial(Rational.ONE, mean);
  }

  private static Offspring offspring(Distribution law) {
    Distribution.Formula formula = law.formula();
    if (formula == null) {
      require(law instanceof ListedDistribution);
      Distribution.Support support = law.support();
      for (int k = 0; k < support.size(); k++) {
        require(support.outcomes().get(k).asLong() >= 0 || support.masses().get(k).isZero());
      }
      return Offspring.mixture(
          support.masses(),
          Lists.mapped(support.outcomes(), count -> new Offspring.Fixed(count.asLong())));
    }
    Real first = formula.arguments().get(0);
    Real last = formula.arguments().get(formula.arguments().size() - 1);
    return switch (formula.kind()) {
      case POISSON -> new Offspring.Poisson(Rational.ONE).times(first);
      case BINOMIAL -> Offspring.bernoulli(last).times(first);
      case GEOMETRIC -> geometric(last);
      case NEGATIVE_BINOMIAL -> geometric(last).times(first);
      default -> throw new Undecided("a law is not one of counts");
    };
  }

  private void add(Command.Branch branch, Env env, Real mass, List<Draw> draws) {
    Term written = branch.weight();
    Result weight = written == null ? null : terms.interpret(written, env).times(Result.of(mass));
    if (weight != null && weight.terms().isEmpty()) {
      return;
    }
    require(weight != null || branch.loops().isEmpty());
    Result target = state;
    for (Command.Update update : branch.updates()) {
      target = terms.interpret(update.value(), env);
    }
    if (!target.minus(state).terms().isEmpty()) {
      moves.add(new Move(weight, draws, target));
    } else if (weight == null) {
      restStays = true;
    } else {
      weight.terms().values().forEach(BranchingReader::requirePositive);
      stays = stays.plus(weight);
    }
  }

  /** A formula of unknown sign is taken to be positive, as a weight or a size must be. */
  private static void requirePositive(Real factor) {
    require(
        !factor.isInfinite()
            && factor.signum() > 0
            && (factor.hasSign() || ExactReal.isFormula(factor)));
  }

  /** The factor of a polynomial that is a positive multiple of one product of variables. */
  private static Real multiple(@Nullable Result polynomial, List<Integer> product) {
    if (polynomial == null || !polynomial.terms().keySet().equals(Set.of(product))) {
      throw new Undecided("a weight is not that of a branching process");
    }
    requirePositive(polynomial.coefficient(product));
    return polynomial.coefficient(product);
  }

  /** One branch replaces everybody. With a fixed chance, nothing happens in a step. */
  private Reading inGenerations() {
    require(rules.isDiscrete() && moves.size() == 1);
    Move move = moves.get(0);
    Real moving = multiple(move.weight, Result.CONSTANT);
    Real staying = stays.terms().isEmpty() ? Rational.ZERO : multiple(stays, Result.CONSTANT);
    Real left = Rational.ONE.minus(moving).minus(staying);
    boolean scaled = rules.commands.completion().normalizes() && !restStays;
    if (!scaled && !left.isZero()) {
      require(restStays);
      requirePositive(left);
    }
    return new Reading(
        children(move.draws, move.target, key(state)),
        staying.isZero() && (scaled || left.isZero()));
  }

  /** Each branch replaces one individual, and is taken at a rate or an odds that goes as n. */
  private Reading inJumps() {
    require(!rules.isDiscrete() || (rules.commands.completion().normalizes() && !restStays));
    List<Real> rates = Lists.mapped(moves, move -> multiple(move.weight, key(state)));
    Real total = Reals.sum(rates);
    Result others = state.minus(Result.of(Rational.ONE));
    Offspring children =
        Offspring.mixture(
            Lists.mapped(rates, rate -> rate.dividedBy(total)),
            Lists.mapped(
                moves, move -> children(move.draws, move.target.minus(others), Result.CONSTANT)));
    return new Reading(children, false);
  }

  private static List<Integer> key(Result variable) {
    return variable.terms().keySet().iterator().next();
  }

  /**
   * What each unit of {@code root} adds to a count. From the last draw back to the first, what a
   * unit of the draw adds is passed on to the variables in its size.
   */
  private static Offspring children(List<Draw> written, Result count, List<Integer> root) {
    List<Draw> draws = new ArrayList<>(written);
    draws.add(new Draw(count, count, Offspring.Fixed.ONE, null));
    for (int k = draws.size() - 2; k >= 0; k--) {
      countFailures(draws, k);
    }
    Map<List<Integer>, Offspring> perUnit = new HashMap<>();
    for (int k = draws.size() - 1; k >= 0; k--) {
      Draw draw = draws.get(k);
      Offspring each =
          k == draws.size() - 1 ? Offspring.Fixed.ONE : perUnit.remove(key(draw.variable));
      for (Map.Entry<List<Integer>, Real> term : draw.size.terms().entrySet()) {
        requirePositive(term.getValue());
        Offspring own =
            draw.unit.times(term.getValue()).compounded(each == null ? Offspring.Fixed.NONE : each);
        perUnit.merge(term.getKey(), own, Offspring::plus);
      }
    }
    require(Set.of(root).containsAll(perUnit.keySet()));
    return perUnit.getOrDefault(root, Offspring.Fixed.NONE);
  }

  /** Rewrites a binomial draw that is subtracted, such as a number of deaths, by its failures. */
  private static void countFailures(List<Draw> draws, int position) {
    Draw draw = draws.get(position);
    List<Integer> own = key(draw.variable);
    if (draw.success == null
        || draws.stream()
            .skip(position + 1L)
            .noneMatch(later -> later.size.coefficient(own).signum() < 0)) {
      return;
    }
    Result change = draw.size.minus(draw.variable).minus(draw.variable);
    for (int k = position + 1; k < draws.size(); k++) {
      Draw later = draws.get(k);
      Result size = later.size.plus(change.times(Result.of(later.size.coefficient(own))));
      draws.set(k, new Draw(later.variable, size, later.unit, later.success));
    }
    draws.set(
        position,
        new Draw(
            draw.variable, draw.size, Offspring.bernoulli(Rational.ONE.minus(draw.success)), null));
  }
}
