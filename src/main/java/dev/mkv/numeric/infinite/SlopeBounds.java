package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what a {@link LineSegment} leaves out of a derivative.
 *
 * <p>What it leaves out of a value is a sum of terms ε H, where ε is the chance or the long-run
 * share of a state of the fringe, and H is a total from there. By the matrix-tree theorem, ε is a
 * ratio of polynomials in the weights with positive coefficients, which bounds its relative slope.
 * The derivative of H solves the Poisson equation whose reward is the slope of H's reward plus Q'
 * H, so the Lyapunov functions bound it as they do H.
 */
public final class SlopeBounds {
  /**
   * A derivative below this share of its value's size, for a unit of relative change, is about 0.
   */
  private static final double ABOUT_ZERO = 1e-3;

  /** A reward's derivative: at the segment's states, and by its formulas on each tail. */
  public record RewardSlope(Vector listed, IntFunction<PhaseFormulas> far) {}

  private final LineSegment segment;

  /** The greatest relative slope of a listed weight, and the greatest sum of a row's slopes. */
  private double relative;

  private double rowSum;

  SlopeBounds(LineSegment segment) {
    this.segment = segment;
    Moves moves = segment.solved.chain().moves();
    for (int state = 0; state < moves.size(); state++) {
      double sum = 0;
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        sum += include(moves.at(move));
      }
      rowSum = Math.max(rowSum, sum);
    }
  }

  /** Takes a weight or a start's mass into account, and gives the size of its slope. */
  double include(Real weight) {
    double slope = Dual.slope(weight).abs().upper();
    if (slope > 0 && !Moves.isFaint(weight.plain())) {
      relative = Math.max(relative, slope / Math.max(0, weight.plain().lower()));
    }
    return slope;
  }

  /** Bounds the relative slope of a chance or a long-run share on the segment. */
  double ofChances() {
    return (2.0 * segment.size() + 1) * relative;
  }

  /** Bounds a reward's derivative at all the states. With none, it does not change. */
  GrowthBound of(@Nullable RewardSlope reward) {
    return reward == null
        ? new GrowthBound(0, 0)
        : segment.growth(reward.listed, Dual::slope, reward.far, FormulaBounds::slope);
  }

  /** Bounds Q' H, the drift of a function under the derivatives of the weights. */
  GrowthBound drift(List<LineSegment.Edge> crossed, GrowthBound function) {
    var bound =
        new GrowthBound(TruncatedValue.times(2 * rowSum, function.upTo(segment.farthest())), 0);
    // From 1 on, 1 + t is at most 2 t.
    var here = new GrowthBound(function.upTo(1), function.degree());
    for (LineSegment.Edge edge : crossed) {
      var far = new FormulaBounds(edge.last());
      for (List<TailMoves.Move> row : edge.side().drift.rows) {
        var sum = new GrowthBound(0, 0);
        for (TailMoves.Move move : row) {
          GrowthBound slope = far.slope(move);
          sum =
              slope.size() == 0 ? sum : sum.plus(slope.times(far.after(move, function).plus(here)));
        }
        bound = bound.or(sum);
      }
    }
    return bound;
  }

  /**
   * Bounds the derivative of a total until a target from any state of the fringe.
   *
   * @param reward bounds the reward, and {@code slope} its derivative
   */
  double ofTotal(
      LineSegment.Detour detour,
      List<LineSegment.Edge> crossed,
      BitSet target,
      GrowthBound reward,
      GrowthBound slope) {
    GrowthBound toCome = segment.toCome(detour, crossed, target, reward);
    return Double.isFinite(toCome.size())
        ? segment.sum(detour, crossed, slope.plus(drift(crossed, toCome)))
        : Double.POSITIVE_INFINITY;
  }

  /**
   * Bounds the derivative of a chance from the fringe of an edge that the chain escapes along. The
   * chance is at most the supermartingale, whose drift outweighs Q' of it by a bounded factor.
   *
   * @param inside bounds the derivative at the segment's states, apart from what this edge adds
   */
  double ofReturn(LineSegment.Edge edge, double inside) {
    ClassifiedTail side = edge.side();
    Supermartingale escape = side.escape();
    double fall = side.tail().longestFall();
    if (escape.power() > 0 || Double.isInfinite(fall) || !side.tail().isLocal()) {
      throw new Undecided("its chance of coming back from far out has no bounded derivative");
    }
    long middle = Math.max(Math.max(edge.core(), escape.from()), edge.last() / 2);
    var far = new FormulaBounds(middle);
    double factor = 0;
    for (int phase = 0; phase < side.tail().phases(); phase++) {
      TailFunction inverse = TailFunction.ONE.over(escape.relativeDrift(side.drift, phase));
      double sum = 0;
      for (TailMoves.Move move : side.drift.rows.get(phase)) {
        GrowthBound slope = far.slope(move);
        GrowthBound ratio = slope.times(far.size(inverse));
        if (slope.size() > 0 && ratio.degree() > 0) {
          throw new Undecided("its chance of coming back from far out has no bounded derivative");
        }
        sum += slope.size() == 0 ? 0 : ratio.size();
      }
      factor = Math.max(factor, sum);
    }
    factor *= 1 + Math.pow(escape.ratio(), -fall - 2 * escape.spread());
    double back = escape.chanceBack(edge.last(), middle);
    return back > 0.25 ? Double.POSITIVE_INFINITY : 2 * back * (factor + inside);
  }

  /**
   * An answer whose derivative may be off by {@code error}. That is added to the derivative's
   * bound. The cut-off is raised to the same share of the value as the error is of the derivative,
   * so that a truncation is widened until both are small.
   */
  TruncatedValue widened(TruncatedValue answer, double error) {
    if (error == 0) {
      return answer;
    }
    Real value = answer.value();
    if (!Double.isFinite(error)) {
      return new TruncatedValue(value, Double.POSITIVE_INFINITY);
    }
    double size = Math.abs(value.plain().value());
    Real slope = Dual.slope(value);
    double scale = Math.max(Math.abs(slope.value()), ABOUT_ZERO * size * Math.min(1, relative));
    double share = size > 0 && scale > 0 ? size / scale : 1;
    return new TruncatedValue(
        Dual.of(value.plain(), slope.plus(Real.within(0, error))),
        Math.max(answer.cutOff(), TruncatedValue.times(error, share)));
  }
}
