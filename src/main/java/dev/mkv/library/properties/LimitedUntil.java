package dev.mkv.library.properties;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.prism.PathMeasure;
import dev.mkv.lang.prism.RewardCounters;
import dev.mkv.lang.prism.RewardStructure;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Notation;
import dev.mkv.model.NumberedStates;
import dev.mkv.numeric.analysis.UntilProbability;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An until with its limits worked out: a window of time, and for each reward a range of whole
 * numbers.
 */
final class LimitedUntil {
  /** From up to this many starts a horizon is followed forward, which has the better methods. */
  private static final int MAX_FEW = 4;

  private final BoundModel model;
  private final Span span;

  private final boolean discrete;
  private @Nullable Real opens;
  private @Nullable Real closes;

  /**
   * Whether an end of the window is left out, which matters in continuous time only if it has no
   * length.
   */
  private boolean strict;

  private final List<RewardRange> ranges = new ArrayList<>();

  /**
   * Solves an until that has no limit but a window of time, given the sets of its two conditions.
   */
  interface Solver {
    StartValues solve(
        BoundModel model, BitSet holding, BitSet goal, UntilProbability.Window window);
  }

  /** The least and the most that a path may have earned. */
  private record RewardRange(RewardStructure reward, long least, long most) {}

  LimitedUntil(BoundModel model, Span span, PathMeasure.Until until) {
    this.model = model;
    this.span = span;

    discrete = model.model.time() == TimeKind.DISCRETE;
    for (PathMeasure.Limit limit : until.limits()) {
      RewardStructure reward = limit.reward();
      if (reward == null) {
        limitTime(limit);
      } else {
        limitReward(reward, limit);
      }
    }
  }

  static boolean areMany(BitSet starts) {
    return starts.cardinality() > MAX_FEW;
  }

  static Real time(BoundModel model, Term.Argument written) {
    Real time = model.constant(written.term());
    if (time.signum() < 0) {
      throw new ScriptError(
          written.span(), "a bound cannot be " + Notation.of(time), "give one that is at least 0");
    }
    return time;
  }

  private void limitTime(PathMeasure.Limit limit) {
    Real time = time(model, limit.value());
    if (limit.strict() && discrete) {
      time = time.plus(Real.of(limit.upper() ? -1 : 1));
    }
    strict |= limit.strict() && !discrete;
    if (limit.upper()) {
      closes = closes == null ? time : Reals.min(closes, time);
    } else if (limit.strict() || !time.isZero()) {
      opens = opens == null ? time : Reals.max(opens, time);
    }
  }

  private void limitReward(RewardStructure reward, PathMeasure.Limit limit) {
    Real level = time(model, limit.value());
    long down = Reals.floor(level);
    long up = -Reals.floor(level.negate());
    long least = limit.upper() ? 0 : limit.strict() ? down + 1 : up;
    long most = !limit.upper() ? Long.MAX_VALUE : limit.strict() ? up - 1 : down;
    ranges.add(new RewardRange(reward, least, most));
  }

  private UntilProbability.Window window() {
    Real length =
        closes == null || opens == null
            ? closes
            : Reals.compare(closes, opens) == 0 ? Rational.ZERO : closes.minus(opens);
    if (length != null && (length.signum() < 0 || (strict && length.isZero()))) {
      throw new ScriptError(
          span,
          "no time lies within these bounds",
          "give a lower bound that is below the upper one");
    }
    return new UntilProbability.Window(opens, length);
  }

  /** The time by which the goal must be met, if any. Fails if there is a limit of another kind. */
  Optional<Real> deadline() {
    UntilProbability.Window window = window();
    if (opens != null || !ranges.isEmpty()) {
      throw model.tooManyFor(opens != null ? "a lower bound on time" : "a bound on a reward");
    }
    return Optional.ofNullable(window.length());
  }

  /** Its probability from the wanted states, given the sets of its two conditions. */
  StartValues byStart(BitSet holding, BitSet goal, BitSet wanted, Solver solver) {
    NumberedStates listed = model.states();
    if (ranges.isEmpty()) {
      return solver.solve(model, holding, goal, window());
    }
    BoundModel counting = counting(listed, wanted);
    NumberedStates counted = counting.states();
    int cells = listed.stateSet().packing().cells();
    var stillHolding = new BitSet();
    var reached = new BitSet();
    for (int state = 0; state < counted.size(); state++) {
      long[] valuation = counted.stateSet().valuation(state);
      int original = listed.stateSet().indexOf(Arrays.copyOf(valuation, cells));
      boolean enough = true;
      boolean tooMuch = false;
      for (int k = 0; k < ranges.size(); k++) {
        enough &= valuation[cells + k] >= ranges.get(k).least;
        tooMuch |= valuation[cells + k] > ranges.get(k).most;
      }
      stillHolding.set(state, holding.get(original) && !tooMuch);
      reached.set(state, goal.get(original) && enough && !tooMuch);
    }
    return solver
        .solve(counting, stillHolding, reached, window())
        .at(
            state ->
                counted
                    .stateSet()
                    .indexOf(
                        Arrays.copyOf(listed.stateSet().valuation(state), cells + ranges.size())));
  }

  /** The chain that also counts each limited reward, from the wanted states. */
  private BoundModel counting(NumberedStates listed, BitSet wanted) {
    var counters = new RewardCounters(model.source, span);
    for (RewardRange range : ranges) {
      counters.add(range.reward, range.most == Long.MAX_VALUE ? range.least : range.most + 1);
    }
    return model.rewritten(counters.startingIn(listed.states(wanted.stream().toArray()).items()));
  }
}
