package dev.mkv.engine.lattice;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.eval.Interval;
import dev.mkv.lang.eval.IntervalInterpreter;
import dev.mkv.numeric.lattice.LatticePoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Finds a finite set of points outside which a term over whole-number variables is 0 or false. It
 * cuts the lattice into ever smaller boxes, and drops those on which interval arithmetic shows
 * that.
 */
final class SupportSearch {
  private static final int MAX_BOXES = 60_000;
  private static final double FARTHEST = 0x1p50;

  private final IntervalInterpreter intervals;
  private final Term term;
  private final Env env;
  private final List<Variable> variables;
  private final double[] low;
  private final double[] high;
  private final long depth;
  private final boolean complemented;
  private final List<LatticePoint> found = new ArrayList<>();
  private int boxes;

  /**
   * Makes the search for a term, or for the negation of a condition.
   *
   * @param depth on a line, how many points are wanted at each end of a stretch on which a
   *     condition holds throughout; with 0, all the points are wanted
   */
  SupportSearch(
      Evaluator evaluator,
      Term term,
      Env env,
      List<Variable> variables,
      boolean complemented,
      long depth) {
    this.term = term;
    this.env = env;
    this.variables = variables;
    this.complemented = complemented;
    this.depth = depth;
    intervals = new IntervalInterpreter(evaluator);
    low = new double[variables.size()];
    high = new double[variables.size()];
    Arrays.fill(low, Double.NEGATIVE_INFINITY);
    Arrays.fill(high, Double.POSITIVE_INFINITY);
  }

  /** The points, unless they are not shown to be few. */
  Optional<List<LatticePoint>> points() {
    return search(0) ? Optional.of(found) : Optional.empty();
  }

  /** Searches the current box, which is next cut along the first axis from one on that has room. */
  private boolean search(int firstAxis) {
    for (int axis = 0; axis < low.length; axis++) {
      intervals.bind(
          variables.get(axis), Interval.between(low[axis], high[axis]).repeating(1, 1), env);
    }
    Interval values = intervals.interpret(term, env);
    boolean constant = values.low() == values.high();
    if (constant && values.low() == (complemented ? 1 : 0)) {
      return true;
    }
    if (constant && depth > 0 && high[0] - low[0] > 2.0 * (double) depth) {
      return addEnds();
    }
    for (int turn = 0; turn < low.length; turn++) {
      int axis = (firstAxis + turn) % low.length;
      if (low[axis] < high[axis]) {
        return ++boxes < MAX_BOXES && cut(axis);
      }
    }
    found.add(LatticePoint.of(low.length, axis -> (long) low[axis]));
    return true;
  }

  private boolean addEnds() {
    for (long k = 0; k < depth && found.size() < MAX_BOXES; k++) {
      if (Double.isFinite(low[0])) {
        found.add(LatticePoint.of((long) low[0] + k));
      }
      if (Double.isFinite(high[0])) {
        found.add(LatticePoint.of((long) high[0] - k));
      }
    }
    return found.size() < MAX_BOXES && (Double.isFinite(low[0]) || Double.isFinite(high[0]));
  }

  /** An endless part is searched first, so that an infinite set is given up soon. */
  private boolean cut(int axis) {
    double first = low[axis];
    double last = high[axis];
    if (Double.isInfinite(first) && Double.isInfinite(last)) {
      return part(axis, 1, last) && part(axis, first, -1) && part(axis, 0, 0);
    }
    if (Double.isInfinite(last)) {
      return first < FARTHEST && part(axis, 2 * first, last) && part(axis, first, 2 * first - 1);
    }
    if (Double.isInfinite(first)) {
      return -last < FARTHEST && part(axis, first, 2 * last) && part(axis, 2 * last + 1, last);
    }
    double middle = Math.floor((first + last) / 2);
    return part(axis, first, middle) && part(axis, middle + 1, last);
  }

  private boolean part(int axis, double first, double last) {
    double outerLow = low[axis];
    double outerHigh = high[axis];
    low[axis] = first;
    high[axis] = last;
    boolean finite = search(axis + 1);
    low[axis] = outerLow;
    high[axis] = outerHigh;
    return finite;
  }
}
