package dev.mkv.numeric.infinite;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One tail of a chain on the whole numbers, with its recurrence class and the functions that prove
 * it.
 */
public final class ClassifiedTail {
  private final TailMoves tail;
  private final RecurrenceVerdict verdict;
  private final Map<List<Integer>, Optional<LyapunovFunction>> lyapunovs = new HashMap<>();
  private @Nullable Supermartingale escape;

  public ClassifiedTail(TailMoves tail) {
    this.tail = tail;
    verdict = RecurrenceCriteria.verdict(tail);
  }

  public TailMoves tail() {
    return tail;
  }

  public RecurrenceVerdict verdict() {
    return verdict;
  }

  public RecurrenceClass kind() {
    return verdict.kind();
  }

  /**
   * Whether a continuous chain with these rates can make infinitely many jumps in a finite time: it
   * is transient, and the sum of 1 / drift is finite.
   */
  public boolean explodes() {
    return kind() == RecurrenceClass.TRANSIENT && tail.isLocal() && tail.drift(1).degree() > 1;
  }

  /** The supermartingale that bounds the probability of coming back along a transient tail. */
  Supermartingale escape() {
    if (escape == null) {
      escape = Supermartingale.find(tail);
    }
    if (escape == null) {
      throw new Undecided("it escapes too slowly for the chance of a return to be bounded");
    }
    return escape;
  }

  /**
   * Whether the mean time to come back is finite over all the sides together, given that it is for
   * each. A long jump may land far out on the other side, from where the way back may be slow, so
   * then one Lyapunov function must serve for both.
   */
  public static boolean returnTogether(List<ClassifiedTail> sides) {
    List<TailMoves> tails = sides.stream().map(ClassifiedTail::tail).toList();
    return tails.size() == 1
        || tails.stream().allMatch(TailMoves::isLocal)
        || LyapunovFunction.find(tails, 0) != null;
  }

  /**
   * The Lyapunov function that bounds the sum of |x|^degree along an excursion on either of one or
   * two sides.
   */
  static LyapunovFunction lyapunov(List<ClassifiedTail> sides, int degree) {
    List<TailMoves> tails = sides.stream().map(ClassifiedTail::tail).toList();
    return sides
        .get(0)
        .lyapunovs
        .computeIfAbsent(
            List.of(degree, sides.size()),
            any -> Optional.ofNullable(LyapunovFunction.find(tails, degree)))
        .orElseThrow(
            () ->
                new Undecided(
                    "the drift is too weak to bound the tail of this mean, which may be infinite"));
  }
}
