package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides the recurrence class of a tail with several phases and local jumps, from the mean drift
 * of each closed class of its phases (Neuts). Where that is 0, Lamperti's criterion is applied to
 * the level plus its offset (Lo and Wade).
 */
final class PhaseCriteria {
  private final PhaseDrift drift;
  private final TailMoves tail;

  /** The phases from which the chain is ever less likely to come back, the further out it is. */
  final BitSet escaping;

  /** The phases from which the chain comes back in a time of infinite mean. */
  final BitSet lingering = new BitSet();

  final RecurrenceVerdict verdict;

  /** Fails as {@link Undecided} unless every closed class is decided. */
  PhaseCriteria(PhaseDrift drift) {
    this.drift = drift;
    tail = drift.tail;
    escaping = drift.outward();
    verdict =
        drift.classes().stream()
            .map(this::judge)
            .max(Comparator.comparing(RecurrenceVerdict::kind))
            .orElseThrow();
  }

  private RecurrenceVerdict judge(PhaseDrift.ClosedClass closed) {
    int sign = closed.sign();
    if (sign == 0) {
      return balanced(closed);
    }
    if (sign > 0 && !escaping.get(closed.phases()[0])) {
      throw new Undecided(
          "it drifts outward in some phases and not in others, and switches between them ever more"
              + " rarely");
    }
    return new RecurrenceVerdict(
        sign < 0 ? RecurrenceClass.POSITIVE : RecurrenceClass.TRANSIENT, describe(closed));
  }

  private String describe(PhaseDrift.ClosedClass closed) {
    String over =
        drift.classes().size() > 1 ? " over a closed class of phases" : " over the phases";
    Real mean = closed.drift().times(Real.of(tail.direction()));
    boolean constant =
        Arrays.stream(closed.phases())
            .mapToObj(drift.rows::get)
            .flatMap(List::stream)
            .allMatch(move -> move.weight().constant() != null);
    if (constant && !tail.isHeld()) {
      return "mean drift " + CorrectDigits.of(mean) + over + " " + tail.beyond(tail.from());
    }
    String size = mean.isZero() ? "no" : mean.signum() > 0 ? "positive" : "negative";
    return size + " mean drift" + over + " in the limit of large " + tail.distance();
  }

  /** The verdict on a closed class with no mean drift. */
  private RecurrenceVerdict balanced(PhaseDrift.ClosedClass closed) {
    int first = closed.phases()[0];
    BitSet together = drift.paths.communicatingWith(first);
    if (!drift.paths.isRecurrent(first)
        || drift.classes().stream().filter(each -> together.get(each.phases()[0])).count() > 1) {
      throw new Undecided("it has no drift in some phases, and leaves them ever more rarely");
    }
    Real[] fading = Vectors.zeros(tail.phases());
    Real[] variances = Vectors.zeros(tail.phases());
    for (int phase : closed.phases()) {
      fading[phase] = drift.limit(phase, moment(phase, 1), -1);
      variances[phase] = drift.limit(phase, moment(phase, 2), 0);
    }
    Real variance = mean(closed, variances);
    if (variance.isZero()) {
      throw new Undecided(
          "in some phases " + tail.name() + " stays put or nearly so " + tail.beyond(tail.from()));
    }
    Real theta = mean(closed, fading).times(Real.of(2)).dividedBy(variance);
    int order = orderOfSpeed(closed);
    RecurrenceVerdict found = RecurrenceCriteria.lamperti(tail, theta, order);
    if (found.kind() == RecurrenceClass.TRANSIENT) {
      escaping.or(together);
    } else if (found.kind() == RecurrenceClass.NULL) {
      lingering.or(together);
    }
    return theta.isZero()
        ? new RecurrenceVerdict(
            found.kind(), describe(closed) + RecurrenceCriteria.variance(tail, order))
        : found;
  }

  private TailFunction moment(int phase, int power) {
    return drift.sum(phase, move -> drift.correctedJump(move).moment(power));
  }

  /** A mean whose sign must not change with a parameter that is being varied. */
  private Real mean(PhaseDrift.ClosedClass closed, Real[] function) {
    if (Augmented.among(Arrays.asList(function)) != null) {
      throw new Undecided("its drift fades, at a rate that is being varied");
    }
    return drift.process().mean(closed.number(), function);
  }

  /**
   * The power of t that the number of jumps in a unit of time grows as. A phase outside the closed
   * class is visited in a share t^-d of the jumps, where d is the length of the shortest path to
   * it, and each visit takes a time that its own order tells.
   */
  private int orderOfSpeed(PhaseDrift.ClosedClass closed) {
    Map<Integer, Integer> distances = new HashMap<>();
    Deque<Integer> pending = new ArrayDeque<>();
    for (int phase : closed.phases()) {
      distances.put(phase, 0);
      pending.add(phase);
    }
    int order = Integer.MAX_VALUE;
    while (!pending.isEmpty()) {
      int phase = pending.remove();
      int own = distances.getOrDefault(phase, 0) + drift.orders[phase];
      order = Math.min(order, own);
      for (TailMoves.Move move : drift.rows.get(phase)) {
        int distance = own - move.weight().degree();
        if (distance < distances.getOrDefault(move.destination(), Integer.MAX_VALUE)) {
          distances.put(move.destination(), distance);
          pending.add(move.destination());
        }
      }
    }
    return order;
  }
}
