package dev.mkv.library.functions;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Workspace;
import dev.mkv.model.infinite.LawTail;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over the outcomes of laws, as in {@code sum(f(z) for z ~ LAW)}. {@code sum} weights
 * each element by its probability. {@code mean} and {@code sd} are those of the element's own law,
 * given the loops' conditions. {@code min} and {@code max} are taken over the outcomes that are
 * possible.
 */
public final class LawAggregate {
  private static final Term ONE = new Term.Constant(Type.REAL, Value.of(Rational.ONE));

  private final Evaluator evaluator;
  private final Term.Comprehension draws;
  private final String name;
  private final Intrinsic kind;

  private LawAggregate(Workspace workspace, Term.Comprehension draws, Signature aggregate) {
    this.evaluator = workspace.evaluator();
    this.draws = draws;
    name = aggregate.name();
    kind = aggregate.intrinsic();
  }

  /** The record whose one field is the aggregate. */
  public static Value of(
      Workspace workspace, Signature builtin, Term.Comprehension draws, Env env) {
    var aggregate = new LawAggregate(workspace, draws, builtin);
    try {
      return RecordValue.of(List.of(aggregate.name), aggregate.value(env));
    } catch (Failure failure) {
      throw new ScriptError(draws.span(), failure);
    }
  }

  private Value value(Env env) {
    return switch (kind) {
      case SUM -> Value.of(sum(draws.element(), 0, env));
      case MEAN -> Value.of(mean(draws.element(), env));
      case STANDARD_DEVIATION -> Value.of(sd(env));
      default -> {
        Value best =
            extreme(kind == Intrinsic.MIN ? Aggregates::smaller : Aggregates::larger, 0, env);
        if (best == null) {
          throw noOutcome();
        }
        yield best;
      }
    };
  }

  private Real mean(Term element, Env env) {
    Real weight = sum(ONE, 0, env);
    if (weight.isZero() || weight.mayVanish()) {
      throw noOutcome();
    }
    return sum(element, 0, env).dividedBy(weight);
  }

  private Real sd(Env env) {
    var mean = new Term.Constant(Type.REAL, Value.of(mean(draws.element(), env)));
    Term deviation =
        Term.Primitive.of(draws.span(), Type.REAL, Operator.SUBTRACT, draws.element(), mean);
    var two = new Term.Constant(Type.INT, Value.of(2));
    Real variance =
        mean(Term.Primitive.of(draws.span(), Type.REAL, Operator.POWER, deviation, two), env);
    return Reals.sqrt(variance);
  }

  private Failure noOutcome() {
    return new Failure(
        "`" + name + "` needs an outcome, and none that has a chance is left here",
        "give a likelier condition after `if`");
  }

  /** The weighted sum over the loops from this depth on. */
  private Real sum(Term summand, int depth, Env env) {
    List<Term.Loop> loops = draws.loops().subList(depth, draws.loops().size());
    if (loops.isEmpty()) {
      return evaluator.evaluate(summand, env).asReal();
    }
    Value source = source(loops.get(0), env);
    Real[] sum = {Rational.ZERO};
    if (source instanceof Distribution law && law.isEndless()) {
      try {
        sum[0] = Real.within(0, LawTail.bound(evaluator, law, loops, summand, env));
      } catch (Undecided unbounded) {
        throw new Failure(
            law.title()
                + " has no last outcome, and what its far outcomes add to this cannot be bounded: "
                + unbounded.reason(),
            "sum over a range, as in `sum(f(z) * law[z] for z in 0..100)`; `pgf(law, s)` is the"
                + " mean of s^z");
      }
    }
    goThrough(
        loops.get(0),
        source,
        env,
        (inner, mass) -> sum[0] = sum[0].plus(mass.times(sum(summand, depth + 1, inner))));
    return sum[0];
  }

  /** The least or greatest element over the loops from this depth on, or null if there is none. */
  private @Nullable Value extreme(BinaryOperator<Value> pick, int depth, Env env) {
    if (depth == draws.loops().size()) {
      return evaluator.evaluate(draws.element(), env);
    }
    Term.Loop loop = draws.loops().get(depth);
    Value source = source(loop, env);
    if (source instanceof Distribution law && law.isEndless()) {
      throw new Failure(
          law.title() + " has no last outcome, so `" + name + "` cannot go through them all",
          "go through a range, as in `for z in 0..100`");
    }
    @Nullable Value[] best = {null};
    goThrough(
        loop,
        source,
        env,
        (inner, mass) -> {
          Value before = best[0];
          Value found = extreme(pick, depth + 1, inner);
          best[0] = found == null ? before : before == null ? found : pick.apply(before, found);
        });
    return best[0];
  }

  /** Evaluates the source of a loop, and refuses a law whose outcomes cannot all be listed. */
  private Value source(Term.Loop loop, Env env) {
    Value source = evaluator.evaluate(loop.source(), env);
    if (source instanceof Distribution law && !(law instanceof ListedDistribution)) {
      throw new ScriptError(
          loop.span(),
          "the outcomes of " + loop.span().quoted() + " cannot all be listed",
          "read its `.mean`, `.sd` or `cdf`, or ask the chain for `expect(...)`");
    }
    return source;
  }

  /** Runs one loop, whose source has been evaluated. */
  private void goThrough(Term.Loop loop, Value source, Env env, Evaluator.Turn turn) {
    Term known = new Term.Constant(loop.source().type(), source);
    evaluator.loop(
        List.of(new Term.Loop(loop.span(), loop.variable(), known, loop.filter())), env, turn);
  }
}
