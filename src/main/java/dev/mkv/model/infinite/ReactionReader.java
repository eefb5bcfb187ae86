package dev.mkv.model.infinite;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.infinite.IntervalPolynomial;
import dev.mkv.numeric.infinite.IntervalPolynomial.Monomial;
import dev.mkv.numeric.infinite.Reaction;
import dev.mkv.numeric.infinite.ReactionMoments;
import dev.mkv.numeric.infinite.TwoSidedBound;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rules of a continuous chain as {@link Reaction}s: each has a rate with polynomial
 * bounds, and adds at most a constant and some draws to each count.
 */
final class ReactionReader {
  private static final int MAX_REACTIONS = 2000;

  private final ChainRules rules;
  private final PolynomialInterpreter polynomials;
  private final int species;
  private final List<Reaction> reactions = new ArrayList<>();

  /** The laws of the unbounded draws that the present branch makes. They follow the counts. */
  private final List<Distribution> draws = new ArrayList<>();

  private ReactionReader(ChainRules rules, boolean countsFinite) {
    this.rules = rules;
    polynomials = new PolynomialInterpreter(rules.evaluator, rules.space, countsFinite);
    species = polynomials.counted.size();
  }

  /**
   * The readings that succeed. A variable with a finite range is read both as a bounded factor and
   * as a count, since it may take part in a law of conservation.
   */
  static List<ReactionMoments> of(ChainRules rules) {
    List<ReactionMoments> readings = new ArrayList<>();
    if (!rules.isDiscrete()) {
      read(rules, false).ifPresent(readings::add);
      read(rules, true).filter(other -> !readings.contains(other)).ifPresent(readings::add);
    }
    return readings;
  }

  private static Optional<ReactionMoments> read(ChainRules rules, boolean countsFinite) {
    try {
      var reader = new ReactionReader(rules, countsFinite);
      for (Command rule : rules.commands.all()) {
        rule.branches().forEach(branch -> reader.loop(rule, branch, 0, rules.env, true));
      }
      return Optional.of(
          new ReactionMoments(reader.species, reader.reactions, reader.polynomials.shift()));
    } catch (Undecided | ScriptError unread) {
      return Optional.empty();
    }
  }

  /** {@code whole} says that the loops so far keep all of the branch's weight, and no more. */
  private void loop(Command rule, Command.Branch branch, int depth, Env env, boolean whole) {
    if (depth == branch.loops().size()) {
      react(rule, branch, env, whole);
      return;
    }
    Term.Loop loop = branch.loops().get(depth);
    Value source =
        polynomials.dependsOnOpen(loop.source())
            ? null
            : rules.evaluator.evaluate(loop.source(), env);
    boolean kept = whole && Terms.isTrue(loop.filter());
    if (source != null && !loop.weighted()) {
      for (Value item : source.items()) {
        loop(rule, branch, depth + 1, env.with(loop.variable(), item), kept);
      }
      return;
    }
    int before = draws.size();
    if (Types.isNumber(loop.variable().type())) {
      polynomials.bind(loop.variable(), outcome(loop, source, env), env);
    } else if (loop.weighted()) {
      polynomials.ignore(loop.variable());
    } else {
      throw GrowthInterpreter.unbounded(loop.span());
    }
    loop(rule, branch, depth + 1, env, kept);
    draws.subList(before, draws.size()).clear();
  }

  private IntervalPolynomial outcome(Term.Loop loop, @Nullable Value source, Env env) {
    if (source instanceof Distribution law && law.isEndless()) {
      draws.add(law);
      return IntervalPolynomial.count(species + draws.size() - 1);
    }
    if (source instanceof Distribution law) {
      TwoSidedBound hull = GrowthInterpreter.hull(law.support().outcomes());
      return IntervalPolynomial.between(hull.least(), hull.most());
    }
    if (loop.source() instanceof Term.Call law && law.intrinsic() == Intrinsic.BINOMIAL) {
      return polynomials.enclose(law.argument(0), env).or(IntervalPolynomial.ZERO);
    }
    throw GrowthInterpreter.unbounded(loop.span());
  }

  private void react(Command rule, Command.Branch branch, Env env, boolean whole) {
    Term weight = branch.weight();
    if (weight == null || reactions.size() > MAX_REACTIONS) {
      throw new Undecided("its rules have too many branches to be bounded");
    }
    Term allowed = sharedCondition(branch);

    List<Rational> change = new ArrayList<>(Collections.nCopies(species, Rational.ZERO));
    List<Rational> spread = new ArrayList<>(change);
    for (Command.Update update : branch.updates()) {
      int count = polynomials.counted.indexOf(update.variable());
      if (count >= 0) {
        Term value = Terms.isTrue(allowed) ? update.value() : ((Term.If) update.value()).then();
        addJump(polynomials.change(count, value, env), count, change, spread);
      }
    }
    IntervalPolynomial rate;
    try {
      rate = polynomials.enclose(weight, env);
    } catch (Undecided unbounded) {
      // A move that raises no count can be left out, whatever its rate is.
      if (Stream.concat(change.stream(), spread.stream()).anyMatch(jump -> jump.signum() > 0)) {
        throw unbounded;
      }
      return;
    }
    rate =
        polynomials
            .where(rule.guard(), polynomials.where(allowed, rate, env), env)
            .withWholePowers();
    if (rate.terms().keySet().stream().anyMatch(this::readsDraws)) {
      throw new Undecided("a draw is used in a rate");
    }
    rate = whole && rule.source() == null ? rate : rate.or(IntervalPolynomial.ZERO);
    if (!draws.isEmpty()
        && !rate.terms().values().stream().allMatch(IntervalPolynomial.Coefficient::isPoint)) {
      // The rate may favour the large outcomes of a draw, so the small ones earn no credit.
      for (int k = 0; k < species; k++) {
        change.set(k, spread.get(k).add(Collections.max(List.of(change.get(k), Rational.ZERO))));
      }
    }
    reactions.add(new Reaction(rate, change, spread));
  }

  /** The condition without which a branch stays where it is, as in a restricted chain, or true. */
  private Term sharedCondition(Command.Branch branch) {
    Set<Term> conditions = new HashSet<>();
    for (Command.Update update : branch.updates()) {
      Term old = rules.space.variables().get(update.variable()).read();
      conditions.add(
          update.value() instanceof Term.If choice && choice.otherwise().equals(old)
              ? choice.condition()
              : Term.TRUE);
    }
    return conditions.size() == 1 ? conditions.iterator().next() : Term.TRUE;
  }

  private boolean readsDraws(Monomial term) {
    return term.exponents().keySet().stream().anyMatch(count -> count >= species);
  }

  private void addJump(
      IntervalPolynomial jump, int count, List<Rational> change, List<Rational> spread) {
    Set<Monomial> read = new HashSet<>(Set.of(Monomial.ONE));
    change.set(count, jump.coefficient(Monomial.ONE).high());
    for (int k = 0; k < draws.size(); k++) {
      Monomial draw = Monomial.of(species + k, 1);
      Rational factor = jump.coefficient(draw).high();
      read.add(draw);
      if (factor.signum() > 0) {
        Distribution law = draws.get(k);
        double mean = law.mean().plain().upper();
        change.set(count, change.get(count).add(factor.multiply(Rational.of(mean))));
        Rational perOrder = Rational.of(Math.max(mean, Math.nextUp(1 + MoveBounds.excess(law))));
        spread.set(count, spread.get(count).add(factor.multiply(perOrder)));
      }
    }
    for (var term : jump.terms().entrySet()) {
      if (!read.contains(term.getKey()) && term.getValue().high().signum() > 0) {
        throw new Undecided("a jump outward grows with the state");
      }
    }
  }
}
