package dev.mkv.model.infinite;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.chain.RowGap;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TailMoves;
import dev.mkv.numeric.infinite.TailValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the rows of all the far states of one tail at once, as {@link RowReader} reads one. */
final class TailReader {
  private static final int MAX_BRANCHES = 20_000;

  private final ChainRules rules;
  private final StateSpace.Axis axis;
  private final int direction;
  private final AsymptoticInterpreter far;
  private final List<TailMoves.Move> moves = new ArrayList<>();
  private TailFunction sum = TailFunction.ZERO;
  private @Nullable Rest rest;
  private int turns;

  private record Rest(Command.Branch branch, Env env) {}

  /** Takes the rules of a chain with one variable, over consecutive whole numbers. */
  TailReader(ChainRules rules, int direction) {
    this.rules = rules;
    this.direction = direction;
    axis = rules.space.axes().get(0);
    far = new AsymptoticInterpreter(rules.evaluator, axis.variable(), direction);
  }

  /** Whether the chain's {@code where} lets it have states all along this tail. */
  boolean hasStates() {
    return far.holds(rules.commands.where(), rules.env);
  }

  /** The least t from which all the formulas found so far hold. */
  long from() {
    return far.from();
  }

  /**
   * The moves of a tail that {@link #hasStates}, and is {@code alone} if the chain has no other.
   */
  TailMoves tail(boolean alone) {
    if (!far.holds(rules.commands.absorbing(), rules.env)) {
      rules.commands.bySource().keySet().forEach(source -> far.pass(source.asReal()));
      for (Command rule : rules.commands.general()) {
        if (far.holds(rule.guard(), rules.env)) {
          rule.branches().forEach(branch -> loop(branch, 0, rules.env, Rational.ONE));
        }
      }
      if (rules.isDiscrete()) {
        balance();
      }
    }
    IntRange range = range();
    if (range.lacksFirst() != range.lacksLast()) {
      // The tail starts beyond the finite end of the range.
      far.sign(
          TailFunction.T.minus(TailFunction.of(direction > 0 ? range.first() : -range.last())),
          true);
    }
    readFirstRow();
    return new TailMoves(axis.variable().name(), direction, alone, far.from(), moves);
  }

  private IntRange range() {
    return Objects.requireNonNull(axis.domain().range());
  }

  /**
   * Reads the tail's first row in the ordinary way, which fails with a plain message if it is
   * faulty.
   */
  private void readFirstRow() {
    long ordinal = axis.domain().ordinal(Value.of(direction * far.from()));
    if (ordinal >= 0) {
      rules.model.row(new long[] {ordinal});
    }
  }

  private Undecided faulty(String fault) {
    readFirstRow();
    return new Undecided("far out, " + fault);
  }

  private void loop(Command.Branch branch, int depth, Env env, Real mass) {
    if (depth == branch.loops().size()) {
      branch(branch, env, mass);
      return;
    }
    Term.Loop loop = branch.loops().get(depth);
    Value source =
        loop.weighted() && loop.source() instanceof Term.Call call
            ? far.ifConstant(call, env)
            : far.interpret(loop.source(), env).value();
    if (source == null || (source instanceof Distribution law && law.isEndless())) {
      TailValue draw =
          source == null
              ? FarDraws.varying(far, (Term.Call) loop.source(), env)
              : FarDraws.fixed((Distribution) source);
      turn(
          branch,
          depth,
          far.bind(loop.variable(), new AsymptoticInterpreter.Result(null, draw), env),
          mass);
      return;
    }
    Distribution.Support support = loop.weighted() ? ((Distribution) source).support() : null;
    List<Value> items = support == null ? source.items() : support.outcomes();
    for (int k = 0; k < items.size(); k++) {
      Env inner = far.bind(loop.variable(), AsymptoticInterpreter.Result.of(items.get(k)), env);
      turn(branch, depth, inner, support == null ? mass : mass.times(support.masses().get(k)));
    }
  }

  private void turn(Command.Branch branch, int depth, Env env, Real mass) {
    rules.model.workspace.settings().monitor().progress("reading the rules far out", Double.NaN);
    if (++turns > MAX_BRANCHES) {
      throw new Undecided("its rules have too many branches to be read far out");
    }
    if (!mass.isZero() && far.holds(branch.loops().get(depth).filter(), env)) {
      loop(branch, depth + 1, env, mass);
    }
  }

  private void branch(Command.Branch branch, Env env, Real mass) {
    Term weight = branch.weight();
    if (weight == null) {
      rest = new Rest(branch, env);
    } else {
      add(branch, env, far.interpret(weight, env).amount().formula().times(mass));
    }
  }

  private void add(Command.Branch branch, Env env, TailFunction weight) {
    int sign = far.sign(weight, true);
    if (sign < 0) {
      throw faulty("a weight is negative");
    }
    if (sign == 0) {
      return;
    }
    sum = sum.plus(weight);
    TailValue target = TailValue.of(TailFunction.T);
    for (Command.Update update : branch.updates()) {
      target =
          far.interpret(update.value(), env)
              .amount()
              .times(TailValue.of(TailFunction.of(direction)));
    }
    if (target.ceiling() != null) {
      throw new Undecided("a `min` or `max` depends on a draw from an endless law");
    }
    Real landing = target.floor() != null ? target.floor() : target.constant();
    if (landing != null) {
      far.pass(landing);
    }
    if (target.isRandom() || !target.base().minus(TailFunction.T).isZero()) {
      moves.add(new TailMoves.Move(weight, target));
    }
  }

  /** Checks that the rows sum to 1, or makes them. */
  private void balance() {
    if (rules.commands.completion().normalizes()
        && rest == null
        && !rules.commands.completion().restStays()) {
      if (sum.isZero()) {
        throw faulty("no rule gives a move");
      }
      TailFunction scale = far.reciprocal(sum);
      moves.replaceAll(move -> new TailMoves.Move(move.weight().times(scale), move.target()));
      return;
    }
    TailFunction left = TailFunction.ONE.minus(sum);
    Real gap = left.constant();
    // The listed rows of the tail decide whether a slight gap is forgiven.
    boolean slight = gap != null && Math.abs(gap.plain().value()) <= RowGap.MAX_GAP;
    if (rest != null && (gap == null || !slight || gap.signum() >= 0)) {
      add(rest.branch, rest.env, left);
    } else if (rules.commands.completion().restStays() && !slight) {
      if (far.sign(left, left.sign() < 0) < 0) {
        throw faulty("the probabilities sum to more than 1");
      }
    } else if (!slight
        && (gap == null
            || rules.commands.completion().scaling() != ChainDefinition.Scaling.ROUNDED)) {
      far.sign(left, true);
      throw faulty("the probabilities do not sum to 1");
    }
  }
}
