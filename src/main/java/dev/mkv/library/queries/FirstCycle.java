package dev.mkv.library.queries;

import dev.mkv.base.Failure;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.RowSchedule;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.StepFunction;
import dev.mkv.model.declared.DecisionProcess;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Quantity;
import dev.mkv.query.StartingPoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * What a reward gives in a chain's first step, to which a cycle correction gives less than full
 * weight. It only decides whether to refuse a query, so it works with sizes and has no bounds. A
 * row or a reward that has no value is left for the engine to report, if the engine needs it.
 */
final class FirstCycle {
  /** A start that is spread over more states than this is not examined. */
  private static final int MAX_STARTS = 256;

  /** A state is left at once if it holds less than this share of its first mass a step later. */
  static final double REMAINING = 0.1;

  /** Where the next state is left at once too, as an age is, a fall by less than this is drift. */
  private static final double STANDS_OUT = 1.5;

  private record Move(int start, long[] to, double chance) {}

  private final Model model;
  private final SparseDistribution start;
  private final StepFunction reward;
  private final List<Move> moves = new ArrayList<>();

  private FirstCycle(Model model, SparseDistribution start, StepFunction reward) {
    this.model = model;
    this.start = start;
    this.reward = reward;
    for (int k = 0; k < start.size(); k++) {
      long[] from = start.states().get(k);
      ExactRow row = RowSchedule.rowOf(model, 0, from);
      for (int j = 0; j < row.moves().size(); j++) {
        moves.add(new Move(k, row.moves().states().get(j), size(row.moves().weights().get(j))));
      }
      if (size(row.stay()) > 0) {
        moves.add(new Move(k, from, size(row.stay())));
      }
    }
  }

  /**
   * The first step from a start. There is none for a decision process, whose rows need a policy.
   */
  static Optional<FirstCycle> of(Model model, StartingPoint start, Quantity reward) {
    if (model instanceof DecisionProcess) {
      return Optional.empty();
    }
    return ifDefined(
        () ->
            start
                .copy()
                .find()
                .filter(law -> law.size() <= MAX_STARTS)
                .map(law -> new FirstCycle(model, law, reward.stepFunction())));
  }

  /** Whether some first move earns an amount other than 0. */
  boolean rewardsAMove() {
    return ifDefined(
            () ->
                moves.stream()
                    .filter(move -> amount(start.states().get(move.start), move.to) > 0)
                    .findFirst())
        .isPresent();
  }

  /**
   * A state of the start that is left at once, and whose amount stands out from what most of the
   * cohort earns next. A lower utility, or a cost that drifts with age, does not stand out.
   */
  Optional<Value> oneOffState() {
    return ifDefined(
        () ->
            IntStream.range(0, start.size())
                .filter(k -> isLeftAtOnce(k) && standsOut(k))
                .mapToObj(k -> model.space().state(start.states().get(k)))
                .findFirst());
  }

  private boolean isLeftAtOnce(int k) {
    double later =
        moves.stream()
            .filter(move -> Arrays.equals(move.to, start.states().get(k)))
            .mapToDouble(move -> size(start.weights().get(move.start)) * move.chance)
            .sum();
    return later < REMAINING * size(start.weights().get(k));
  }

  /** Those who end in a state that earns nothing, as the dead do, are no part of the comparison. */
  private boolean standsOut(int k) {
    long[] state = start.states().get(k);
    double first = amount(state, state);
    if (first == 0) {
      return false;
    }
    double muchLess = 0;
    double alike = 0;
    for (Move move : moves) {
      if (move.start == k) {
        double next = amount(move.to, move.to);
        if (first <= next || (first <= STANDS_OUT * next && !lasts(move.to))) {
          alike += move.chance;
        } else if (next > 0 || RowSchedule.rowOf(model, 1, move.to).moves().size() > 0) {
          muchLess += move.chance;
        }
      }
    }
    return muchLess >= alike;
  }

  private boolean lasts(long[] state) {
    return size(RowSchedule.rowOf(model, 1, state).stay()) >= REMAINING;
  }

  /** All amounts are read at step 0, so that only the states tell them apart. */
  private double amount(long[] from, long[] to) {
    return size(reward.between(from, to));
  }

  private static double size(Real number) {
    return Math.abs(number.plain().value());
  }

  private static <T> Optional<T> ifDefined(Supplier<Optional<T>> work) {
    try {
      return work.get();
    } catch (Failure | ScriptError undefined) {
      return Optional.empty();
    }
  }
}
