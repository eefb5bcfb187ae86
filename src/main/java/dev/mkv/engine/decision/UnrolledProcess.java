package dev.mkv.engine.decision;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Words;
import dev.mkv.lang.value.Distribution;
import dev.mkv.model.NumberSystem;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.decision.ListedProcess;
import dev.mkv.numeric.decision.Optimum;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A discrete process with the step made part of the state. It has a copy of the states for each
 * step from 0 to a horizon, and every move leads to the next copy. The last copy leads to one
 * absorbing state.
 */
final class UnrolledProcess {
  /** About what a move or a choice costs while the copies are made. */
  private static final double BYTES_A_MOVE = 120;

  private final IntFunction<ListedProcess> listings;
  private final int steps;
  private final int size;
  private final ListedProcess listed;

  /** Takes the process at each step before the horizon. */
  UnrolledProcess(IntFunction<ListedProcess> listings, int steps, NumberSystem numbers) {
    this.listings = listings;
    this.steps = steps;
    size = listings.apply(0).size();
    requireRoom(listings.apply(0), steps);

    int end = (steps + 1) * size;
    int[] firstChoice = new int[end + 2];
    var start = new IntList();
    var targets = new IntList();
    List<Real> weights = new ArrayList<>();
    for (int step = 0; step < steps; step++) {
      ListedProcess now = listings.apply(step);
      for (int state = 0; state < size; state++) {
        firstChoice[step * size + state] = start.size();
        for (int choice = now.firstChoice()[state];
            choice < now.firstChoice()[state + 1];
            choice++) {
          start.add(weights.size());
          int shift = (step + 1) * size;
          row(now, state, choice)
              .forEach(
                  (target, weight) -> {
                    targets.add(shift + target);
                    weights.add(weight);
                  });
        }
      }
    }

    Real one = numbers.lifted(Rational.ONE);
    for (int state = steps * size; state < end; state++) {
      firstChoice[state] = start.size();
      start.add(weights.size());
      targets.add(end);
      weights.add(one);
    }
    int last = start.size();
    firstChoice[end] = last;
    firstChoice[end + 1] = last + 1;
    start.add(weights.size());
    start.add(weights.size());

    listed =
        new ListedProcess(
            TimeKind.DISCRETE,
            firstChoice,
            Moves.of(start.toArray(), targets.toArray(), weights.toArray(new Real[0])),
            Vector.of(last + 1, choice -> choice == last ? one : Rational.ZERO),
            state -> listings.apply(0).names().apply(state % size) + " at step " + state / size);
  }

  /** Fails if so many copies of a process do not fit in memory. */
  static void requireRoom(ListedProcess process, int steps) {
    MemoryLimit.require(
        BYTES_A_MOVE * (steps + 1.0) * (process.moves().count() + 2.0 * process.choices()),
        "a process that changes over " + Words.count(steps, "step"),
        "use fewer states or a shorter horizon");
  }

  /** The weights of a choice by target, its stay among them. */
  private static Map<Integer, Real> row(ListedProcess process, int state, int choice) {
    Map<Integer, Real> row = new TreeMap<>();
    Moves moves = process.moves();
    for (int move = moves.start()[choice]; move < moves.start()[choice + 1]; move++) {
      row.put(moves.target()[move], moves.at(move));
    }
    if (!process.stays().isZero(choice)) {
      row.put(state, process.stays().get(choice));
    }
    row.replaceAll(
        (target, weight) ->
            !(weight instanceof Augmented) && weight.value() <= Moves.FAINT
                ? Distribution.VANISHED
                : weight);
    return row;
  }

  ListedProcess listed() {
    return listed;
  }

  /** The set that has, in the copy of each step, the states that a function gives. */
  BitSet states(IntFunction<BitSet> byStep) {
    var all = new BitSet();
    for (int step = 0; step <= steps; step++) {
      int shift = step * size;
      byStep.apply(step).stream().forEach(state -> all.set(shift + state));
    }
    return all;
  }

  /**
   * A reward for each choice.
   *
   * @param ofStep adds to a list those of the choices at a step before the horizon
   * @param terminal what each state earns at the horizon
   */
  Vector rewards(BiConsumer<Integer, List<Real>> ofStep, Vector terminal) {
    List<Real> entries = new ArrayList<>();
    for (int step = 0; step < steps; step++) {
      ofStep.accept(step, entries);
    }
    IntStream.range(0, size).forEach(state -> entries.add(terminal.get(state)));
    entries.add(Rational.ZERO);
    return Vector.of(entries);
  }

  /** An optimum of this process, as one of the original process that changes with the step. */
  Optimum byStep(Optimum whole) {
    return new Optimum() {
      @Override
      public Real value(InitialLaw start) {
        return whole.value(start);
      }

      @Override
      public int choice(int state, int step) {
        int copy = step * size + state;
        return listings.apply(step).firstChoice()[state]
            + whole.choice(copy, 0)
            - listed.firstChoice()[copy];
      }
    };
  }
}
