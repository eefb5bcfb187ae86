package dev.mkv.model.infinite;

import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.StepFunction;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TailMoves;
import dev.mkv.numeric.infinite.TailValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.List;

/** What the states of a {@link SkipFreeChain} earn by their moves, in a step or a unit of time. */
public record FarFlow(SkipFreeChain chain, StepFunction reward) {
  /** What one state earns. */
  public Real at(long[] state) {
    if (!reward.readsEvents()) {
      return Reals.sum(
          Lists.mapped(chain.row(state, true), jump -> earned(state, jump, List.of())));
    }
    if (!chain.rules.hasUnboundedDraws()) {
      return Reals.sum(
          Lists.mapped(
              chain.row(state, true),
              jump -> jump.weight().times(reward.between(state, jump.state()))));
    }
    var reader = new TailReader(chain.rules, chain.axis, 1);
    reader.movesOf(state);
    return Reals.sum(
        Lists.mapped(
            reader.labelledMoves(0),
            each -> earned(state, chain.jump(reader, state, each.move()), each.events())));
  }

  /** What one move of a state earns, times its weight. */
  private Real earned(long[] state, SkipFreeChain.Jump jump, List<String> events) {
    AsymptoticInterpreter far = chain.interpreter(1);
    Env env =
        far.bind(
            chain.axis.variable(),
            AsymptoticInterpreter.Result.of(Value.of(chain.level(state))),
            chain.axis.bind(state, reward.withEvents(events, reward.function().env())));
    TailValue level =
        jump.drawn() != null
            ? jump.drawn()
            : TailValue.of(TailFunction.of(chain.level(jump.state())));
    return jump.weight().times(earned(far, env, jump.state(), level).at(Rational.ZERO));
  }

  /** What the far states of a side earn. */
  public FarFormula along(SkipFreeChain.Side side) {
    AsymptoticInterpreter far = chain.interpreter(side.direction());
    TailValue outward = TailValue.of(TailFunction.of(side.direction()));
    List<TailFunction> formulas = new ArrayList<>();
    for (int phase = 0; phase < side.phases(); phase++) {
      long[] here = side.phase(phase);
      Env env = chain.axis.bind(here, reward.function().env());
      if (reward.readsEvents()) {
        formulas.add(byEvents(far, env, side, phase));
        continue;
      }
      TailFunction sum = TailFunction.ZERO;
      TailFunction stay = TailFunction.ONE;
      for (TailMoves.Move move : side.row(phase)) {
        TailFunction own =
            earned(far, env, side.phase(move.destination()), move.target().times(outward));
        sum = sum.plus(own.times(move.weight())).reduced();
        stay = stay.minus(move.weight()).reduced();
      }
      boolean discrete = chain.rules.isDiscrete();
      if (discrete ? !stay.isFlatZero() : SelfLoops.possibleIn(chain.model())) {
        TailFunction staying = earned(far, env, here, TailValue.of(TailFunction.T).times(outward));
        if (!discrete && !staying.isZero()) {
          throw new Undecided("it earns by moves that stay in a far state");
        }
        sum = sum.plus(staying.times(stay)).reduced();
      }
      formulas.add(sum);
    }
    return new FarFormula(formulas, far.from());
  }

  /** What the far states of a phase earn, with each rule's moves taken apart. */
  private TailFunction byEvents(
      AsymptoticInterpreter far, Env env, SkipFreeChain.Side side, int phase) {
    TailValue outward = TailValue.of(TailFunction.of(side.direction()));
    TailFunction sum = TailFunction.ZERO;
    for (TailReader.Labelled each : side.labelledRow(phase)) {
      TailMoves.Move move = each.move();
      TailFunction own =
          earned(
              far,
              reward.withEvents(each.events(), env),
              side.phase(move.destination()),
              move.target().times(outward));
      sum = sum.plus(own.times(move.weight())).reduced();
    }
    return sum;
  }

  /** The mean reward of a move to a phase and a level. */
  private TailFunction earned(AsymptoticInterpreter far, Env known, long[] phase, TailValue level) {
    List<StateSpace.Axis> axes = chain.rules.space.axes();
    Env env = known;
    for (int k = 0; k < axes.size(); k++) {
      Variable next = reward.nextVariables().get(k);
      env =
          k == chain.axis.index()
              ? far.bind(next, new AsymptoticInterpreter.Result(null, level), env)
              : env.with(next, axes.get(k).value(phase));
    }
    return SkipFreeChain.amount(far, TupleTests.split(reward.function().term()), env).mean();
  }
}
