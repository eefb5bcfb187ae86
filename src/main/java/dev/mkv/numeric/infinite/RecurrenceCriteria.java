package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;

/** Decides the recurrence class of one tail, from the drift and the variance of its jumps. */
public final class RecurrenceCriteria {
  private RecurrenceCriteria() {}

  public static RecurrenceVerdict verdict(TailMoves tail) {
    try {
      TailFunction variance = tail.sum(target -> target.jump().moment(2));
      if (variance.isZero()) {
        return RecurrenceVerdict.unknown("the chain never moves " + tail.beyond(tail.from()));
      }
      TailFunction drift = tail.drift(1);
      return tail.isLocal() ? local(tail, drift, variance) : byLyapunov(tail, drift, variance);
    } catch (Undecided undecided) {
      return RecurrenceVerdict.unknown(undecided.reason());
    }
  }

  /**
   * With a variance that grows as t^k and θ = lim 2 t drift / variance, the chain is transient if θ
   * > 1. Else its invariant measure falls as t^(θ - k), and is finite if that is summable
   * (Lamperti). An infinite θ is the case of Foster and Pakes.
   */
  private static RecurrenceVerdict local(
      TailMoves tail, TailFunction drift, TailFunction variance) {
    int sign = drift.sign();
    if (sign != 0 && drift.degree() >= variance.degree()) {
      return new RecurrenceVerdict(
          sign < 0 ? RecurrenceClass.POSITIVE : RecurrenceClass.TRANSIENT, describe(tail, drift));
    }
    int k = variance.degree();
    boolean borderline = sign != 0 && drift.degree() == k - 1;
    Real theta =
        borderline ? drift.lead().times(Real.of(2)).dividedBy(variance.lead()) : Rational.ZERO;
    RecurrenceClass kind;
    String range;
    if (compare(theta, 1) > 0) {
      kind = RecurrenceClass.TRANSIENT;
      range = "above 1";
    } else if (compare(theta, k - 1) < 0) {
      kind = RecurrenceClass.POSITIVE;
      range = k > 2 ? "at most 1" : "below " + (k - 1);
    } else {
      kind = RecurrenceClass.NULL;
      range = "from " + (k - 1) + " to 1";
    }
    String distance = tail.direction() > 0 ? tail.name() : "|" + tail.name() + "|";
    String spread = k == 0 ? "" : ", with a variance of the order of " + distance + "^" + k;
    if (sign == 0) {
      return new RecurrenceVerdict(
          kind, describe(tail, drift) + (k == 0 ? ", with bounded variance" : spread));
    }
    return new RecurrenceVerdict(
        kind,
        "the drift fades: 2 "
            + tail.name()
            + " drift / variance tends to "
            + CorrectDigits.of(theta)
            + ", which is "
            + range
            + spread
            + " (Lamperti)");
  }

  private static int compare(Real theta, long limit) {
    return TailFunction.of(theta.minus(Real.of(limit))).sign();
  }

  /** For jumps that grow with the state, as in a branching process or a fall back to 0. */
  private static RecurrenceVerdict byLyapunov(
      TailMoves tail, TailFunction drift, TailFunction variance) {
    LyapunovFunction lyapunov = LyapunovFunction.find(List.of(tail), 0);
    if (lyapunov != null) {
      return new RecurrenceVerdict(
          RecurrenceClass.POSITIVE,
          "the drift of "
              + tail.name()
              + "^"
              + lyapunov.power()
              + " is negative "
              + tail.beyond(lyapunov.from())
              + " (Foster)");
    }
    if (Supermartingale.find(tail) != null) {
      return new RecurrenceVerdict(
          RecurrenceClass.TRANSIENT,
          describe(tail, drift) + ", and a return grows ever less likely");
    }
    if (tail.alone() && !tail.isHeld() && drift.sign() <= 0 && variance.sign() > 0) {
      return new RecurrenceVerdict(
          RecurrenceClass.RETURNS,
          describe(tail, drift) + ", so it comes back, but how soon is not known");
    }
    return RecurrenceVerdict.unknown(
        "the jumps grow with " + tail.name() + ", and no criterion covers them");
  }

  /** A t beyond which the reason for a verdict holds, so that no closed class lies there. */
  public static long settlesFrom(TailMoves tail) {
    if (tail.isLocal()) {
      return tail.from();
    }
    LyapunovFunction lyapunov = LyapunovFunction.find(List.of(tail), 0);
    if (lyapunov != null) {
      return lyapunov.from();
    }
    Supermartingale escape = Supermartingale.find(tail);
    if (escape != null) {
      return escape.from();
    }
    long moving = tail.sum(target -> target.jump().moment(2)).settlesFrom(true);
    return Math.max(tail.from(), Math.max(moving, tail.drift(1).settlesFrom(false)));
  }

  private static String describe(TailMoves tail, TailFunction drift) {
    Real constant = drift.constant();
    String where = tail.beyond(Math.max(tail.from(), drift.settlesFrom(true)));
    if (constant == null) {
      return (drift.sign() == tail.direction() ? "positive" : "negative") + " drift " + where;
    }
    String value = "drift " + CorrectDigits.of(constant.times(Real.of(tail.direction())));
    return tail.isHeld()
        ? value + " in the limit of large |" + tail.name() + "|"
        : value + " " + where;
  }
}
