package dev.mkv.library.properties;

import dev.mkv.base.Failure;
import dev.mkv.base.Lazy;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.prism.PathMeasure;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.SelfLoops;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.analysis.UntilProbability;
import dev.mkv.numeric.analysis.ValuesByStart;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.BitSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Works out what P, S, R and T measure in a chain. */
final class ChainMeasures {
  private final BoundModel model;
  private final Span span;
  private final Function<Term, BitSet> conditions;
  private final ListedChain listed;
  private final ValuesByStart values;

  /** Takes a function that gives the states in which a condition holds. */
  ChainMeasures(BoundModel model, Span span, Function<Term, BitSet> conditions) {
    this.model = model;
    this.span = span;
    this.conditions = conditions;
    listed = model.listed();
    values = new ValuesByStart(listed.analysis());
  }

  /** The measure by the start, which will be read only at the wanted states. */
  StartValues of(PathMeasure measure, BitSet wanted) {
    if (measure instanceof PathMeasure.Until until) {
      return new LimitedUntil(model, span, until)
          .byStart(
              conditions.apply(until.holding()),
              conditions.apply(until.goal()),
              wanted,
              (chain, holding, goal, window) ->
                  byStart(
                      new UntilProbability(
                          chain.listed().analysis(), holding, goal, window, until.negated()),
                      wanted));
    }
    if (measure instanceof PathMeasure.NextState next) {
      BitSet goal = conditions.apply(next.goal());
      IntFunction<Real> chance = next(goal);
      return new StartValues(
          chance,
          new StartValues.Extremes(
              () -> state -> !chance.apply(state).isZero(),
              () -> {
                IntFunction<Real> other = next(others(goal));
                return state -> !other.apply(state).isZero();
              }));
    }
    if (measure instanceof PathMeasure.LongRunShare share) {
      BitSet states = conditions.apply(share.condition());
      return new StartValues(
          share(states, wanted),
          new StartValues.Extremes(
              () -> values.recurringIn(states)::get,
              () -> values.recurringIn(others(states))::get));
    }
    return new StartValues(reward(measure, LimitedUntil.areMany(wanted)), null);
  }

  private static StartValues byStart(UntilProbability until, BitSet wanted) {
    Supplier<IntFunction<Real>> solved = Lazy.of(() -> until.byStart(LimitedUntil.areMany(wanted)));
    return new StartValues(
        state -> solved.get().apply(state),
        new StartValues.Extremes(
            () -> until.support()::get, () -> until.complement().support()::get));
  }

  private BitSet others(BitSet states) {
    return BitSets.complement(states, listed.size());
  }

  private IntFunction<Real> share(BitSet states, BitSet wanted) {
    return LimitedUntil.areMany(wanted)
        ? values.longRun(Vector.indicator(states, listed.size()))
        : state -> listed.analysis().longRun(InitialLaw.at(state)).probability(states);
  }

  private IntFunction<Real> reward(PathMeasure measure, boolean everywhere) {
    if (measure instanceof PathMeasure.RewardToGoal toGoal) {
      BitSet goal = conditions.apply(toGoal.goal());
      return values.totalUntil(
          notNegative(model.measure(toGoal.reward().rate(), span), listed.states()::get), goal);
    }
    if (measure instanceof PathMeasure.RewardAt at) {
      return values.meanAt(
          model.measure(at.reward().inState(), span),
          new BitSet(),
          LimitedUntil.time(model, at.time()),
          everywhere);
    }
    if (measure instanceof PathMeasure.RewardUpTo upTo) {
      Vector rate = model.measure(upTo.reward().rate(), span);
      Term.Argument time = upTo.time();
      return time == null
          ? values.total(rate)
          : values.totalWithin(rate, LimitedUntil.time(model, time), everywhere);
    }
    return values.longRun(
        model.measure(((PathMeasure.LongRunReward) measure).reward().rate(), span));
  }

  /**
   * The probability that the first move leads into a set. A self-loop is a move, also in continuous
   * time.
   */
  private IntFunction<Real> next(BitSet goal) {
    FiniteChain chain = listed.chain();
    Moves moves = chain.moves();
    return state -> {
      Real stay =
          chain.time() == TimeKind.DISCRETE
              ? chain.stays().get(state)
              : SelfLoops.rate(model.model, listed.stateSet().valuation(state));
      Real all = stay;
      Real into = goal.get(state) ? stay : Rational.ZERO;
      boolean sure =
          goal.get(state) || (stay.isZero() && moves.start()[state] < moves.start()[state + 1]);
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        boolean enters = goal.get(moves.target()[move]);
        all = all.plus(moves.at(move));
        into = enters ? into.plus(moves.at(move)) : into;
        sure &= enters;
      }
      return sure ? Rational.ONE : into.isZero() ? into : into.dividedBy(all);
    };
  }

  /**
   * A missed goal counts as an infinite reward, which makes sense only if no reward is negative.
   */
  static Vector notNegative(Vector rate, IntFunction<Value> stateOfEntry) {
    for (int state : Vectors.support(Vectors.losses(rate)).stream().toArray()) {
      if (rate.get(state).hasSign()) {
        throw new Failure(
            "in state "
                + Notation.of(stateOfEntry.apply(state))
                + " the reward is "
                + Notation.of(rate.get(state))
                + ", and PRISM's reward until a goal cannot be negative",
            "put gains and losses in two structures, and subtract their answers");
      }
    }
    return rate;
  }
}
