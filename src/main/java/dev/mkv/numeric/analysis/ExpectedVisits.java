package dev.mkv.numeric.analysis;

import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.MoveSums;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The expected visits to each state from one start, or in continuous time the time spent there. */
public final class ExpectedVisits {
  private final ChainAnalysis analysis;
  private final ClassStructure structure;

  private final Absorption ending;
  private @Nullable Vector onTheWay;

  ExpectedVisits(ChainAnalysis analysis, InitialLaw start) {
    this.analysis = analysis;
    this.structure = analysis.structure();

    ending = analysis.absorb(start);
  }

  boolean isFrom(InitialLaw other) {
    return ending.isFrom(other);
  }

  /**
   * The expected visits to a state over all time, time 0 included. They are infinite at a recurrent
   * state that can be reached.
   */
  public Real to(int state) {
    int classIndex = structure.classOf(state);
    if (structure.closed(classIndex)) {
      boolean reached = Arrays.binarySearch(ending.reachedClasses(), classIndex) >= 0;
      return reached ? Real.infinity() : Rational.ZERO;
    }
    if (onTheWay == null) {
      onTheWay = ending.occupation();
    }
    return Tolerance.keep(analysis.settings(), onTheWay.finite(state));
  }

  /**
   * The visits to each state from one visit to a recurrent state until the next. No stationary
   * probability is divided by, so they may be too small for a double.
   */
  public static IntFunction<Real> between(ChainAnalysis analysis, int base) {
    if (!analysis.structure().recurrent().get(base)) {
      throw new Failure(
          analysis.chain().names().apply(base) + " is transient, so there may be no second visit",
          "start from a recurrent state, or ask `visits`");
    }
    Vector leaving =
        MoveSums.inflow(
            analysis.chain().moves(), InitialLaw.at(base).spread(analysis.chain().size()));
    int[] next = Vectors.support(leaving).stream().toArray();
    if (next.length == 0 && analysis.chain().time() == TimeKind.CONTINUOUS) {
      return state -> state == base ? Real.infinity() : Rational.ZERO;
    }
    Vector times = analysis.wayTo(base).occupation(next, leaving.select(next));
    Real rate =
        analysis.chain().time() == TimeKind.DISCRETE ? Rational.ONE : Pointwise.sum(leaving);
    return state ->
        Tolerance.keep(
            analysis.settings(),
            (state == base ? Rational.ONE : times.finite(state)).dividedBy(rate));
  }
}
