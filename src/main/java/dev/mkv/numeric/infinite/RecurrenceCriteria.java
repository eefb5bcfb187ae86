package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;

/** Decides the recurrence class of one tail, from the drift and the variance of its jumps. */
final class RecurrenceCriteria {
  private RecurrenceCriteria() {}

  /** The verdict on a line, or on a tail with phases whose jumps are not all local. */
  static RecurrenceVerdict verdict(PhaseDrift phases) {
    TailMoves tail = phases.tail;
    if (tail.phases() == 1 && tail.sum(target -> target.jump().moment(2)).isZero()) {
      return RecurrenceVerdict.unknown("the chain never moves " + tail.beyond(tail.from()));
    }
    return tail.isLocal() ? local(tail) : byLyapunov(phases);
  }

  /**
   * With a variance that grows as t^k and θ = lim 2 t drift / variance, the chain is transient if θ
   * > 1. Else its invariant measure falls as t^(θ - k), and is finite if that is summable
   * (Lamperti). An infinite θ is the case of Foster and Pakes.
   */
  private static RecurrenceVerdict local(TailMoves tail) {
    TailFunction drift = tail.drift(1);
    TailFunction variance = tail.sum(target -> target.jump().moment(2));
    int sign = drift.sign();
    if (sign != 0 && drift.degree() >= variance.degree()) {
      return new RecurrenceVerdict(
          sign < 0 ? RecurrenceClass.POSITIVE : RecurrenceClass.TRANSIENT, describe(tail, drift));
    }
    int k = variance.degree();
    boolean borderline = sign != 0 && drift.degree() == k - 1;
    Real theta =
        borderline ? drift.lead().times(Real.of(2)).dividedBy(variance.lead()) : Rational.ZERO;
    RecurrenceVerdict verdict = lamperti(tail, theta, k);
    return sign == 0
        ? new RecurrenceVerdict(verdict.kind(), describe(tail, drift) + variance(tail, k))
        : verdict;
  }

  /** How a variance that grows as t^k is described, after a drift. */
  static String variance(TailMoves tail, int k) {
    return k == 0
        ? ", with bounded variance"
        : ", with a variance of the order of " + tail.distance() + (k == 1 ? "" : "^" + k);
  }

  /** The verdict for a finite θ, and a variance that grows as t^k. */
  static RecurrenceVerdict lamperti(TailMoves tail, Real theta, int k) {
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
    return new RecurrenceVerdict(
        kind,
        "the drift fades: 2 "
            + tail.name()
            + " drift / variance tends to "
            + CorrectDigits.of(theta.plain())
            + ", which is "
            + range
            + (k == 0 ? "" : variance(tail, k))
            + " (Lamperti)");
  }

  private static int compare(Real theta, long limit) {
    return TailFunction.of(theta.minus(Real.of(limit))).sign();
  }

  /** For jumps that grow with the state, as in a branching process or a fall back to 0. */
  private static RecurrenceVerdict byLyapunov(PhaseDrift phases) {
    TailMoves tail = phases.tail;
    boolean line = tail.phases() == 1;
    LyapunovFunction lyapunov = LyapunovFunction.find(List.of(phases), 0);
    if (lyapunov != null) {
      return new RecurrenceVerdict(
          RecurrenceClass.POSITIVE,
          "the drift of "
              + tail.name()
              + "^"
              + lyapunov.power()
              + (line ? "" : ", corrected for the phase,")
              + " is negative "
              + tail.beyond(lyapunov.from())
              + " (Foster)");
    }
    if (Supermartingale.find(phases) != null) {
      return new RecurrenceVerdict(
          RecurrenceClass.TRANSIENT,
          (line ? describe(tail, tail.drift(1)) : "it drifts outward")
              + ", and a return grows ever less likely");
    }
    RecurrenceVerdict runs = line ? new SkipFreeTail(tail.rows(), 0).verdictOfRuns() : null;
    if (runs != null) {
      return runs;
    }
    if (line && isCriticalWithImmigration(tail)) {
      Real variance = tail.sum(target -> target.jump().moment(2)).lead();
      return lamperti(tail, tail.drift(1).lead().times(Real.of(2)).dividedBy(variance), 1);
    }
    if (line
        && tail.alone()
        && !tail.isHeld()
        && tail.drift(1).sign() <= 0
        && tail.sum(target -> target.jump().moment(2)).sign() > 0) {
      return new RecurrenceVerdict(
          RecurrenceClass.RETURNS,
          describe(tail, tail.drift(1)) + ", so it comes back, but how soon is not known");
    }
    return RecurrenceVerdict.unknown(
        "the jumps grow with " + tail.name() + ", and no criterion covers them");
  }

  /**
   * Whether a half line has a drift with a positive limit, and jumps whose second and fourth
   * moments grow as t and at most as t^2. The jumps of √t then have a bounded fourth moment, so
   * Lamperti's criterion holds. A critical branching process with immigration is such a chain.
   */
  private static boolean isCriticalWithImmigration(TailMoves tail) {
    TailFunction drift = tail.drift(1);
    TailFunction variance = tail.sum(target -> target.jump().moment(2));
    return tail.alone()
        && !tail.isHeld()
        && drift.sign() > 0
        && drift.degree() == 0
        && variance.sign() > 0
        && variance.degree() == 1
        && tail.sum(target -> target.jump().moment(4)).degree() <= 2;
  }

  /** A t beyond which the reason holds for the verdict on a tail whose jumps are not all local. */
  static long settlesFrom(PhaseDrift phases) {
    TailMoves tail = phases.tail;
    LyapunovFunction lyapunov = LyapunovFunction.find(List.of(phases), 0);
    if (lyapunov != null) {
      return lyapunov.from();
    }
    Supermartingale escape = Supermartingale.find(phases);
    if (escape != null) {
      return escape.from() + (long) Math.ceil(2 * escape.spread());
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
    String value = "drift " + CorrectDigits.of(constant.plain().times(Real.of(tail.direction())));
    return tail.isHeld()
        ? value + " in the limit of large |" + tail.name() + "|"
        : value + " " + where;
  }
}
