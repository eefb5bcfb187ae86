package dev.mkv.model.infinite;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.StateFunction;
import dev.mkv.model.StepFunction;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.infinite.PhaseFormulas;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TailMoves;
import dev.mkv.numeric.infinite.TailValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Reads a function of the state, or of a move, at all the far states of one tail of a {@link
 * LineChain}. Each method fails as {@link Undecided} if there is no formula.
 */
public final class TailRewards {
  private final ChainRules rules;
  private final LevelAxis axis;
  private final TailReader reader;
  private final TailMoves tail;
  private final AsymptoticInterpreter far;

  TailRewards(ChainRules rules, LevelAxis axis, TailReader reader, TailMoves tail) {
    this.rules = rules;
    this.axis = axis;
    this.reader = reader;
    this.tail = tail;
    far = new AsymptoticInterpreter(rules.evaluator, axis.variable(), tail.direction());
  }

  public PhaseFormulas constant(Real number) {
    return PhaseFormulas.constant(number, tail.phases());
  }

  /** A number, or a condition as 0 or 1. */
  public PhaseFormulas of(StateFunction function) {
    Term term = TupleTests.split(function.term());
    return inEachPhase(phase -> mean(term, axis.bind(reader.phases().get(phase), function.env())));
  }

  /** The function that is 1 at some states and 0 at all others. */
  public PhaseFormulas indicator(List<Value> states) {
    boolean all = far.isIn(level(TailValue.of(TailFunction.T)).base(), axis.levels(states));
    return inEachPhase(phase -> TailFunction.of(all ? 1 : 0));
  }

  /** What a state earns by its moves, in a step or a unit of time. */
  public PhaseFormulas earnings(StepFunction reward) {
    Term term = TupleTests.split(reward.function().term());
    List<List<TailMoves.Move>> rows = tail.rows();
    return inEachPhase(
        phase -> {
          Env env = axis.bind(reader.phases().get(phase), reward.function().env());
          List<TailReader.Labelled> row =
              reward.readsEvents() ? reader.labelledMoves(phase) : withStay(phase, rows.get(phase));
          TailFunction sum = TailFunction.ZERO;
          for (TailReader.Labelled each : row) {
            TailMoves.Move move = each.move();
            if (!move.weight().isFlatZero()) {
              Env onMove = after(move, reward, reward.withEvents(each.events(), env));
              sum = sum.plus(move.weight().times(mean(term, onMove)));
            }
          }
          return sum;
        });
  }

  /** The moves of a far state and one more that stays, with no regard to events. */
  private List<TailReader.Labelled> withStay(int phase, List<TailMoves.Move> moves) {
    List<TailMoves.Move> row = new ArrayList<>(moves);
    row.add(new TailMoves.Move(phase, stay(phase, moves), TailValue.of(TailFunction.T), phase));
    return Lists.mapped(row, move -> new TailReader.Labelled(move, List.of()));
  }

  /** The weight of staying in a far state, which has these other moves. */
  private TailFunction stay(int phase, List<TailMoves.Move> row) {
    return rules.isDiscrete()
        ? row.stream().map(TailMoves.Move::weight).reduce(TailFunction.ONE, TailFunction::minus)
        : reader.selfLoopRate(phase);
  }

  /** An environment in which the next state is a move's target. */
  private Env after(TailMoves.Move move, StepFunction reward, Env known) {
    Env env = known;
    long[] phase = reader.phases().get(move.destination());
    for (int k = 0; k < reward.nextVariables().size(); k++) {
      Variable next = reward.nextVariables().get(k);
      env =
          k == axis.index()
              ? far.bind(next, new AsymptoticInterpreter.Result(null, level(move.target())), env)
              : env.with(next, rules.space.axes().get(k).value(phase));
    }
    return env;
  }

  private TailValue level(TailValue t) {
    return t.times(TailValue.of(TailFunction.of(tail.direction())));
  }

  private TailFunction mean(Term term, Env env) {
    try {
      return term.type() == Type.BOOL
          ? TailFunction.of(far.holds(term, env) ? 1 : 0)
          : far.interpret(term, env).amount().mean();
    } catch (ScriptError farOut) {
      throw new Undecided("a reward has no value at some far states");
    }
  }

  /** The formulas, which are 0 in a phase that has no far states. */
  private PhaseFormulas inEachPhase(IntFunction<TailFunction> formula) {
    List<TailFunction> formulas =
        IntStream.range(0, tail.phases())
            .mapToObj(
                k -> reader.hasRead(reader.phases().get(k)) ? formula.apply(k) : TailFunction.ZERO)
            .toList();
    return new PhaseFormulas(formulas, Math.max(far.from(), tail.from()));
  }
}
