package dev.mkv.model.infinite;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Interval;
import dev.mkv.lang.eval.IntervalInterpreter;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the drift of a chain in one whole-number variable on a block of its states, by interval
 * arithmetic on its rules. Outward means in the given direction.
 */
final class BlockDrift {
  private static final int MAX_BRANCHES = 2000;

  /** A drift must be this share of the sum of its terms' sizes, which covers all roundings. */
  private static final double CLEAR = 1e-7;

  private final ChainRules rules;
  private final int direction;
  private final Variable variable;
  private final IntervalInterpreter intervals;
  private final List<Move> moves = new ArrayList<>();
  private boolean readable;

  /** Bounds on the weight of a move, null for {@code rest}, and on how far outward it goes. */
  private record Move(@Nullable Interval weight, Interval jump) {}

  /**
   * What holds at every state of a block.
   *
   * @param inward a positive lower bound on the drift inward
   * @param fall the longest jump inward
   * @param rise the longest jump outward
   * @param rising whether some move surely leads outward
   */
  record Bounds(double inward, double fall, double rise, boolean rising) {
    /** The bounds that hold on no states, and so on any. */
    static final Bounds EMPTY = new Bounds(Double.POSITIVE_INFINITY, 0, 0, true);

    Bounds and(Bounds other) {
      return new Bounds(
          Math.min(inward, other.inward),
          Math.max(fall, other.fall),
          Math.max(rise, other.rise),
          rising && other.rising);
    }
  }

  BlockDrift(ChainRules rules, int direction) {
    this.rules = rules;
    this.direction = direction;
    variable = rules.space.variables().get(0);
    intervals = new IntervalInterpreter(rules.evaluator);
  }

  /** The bounds on the states between two values, or null if no drift inward is proved there. */
  @Nullable Bounds on(long first, long last) {
    long low = Math.min(first, last);
    long high = Math.max(first, last);
    Env env =
        intervals.bind(variable, Interval.around(true, (double) low, (double) high), rules.env);
    if (intervals.interpret(rules.commands.absorbing(), env).high() > 0
        || rules.commands.bySource().keySet().stream()
            .anyMatch(source -> low <= source.asLong() && source.asLong() <= high)) {
      return null;
    }
    moves.clear();
    readable = true;
    for (Command rule : rules.commands.general()) {
      Interval enabled = truth(rule.guard(), env);
      if (enabled.high() > 0) {
        rule.branches().forEach(branch -> loop(branch, 0, env, enabled));
      }
    }
    return readable ? bounds() : null;
  }

  private Interval truth(Term condition, Env env) {
    Interval value = intervals.interpret(condition, env);
    return Interval.between(value.low() >= 1 ? 1 : 0, value.high() <= 0 ? 0 : 1);
  }

  private void loop(Command.Branch branch, int depth, Env env, Interval share) {
    if (!readable || share.high() == 0) {
      return;
    }
    if (depth == branch.loops().size()) {
      add(branch, env, share);
      return;
    }
    Term.Loop loop = branch.loops().get(depth);
    Value source = intervals.interpret(loop.source(), env).only();
    if (source == null || (source instanceof Distribution law && law.isEndless())) {
      readable = false;
      return;
    }
    Distribution.Support support = loop.weighted() ? ((Distribution) source).support() : null;
    List<Value> items = support == null ? source.items() : support.outcomes();
    for (int k = 0; k < items.size() && readable; k++) {
      Env inner = env.with(loop.variable(), items.get(k));
      Real mass = support == null ? Rational.ONE : support.masses().get(k);
      Interval kept =
          product(truth(loop.filter(), inner), Interval.between(mass.lower(), mass.upper()));
      loop(branch, depth + 1, inner, product(share, kept));
    }
  }

  /** The product of two numbers that are not negative. */
  private static Interval product(Interval a, Interval b) {
    double high =
        a.high() <= 0 || b.high() <= 0 ? 0 : Math.max(a.high() * b.high(), Double.MIN_VALUE);
    return Interval.between(Math.max(0, a.low()) * Math.max(0, b.low()), high);
  }

  private void add(Command.Branch branch, Env env, Interval share) {
    Term weight = branch.weight();
    Interval own = weight == null ? null : intervals.interpret(weight, env);
    readable =
        moves.size() < MAX_BRANCHES
            && (own == null
                ? share.low() >= 1 - CLEAR && branch.loops().isEmpty()
                : own.high() >= 0);
    Interval jump =
        branch.updates().isEmpty()
            ? Interval.between(0, 0)
            : jump(branch.updates().get(0).value(), env);
    moves.add(
        new Move(
            own == null ? null : product(share, own),
            direction > 0 ? jump : Interval.between(-jump.high(), -jump.low())));
  }

  /** Bounds a whole number less the state, without losing what the two have in common. */
  private Interval jump(Term target, Env env) {
    if (target.equals(variable.read())) {
      return Interval.between(0, 0);
    }
    if (target instanceof Term.Let let) {
      return jump(Terms.substitute(let.body(), Map.of(let.variable(), let.value())), env);
    }
    if (target instanceof Term.If choice) {
      Interval holds = truth(choice.condition(), env);
      Interval then = jump(holds.high() > 0 ? choice.then() : choice.otherwise(), env);
      Interval otherwise = holds.low() == holds.high() ? then : jump(choice.otherwise(), env);
      return Interval.between(
          Math.min(then.low(), otherwise.low()), Math.max(then.high(), otherwise.high()));
    }
    if (target instanceof Term.Primitive sum && sum.operator() == Operator.SUBTRACT) {
      return difference(
          jump(sum.operands().get(0), env), intervals.interpret(sum.operands().get(1), env));
    }
    if (target instanceof Term.Primitive sum && sum.operator() == Operator.ADD) {
      int own = intervals.dependsOnOpen(sum.operands().get(0)) ? 0 : 1;
      Interval added = intervals.interpret(sum.operands().get(1 - own), env);
      return difference(
          jump(sum.operands().get(own), env), Interval.between(-added.high(), -added.low()));
    }
    Interval held = target instanceof Term.Call call ? held(call, env) : null;
    return held != null
        ? held
        : difference(intervals.interpret(target, env), intervals.interpret(variable.read(), env));
  }

  /** The same for a {@code min}, a {@code max} or a {@code clamp}, and null for any other call. */
  private @Nullable Interval held(Term.Call call, Env env) {
    if (call.intrinsic() == Intrinsic.CLAMP) {
      Interval raised =
          extreme(jump(call.argument(0), env), jump(call.argument(1), env), Math::max);
      return extreme(raised, jump(call.argument(2), env), Math::min);
    }
    if (call.intrinsic() != Intrinsic.MIN && call.intrinsic() != Intrinsic.MAX) {
      return null;
    }
    DoubleBinaryOperator choose = call.intrinsic() == Intrinsic.MIN ? Math::min : Math::max;
    return Terms.listedItems(call.argument(0)).stream()
        .map(item -> jump(item, env))
        .reduce((a, b) -> extreme(a, b, choose))
        .orElse(null);
  }

  private static Interval extreme(Interval a, Interval b, DoubleBinaryOperator choose) {
    return Interval.between(
        choose.applyAsDouble(a.low(), b.low()), choose.applyAsDouble(a.high(), b.high()));
  }

  private static Interval difference(Interval a, Interval b) {
    return Interval.around(true, a.low() - b.high(), a.high() - b.low());
  }

  /** The sum of one end of each weight but that of {@code rest}. */
  private double sum(ToDoubleFunction<Interval> end) {
    return moves.stream()
        .mapToDouble(move -> move.weight == null ? 0 : end.applyAsDouble(move.weight))
        .sum();
  }

  private @Nullable Bounds bounds() {
    double least = sum(Interval::low);
    double most = sum(Interval::high);
    long rests = moves.stream().filter(move -> move.weight == null).count();
    boolean scaled = rules.commands.completion().scaling() != ChainDefinition.Scaling.NONE;
    boolean full = rests > 0 || rules.commands.completion().restStays() || most >= 1 - CLEAR;
    if (rests > (scaled ? 0 : 1)
        || (rules.isDiscrete() && !scaled && (least > 1 + CLEAR || !full))) {
      return null;
    }
    // What is left of 1 has an absolute error, however small it is.
    Interval rest = Interval.between(Math.max(0, 1 - most - 1e-12), Math.max(0, 1 - least) + 1e-12);
    double drift = 0;
    double size = 0;
    Bounds reach = new Bounds(1, 0, 0, false);
    for (Move move : moves) {
      Interval weight = move.weight == null ? rest : move.weight;
      double jump = move.jump.high();
      if (weight.high() > 0) {
        double term = jump == 0 ? 0 : jump * (jump > 0 ? weight.high() : weight.low());
        drift += term;
        size += Math.abs(term);
        reach =
            new Bounds(
                1,
                Math.max(reach.fall, -move.jump.low()),
                Math.max(reach.rise, jump),
                reach.rising || (weight.low() > 0 && move.jump.low() >= 1));
      }
    }
    double inward = -drift / 2 / (scaled ? Math.max(1, most) : 1);
    return -drift > CLEAR * size && inward > 0
        ? new Bounds(inward, reach.fall, reach.rise, reach.rising)
        : null;
  }
}
