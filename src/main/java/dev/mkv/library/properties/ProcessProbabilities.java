package dev.mkv.library.properties;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Lazy;
import dev.mkv.base.Words;
import dev.mkv.model.decision.NumberedProcess;
import dev.mkv.numeric.analysis.UntilProbability;
import dev.mkv.numeric.decision.Criterion;
import dev.mkv.numeric.decision.DecisionSolver;
import dev.mkv.numeric.decision.Direction;
import dev.mkv.numeric.decision.ListedProcess;
import dev.mkv.numeric.decision.Optimum;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The least or the greatest probability of an event on the paths of a decision process. Whether it
 * is above 0, and whether it is below 1, is settled on the graph.
 */
final class ProcessProbabilities {
  private final ListedProcess listed;
  private final ComputeSettings settings;
  private final Direction direction;

  /**
   * A probability by the state, with the states where it is above 0 and those where it is below 1.
   */
  private record Chances(
      IntFunction<Real> values, Supplier<BitSet> aboveZero, Supplier<BitSet> belowOne) {
    StartValues byStart() {
      return new StartValues(
          values, new StartValues.Extremes(() -> aboveZero.get()::get, () -> belowOne.get()::get));
    }
  }

  ProcessProbabilities(NumberedProcess process, Direction direction) {
    this.direction = direction;
    listed = process.listed();
    settings = process.states().settings();
  }

  static int steps(Real time) {
    long steps = Reals.floor(time);
    if (steps >= Integer.MAX_VALUE) {
      throw new Failure(
          "a bound of " + Words.count(steps, "step") + " is too long to follow in an `mdp`",
          "leave the bound out, or shorten it");
    }
    return (int) steps;
  }

  /** That of moving into a goal at the first step. */
  StartValues next(BitSet goal) {
    return after(1, certainIn(goal), new BitSet()).byStart();
  }

  /**
   * That of being in a goal within a window of steps, when another set has held until then; or that
   * of the opposite, if it is negated.
   */
  StartValues until(BitSet holding, BitSet goal, UntilProbability.Window window, boolean negated) {
    BitSet failing = others(holding);
    Real length = window.length();
    Chances inWindow =
        length == null
            ? ever(goal, failing, negated)
            : within(steps(length), goal, failing, negated);
    Real opens = window.opens();
    if (opens == null || opens.isZero()) {
      return inWindow.byStart();
    }

    // Before the window opens, a path that leaves the holding set has failed, even in the goal.
    Chances free = after(1, inWindow, new BitSet());
    Chances failed = certainIn(negated ? failing : new BitSet());
    var held =
        new Chances(
            state -> (failing.get(state) ? failed : free).values.apply(state),
            () -> chosen(failing, failed.aboveZero.get(), free.aboveZero.get()),
            () -> chosen(failing, failed.belowOne.get(), free.belowOne.get()));
    return after(steps(opens) - 1, held, failing).byStart();
  }

  /** The set that agrees with one set on some states, and with another on the rest. */
  private BitSet chosen(BitSet states, BitSet there, BitSet elsewhere) {
    return where(state -> (states.get(state) ? there : elsewhere).get(state));
  }

  private Chances within(int steps, BitSet goal, BitSet failing, boolean negated) {
    Chances stepped =
        after(steps, certainIn(negated ? others(goal) : goal), BitSets.union(goal, failing));
    return negated
        ? stepped
        : new Chances(
            lazily(() -> new Criterion.ReachWithin(goal, failing, steps), direction),
            stepped.aboveZero,
            stepped.belowOne);
  }

  /**
   * The solver settles on the graph which of these probabilities are 0 or 1, and gives those
   * exactly.
   */
  private Chances ever(BitSet goal, BitSet failing, boolean negated) {
    IntFunction<Real> reach =
        lazily(() -> new Criterion.Reach(goal, failing), negated ? opposite(direction) : direction);
    Supplier<BitSet> possible = Lazy.of(() -> where(state -> !reach.apply(state).isZero()));
    Supplier<BitSet> unsure =
        Lazy.of(() -> where(state -> !reach.apply(state).minus(Rational.ONE).isZero()));
    if (!negated) {
      return new Chances(reach, possible, unsure);
    }

    // The best way to miss the goal is to reach a state from which it can be missed for sure. That
    // needs no subtraction.
    IntFunction<Real> missing =
        direction == Direction.MAXIMUM
            ? lazily(() -> new Criterion.Reach(others(possible.get()), goal), direction)
            : state -> Rational.ONE.minus(reach.apply(state));
    return new Chances(missing, unsure, possible);
  }

  private Chances certainIn(BitSet states) {
    return new Chances(
        state -> states.get(state) ? Rational.ONE : Rational.ZERO,
        () -> states,
        () -> others(states));
  }

  /**
   * The best mean of some chances after a number of steps, in the process that stays in the stops.
   */
  private Chances after(int steps, Chances last, BitSet stops) {
    return new Chances(
        lazily(() -> meanAt(steps, Vector.of(listed.size(), last.values), stops), direction),
        () -> leadingTo(last.aboveZero.get(), steps, stops, direction),
        () -> leadingTo(last.belowOne.get(), steps, stops, opposite(direction)));
  }

  /** The criterion of the mean of a function of the state at a step. */
  Criterion meanAt(int steps, Vector function, BitSet stops) {
    var none = new Vector(new double[listed.choices()], 0);
    return new Criterion.Horizon(steps, step -> none, step -> Rational.ONE, function, stops);
  }

  /** The states from which the best probability of being in a set after some steps is above 0. */
  private BitSet leadingTo(BitSet last, int steps, BitSet stops, Direction best) {
    BitSet later = last;
    for (int step = 0; step < steps; step++) {
      settings.monitor().progress("following the graph", (double) step / steps);
      BitSet next = later;
      later =
          where(
              state ->
                  stops.get(state)
                      ? next.get(state)
                      : mayEnter(state, next, best == Direction.MINIMUM));
      if (later.equals(next)) {
        break;
      }
    }
    return later;
  }

  /** Whether some choice of a state, or every one, may lead into a set. */
  private boolean mayEnter(int state, BitSet set, boolean every) {
    Moves moves = listed.moves();
    for (int choice = listed.firstChoice()[state];
        choice < listed.firstChoice()[state + 1];
        choice++) {
      boolean enters = set.get(state) && !listed.stays().isZero(choice);
      for (int move = moves.start()[choice]; move < moves.start()[choice + 1] && !enters; move++) {
        enters = set.get(moves.target()[move]);
      }
      if (enters != every) {
        return enters;
      }
    }
    return every;
  }

  private IntFunction<Real> lazily(Supplier<Criterion> criterion, Direction best) {
    Supplier<Optimum> optimum =
        Lazy.of(() -> DecisionSolver.solve(listed, criterion.get(), best, settings));
    return state -> optimum.get().value(state);
  }

  private static Direction opposite(Direction best) {
    return best == Direction.MINIMUM ? Direction.MAXIMUM : Direction.MINIMUM;
  }

  private BitSet others(BitSet states) {
    return BitSets.complement(states, listed.size());
  }

  private BitSet where(IntPredicate test) {
    var states = new BitSet();
    IntStream.range(0, listed.size()).filter(test).forEach(states::set);
    return states;
  }
}
