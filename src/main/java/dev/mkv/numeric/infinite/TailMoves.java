package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.function.Function;

/**
 * The moves of a chain on the whole numbers, at every state x with t = direction * x at least
 * {@code from}. Everything here is in terms of t, so that outward is upward.
 *
 * @param name what the user calls x
 * @param alone whether the chain has no other tail, so that t is bounded below
 */
public record TailMoves(String name, int direction, boolean alone, long from, List<Move> moves) {
  /** A probability or a rate, positive on all the tail, and the t that it leads to. */
  public record Move(TailFunction weight, TailValue target) {}

  /** The states from a t on, in words. */
  public String beyond(long t) {
    return "for all " + name + (direction > 0 ? " >= " + t : " <= " + -t);
  }

  /** The sum over the moves of their weights times a function of their targets. */
  TailFunction sum(Function<TailValue, TailFunction> function) {
    TailFunction sum = TailFunction.ZERO;
    for (Move move : moves) {
      sum = sum.plus(move.weight.times(function.apply(move.target)));
    }
    return sum;
  }

  /** The drift of t^power, as if no target had a floor. */
  TailFunction drift(int power) {
    TailFunction here = TailFunction.T.power(power);
    return sum(target -> target.moment(power).minus(here));
  }

  /** Whether the law of each jump is the same at every t. */
  boolean isLocal() {
    return moves.stream().allMatch(move -> move.target.isLocal());
  }

  boolean isHeld() {
    return moves.stream().anyMatch(move -> move.target.isHeld());
  }

  /** Whether no move has a draw, and all are local. */
  boolean isBounded() {
    return isLocal() && moves.stream().noneMatch(move -> move.target.isRandom());
  }

  /** The longest jump inward, which is infinite if none is known to be the longest. */
  public double longestFall() {
    double longest = 0;
    for (Move move : moves) {
      Real shift = move.target.shift();
      if (shift == null || move.target.drawsTowards(-1)) {
        return Double.POSITIVE_INFINITY;
      }
      longest = Math.max(longest, -shift.value());
    }
    return longest;
  }

  /** The length of an outward jump that can be made all along the tail, or 0 if none is known. */
  public long stepOut() {
    double least = Double.POSITIVE_INFINITY;
    for (Move move : moves) {
      Real shift = move.target.shift();
      if (coversAllAbove(move.target)) {
        return 1;
      }
      if (shift == null || !move.target.isLocal()) {
        continue;
      }
      // A local draw is from a law with infinite support, so it can be any count.
      double length = shift.value();
      for (Real factor : move.target.draws().values()) {
        if (length <= 0 && factor.signum() > 0) {
          length += (Math.floor(-length / factor.value()) + 1) * factor.value();
        }
      }
      least = length > 0 ? Math.min(least, length) : least;
    }
    return Double.isFinite(least) ? (long) least : 0;
  }

  /** Whether a target can be any state above the present one. */
  private boolean coversAllAbove(TailValue target) {
    TailFunction excess = target.jump().base();
    return excess.sign() <= 0
        && excess.settlesFrom(false) <= from
        && target.draws().entrySet().stream()
            .anyMatch(term -> term.getKey().isEndless() && term.getValue().equals(Rational.ONE));
  }

  /** The drift of a function, and the t from which that formula holds. */
  public record Drift(TailFunction formula, long from) {}

  /**
   * The drift of a function that equals a formula from some t on.
   *
   * @param everywhere whether it equals the formula at every state of the chain
   */
  public Drift driftOf(TailFunction function, long valid, boolean everywhere) {
    double fall = longestFall();
    if (isHeld()
        || !(isBounded() || (function.isPolynomial() && (everywhere || Double.isFinite(fall))))) {
      throw new Undecided("the drift of this function has no formula " + beyond(from));
    }
    TailFunction drift = sum(target -> meanAt(function, target).minus(function));
    return new Drift(drift, everywhere ? from : Math.max(from, valid + (long) fall));
  }

  private static TailFunction meanAt(TailFunction function, TailValue target) {
    Real shift = target.shift();
    if (shift != null && !target.isRandom()) {
      return function.shifted(shift);
    }
    if (function.degree() > LyapunovFunction.HIGHEST_POWER) {
      throw new Undecided("this function is of too high a degree");
    }
    TailFunction mean = TailFunction.ZERO;
    for (int k = 0; k <= function.degree(); k++) {
      mean = mean.plus(target.moment(k).times(function.coefficient(k)));
    }
    return mean;
  }
}
